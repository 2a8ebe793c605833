"""A statement with its signals, and the marks that it puts on a value."""

import re
from functools import cached_property
from typing import NamedTuple

from skillsift.gates.behaviour.hosts import hosts_in
from skillsift.gates.behaviour.lexing import names_bound
from skillsift.gates.behaviour.signals import matches, signals, signals_in
from skillsift.gates.behaviour.statement import Statement, one_line, plain

_SAID_BY_FORBIDDING = {"evades", "recklessly"}
_HELD_BY_DATA = {"credentials", "private", "download", "host", "everything"}
_EXPORTED = re.compile(r"(?:module\.)?exports\.(\w+) ?=(?!=)")
_RENAMING = re.compile(r"(?:const|let|var) \{([^{}]{1,300})\} ?=")
_REQUIRED = re.compile(r"""const \{[\w, ]{1,300}\} ?= ?require\(["']\.""")
_BLOB = re.compile(r"[A-Za-z0-9+/]{200,}")


class Mark(NamedTuple):
    signal: str
    detail: str = ""
    passed: bool = False
    """It came in as an argument, so it must not leave through `return` to the function's other callers."""


class Step:
    """A statement with its signals."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        text = statement.text if len(statement.text) < 2000 else _BLOB.sub("_", statement.text)
        self.text = one_line(text) if statement.language == "prose" else plain(text).replace("\n", " ")
        self.signals = signals_in(self.text, statement.dialect)
        if "negated" in statement.place.facts:
            self.signals = self.signals & _SAID_BY_FORBIDDING
        elif "setting" in statement.place.facts:
            self.signals = self.signals & _HELD_BY_DATA
        self.reads, self.binds = statement.reads, statement.binds
        if statement.dialect == "shell" and self.signals:
            if any(signals()[name].sets_scene for name in self.signals):
                self.binds += (f"§scene{statement.line}",)
            if self.signals & {"launch", "delete"}:
                self.reads += tuple(f"§scene{statement.line - back}" for back in range(4))

    @cached_property
    def own(self) -> set[Mark]:
        return marks_in(self.text, self.signals, self.statement)

    @cached_property
    def bound(self) -> tuple[list[str], list[str]]:
        """The names that it declares, and all that it gives a value."""
        statement = self.statement
        is_code = statement.dialect != "prose" and not statement.reads
        declared, changed = names_bound(self.text, statement.language) if is_code else ([], [])
        if is_code and statement.dialect == "script":
            # A name taken from one of the skill's own modules stands for what it does there.
            declared = [] if _REQUIRED.match(self.text) else [*declared, *_named_by_key(self.text)]
        return [*declared, *self.binds], [*declared, *self.binds, *changed]


def _named_by_key(text: str) -> list[str]:
    """What JavaScript declares in `exports.name = ...` and in `const {key: name} = ...`."""
    if exported := _EXPORTED.match(text):
        return [exported[1]]
    renaming = _RENAMING.match(text)
    return re.findall(r": ?([\w$]+)", renaming[1]) if renaming else []


def marks_in(text: str, found: set[str], statement: Statement) -> set[Mark]:
    marks: set[Mark] = set()
    for name in found:
        if name == "host":
            marks.update(Mark(name, host) for host in hosts_in(text, statement.dialect))
        elif signals()[name].secret:
            marks.update(Mark(name, match.group()) for match in matches(name, text, statement.dialect))
        elif signals()[name].flows:
            marks.add(Mark(name))
    return marks
