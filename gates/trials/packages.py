"""The wheels that a trial needs, as plain requirements that can't name a URL, a path or an option."""

import re
from collections.abc import Iterable, Iterator
from posixpath import basename

from skillsift.gates.model.requirements import Requirement
from skillsift.gates.reading.contents import Contents
from skillsift.gates.trials.jobs import Plan

MAX_PACKAGES = 25

_NAME = r"[A-Za-z0-9](?:[A-Za-z0-9_-]|\.(?!(?i:whl|zip|t[agblx]|egg))){0,80}"
_BOUND = r"(?:[<>]=?|[=!~]=)[0-9][0-9a-z.*]{0,20}"
_PLAIN = re.compile(rf"(?P<name>{_NAME})(?:\[[\w,-]{{1,80}}\])?(?:{_BOUND}(?:,{_BOUND}){{0,3}})?", re.ASCII)
_INLINE = re.compile(r"^# dependencies *= *\[((?s:.{0,2000}?))\] *$", re.MULTILINE)


def packages_for(plans: Iterable[Plan], contents: Contents, requirements: Iterable[Requirement]) -> list[str]:
    """What the skill declares comes first, since only that has the extras and the versions."""
    plans = list(plans)
    needed = [each.choices[0] for each in requirements if each.kind == "python" and each.mandatory]
    needed += ["pytest"] * any(" -m pytest " in plan.job.command for plan in plans)
    chosen: dict[str, str] = {}
    for line in (*_declared(plans, contents), *needed):
        if plain := _PLAIN.fullmatch(re.sub(r"\s", "", re.split(r"[#;]", line)[0])):
            chosen.setdefault(re.sub(r"[-_.]+", "-", plain["name"]).lower(), plain[0])
    return list(chosen.values())[:MAX_PACKAGES]


def _declared(plans: list[Plan], contents: Contents) -> Iterator[str]:
    for plan in plans:
        if inline := _INLINE.search(contents.texts.get(plan.script, "")[:5000]):
            yield from re.findall(r"""["']([^"']+)["']""", inline[1])
    for path, text in contents.texts.items():
        if basename(path) == "requirements.txt" and path.count("/") < 2:
            yield from text.split("\n")
