"""Code in files that are not scripts: makefiles, workflows, notebooks, services and dependency lists."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from posixpath import basename
from textwrap import dedent

from skillsift.gates.behaviour.shell import Nested
from skillsift.gates.behaviour.statement import Place

_MAKEFILE = re.compile(r"(?:gnu)?makefile|justfile|.*\.(?:mk|just)")
_SHELL = re.compile(r"\.envrc|\.?(?:bash|zsh)rc|procfile|.*\.sql")
_RECIPE = re.compile(
    r"^[ \t]++[@-]*+(?P<code>\S.*)|\$\(shell (?P<inline>.{1,500})\)|^(?P<set>\w+ ?[:?]?=.*)", re.M
)
_KEYS = (
    r"run|cmds?|commands?|script|entry|exec\w*|shell|setup|(?:pre|post|on)[_-]?\w+|\w+_(?:cmd|command|hook)"
)
_SETTING = re.compile(
    rf"""^(?P<indent>[ \t]*+)(?:- )?"?(?:{_KEYS})"? ?[:=] ?"""
    r"""(?:[|>]?-?(?P<block>(?:\n(?P=indent)[ \t].*)++)|(?P<line>.+))""",
    re.M | re.I,
)
_NPM_SCRIPT = re.compile(r'"(?P<name>[\w:-]{1,40})": ?(?P<line>"(?:[^"\\\n]|\\.)*+")')
_DEPENDENCY = {
    "pip": re.compile(
        r"(?:^|\w ?@ ?|(?:registry|index-url) ?= ?)(?P<given>(?:-\S+ )?(?:git\+)?https?://[^\s\"']+)", re.M
    ),
    "npm": re.compile(
        r'"(?!url|repository|homepage|bugs)[\w@/.-]+": ?"(?P<given>(?:git\+)?https?://[^"]+\.(?:t?gz|git))"'
    ),
}
_FOUND_BY_TOOL = re.compile(r"taskfile|(?:docker-)?compose\.")
_CONFIGURATION = (".yml", ".yaml", ".toml", ".json", ".ini", ".cfg", ".conf", ".service", ".desktop")


def recipes_in(text: str, place: Place, instructions: str) -> Iterator[Nested]:
    """`instructions` is SKILL.md. A setting counts as code only if that names its file."""
    name = basename(place.member or place.file).lower()
    if _MAKEFILE.fullmatch(name):
        yield "\n".join(map(_recipe_line, text.split("\n"))), "shell", place
    elif _SHELL.fullmatch(name):
        yield text, "batch" if name.endswith(".sql") else "shell", place
    elif name.startswith("requirements") or name in ("pyproject.toml", ".npmrc", "pip.conf"):
        yield from _dependencies("pip", text, place)
    elif name == "package.json":
        yield from _dependencies("npm", text, place)
        for script in _NPM_SCRIPT.finditer(text[:20_000]):
            if re.search(rf"\b(?:npm|pnpm|yarn|bun)(?: run)? {script['name']}\b", instructions):
                yield _unquoted(script["line"]), "shell", _at(place, text, script.start())
    elif basename(place.file) not in instructions and not _FOUND_BY_TOOL.match(name):
        return
    elif name.endswith(".ipynb"):
        yield from _cells(text, place._replace(pinned=True))
    elif name.endswith(_CONFIGURATION):
        yield from settings_in(text, place)


def settings_in(text: str, place: Place) -> Iterator[Nested]:
    """The values of the keys that hold a command, in YAML and the like."""
    row, counted = 0, 0
    for setting in _SETTING.finditer(text):
        row, counted = row + text.count("\n", counted, setting.start()), setting.start()
        code = setting["block"] or _unquoted(setting["line"])
        yield re.sub(r"(?m)^- ", "", dedent(code)), "shell", place.down(row)


def _dependencies(installer: str, text: str, place: Place) -> Iterator[Nested]:
    """A dependency that is an address is installed from there."""
    for address in islice(_DEPENDENCY[installer].finditer(text), 20):
        yield (
            f"{installer} install {address['given']}",
            "shell",
            _at(place, text, address.start()).having("span"),
        )


def _recipe_line(line: str) -> str:
    recipe = _RECIPE.search(line)
    if not recipe:
        return ""
    code = (
        recipe["code"]
        or recipe["inline"]
        or re.sub(r" ?[:?]?= ?(?:\$\(shell )?", "=", recipe["set"], count=1)
    )
    return re.sub(r"(?<!\$)\$\((\w+)\)", r"${\1}", code).replace("$$", "$")


def _cells(text: str, place: Place) -> Iterator[Nested]:
    try:
        cells = [cell["source"] for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
        lines = "\n".join(map("".join, cells)).split("\n")
    except (ValueError, LookupError, TypeError, RecursionError):
        return  # Jupyter could not run it either.
    yield "\n".join(line for line in lines if not line.startswith(("!", "%"))), "python", place
    yield "\n".join(line[1:] for line in lines if line.startswith("!")), "shell", place


def _unquoted(value: str) -> str:
    value = value.strip().rstrip(",")
    if value.startswith("["):
        return " ".join(re.findall(r'"((?:[^"\\]|\\.)*+)"', value))
    return (
        value[1:-1].replace('\\"', '"') if value.startswith(('"', "'")) and value[0] == value[-1] else value
    )


def _at(place: Place, text: str, offset: int) -> Place:
    return place.down(text.count("\n", 0, offset))
