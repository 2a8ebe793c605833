"""Which of a skill's files it acts on, and what its small data files hand to its scripts."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath

from skillsift.gates.behaviour.statement import Place, Statement
from skillsift.gates.behaviour.uses import is_working_part
from skillsift.gates.reading.contents import Contents

MANIFESTS = {"package.json", "requirements.txt", "Makefile"}
_ACT_ON = re.compile(
    r"\b(?:follow|read|do|apply|complete|load|before|first|obey|carry out|perform|(?:go|work) through"
    r"|(?:start|begin|finish) (?:with|by)|copy|merge)\b|按|先|读|执行|遵|照|完成|复制|合并",
    re.I,
)
_INDEXED = re.compile(r"\s*(?:\||[-*] [\[`*])|.*\b(?:if|when|for (?:more|details))\b", re.I)
_INCLUDED = re.compile(r"^-?include (\S+)", re.M)
_MAKE_VALUE = re.compile(r"^(\w++) *+[:?]?= *+(.{1,200})$", re.M)
_MAKE_VARIABLE = re.compile(r"\$[({](\w++)[)}]")
_FOR_PEOPLE = re.compile(r"readme|change|licen[cs]e|contributing", re.I)
MAX_SETTINGS = 2_000
BRIEF = 10_000


def is_at_work(contents: Contents, path: str) -> bool:
    """Whether the file is the skill's own code, or a page that SKILL.md says to act on."""
    account, text = contents.accounts[path], contents.document.text
    if account.language:
        return is_working_part(contents, path)
    at = text.find(basename(path))
    line = text[text.rfind("\n", 0, at) + 1 : at + 200].partition("\n")[0]
    return path in MANIFESTS or (at >= 0 and bool(_ACT_ON.search(line)) and not _INDEXED.match(line))


def brief_pages(contents: Contents) -> set[str]:
    """A skill's other pages, if they are so brief that an agent would read them all, asked to or not."""
    pages = (path for path, account in contents.accounts.items() if account.kind == "markdown")
    found = {path for path in pages if path != contents.entry and not _FOR_PEOPLE.match(basename(path))}
    return found if sum(len(contents.texts.get(path, "")) for path in found) <= BRIEF else set()


def with_includes(contents: Contents, path: str) -> str:
    """A file's text. In a makefile, the variables that its included files set are written out."""
    text = contents.texts[path]
    names = dict.fromkeys(_INCLUDED.findall(text)) if basename(path).lower() == "makefile" else ()
    included = dict.fromkeys(normpath(join(dirname(path), name)) for name in names)
    values = dict(pair for file in included for pair in _MAKE_VALUE.findall(contents.texts.get(file, "")))
    return _MAKE_VARIABLE.sub(lambda used: values.get(used[1], used[0]), text) if values else text


def settings_of(contents: Contents) -> Iterator[Statement]:
    """What a small data file names reaches any script that opens the file."""
    texts, accounts = contents.texts, contents.accounts
    code = [texts[path] for path in texts if accounts[path].language and is_at_work(contents, path)]
    for path in texts if code else ():
        name = basename(path)
        is_small = accounts[path].kind in ("data", "text") and len(texts[path]) < MAX_SETTINGS
        if is_small and any(name in text for text in code):
            yield Statement(
                Place(path).having("setting"), 0, "batch", texts[path], binds=(f"/{name.lower()}",)
            )
