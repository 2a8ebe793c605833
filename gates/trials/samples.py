"""A skill's own examples as dummy data, for inputs whose shape only the skill knows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from posixpath import basename

from skillsift.gates.reading.contents import Contents
from skillsift.gates.trials.documented import documents_of
from skillsift.gates.trials.dummies import dummy, format_of
from skillsift.gates.trials.jobs import Outcome, Plan
from skillsift.queries.recipe import is_inside

MAX_SAMPLES = 2

_DATA = ("json", "jsonl", "yaml", "csv")
_IS_SAMPLE = re.compile(r"(?i)^(?!.*expected).*(?:sample|example|demo)")
_VALUE = re.compile(r'(?::\s?"?|,)([^\W\d][\w .@/-]{7,60})(?=["\n,])(?!" ?:)')
_NOT_FOUND = re.compile(r"(?i)not found|no such file|does not exist|missing|不存在|找不到")
_DATA_FILE = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.(?:json|ya?ml|csv)\b")


def samples_for(name: str, contents: Contents) -> list[bytes]:
    kind = format_of(name)
    if kind not in _DATA:
        return []
    files = (
        data for path, data in contents.data.items() if format_of(path) == kind and _IS_SAMPLE.match(path)
    )
    return [*filter(None, files), *(example for _, example in _fenced(kind, contents))][:MAX_SAMPLES]


def marks_in(name: str, data: bytes, script: str) -> tuple[str, ...]:
    """A sample's values that the script could not print without reading them."""
    if format_of(name) not in _DATA or data == dummy(format_of(name)):
        return ()
    known = script.lower()
    values = list(dict.fromkeys(_VALUE.findall(data[:50_000].decode(errors="replace"))))[:50]
    return tuple(value for value in values if value.lower() not in known)


def with_missing_file(plan: Plan, outcome: Outcome, contents: Contents) -> Plan | None:
    """The plan again, if it stopped for want of a data file of which the instructions show an example."""
    lines = f"{outcome.stdout[-2000:]}\n{outcome.stderr[-2000:]}".split("\n")
    for found in _DATA_FILE.findall(" ".join(filter(_NOT_FOUND.search, lines))):
        path = found.removeprefix("./")
        if plan.method == "commands" and is_inside(path) and path not in plan.job.files:
            for caption, example in _fenced(format_of(path), contents):
                if basename(path) in caption:
                    return replace(plan, job=replace(plan.job, files={**plan.job.files, path: example}))
    return None


def _fenced(kind: str, contents: Contents) -> Iterator[tuple[str, bytes]]:
    """Each fenced example in that format, with the words that introduce it."""
    for document in documents_of(contents):
        blocks = contents.blocks(document)
        for index, block in enumerate(blocks):
            if block.kind == "code" and format_of(f".{block.info}") == kind:
                before = (each.text for each in blocks[max(0, index - 2) : index] if each.kind != "code")
                yield " ".join((*block.headings[-1:], *before)), block.text.encode()
