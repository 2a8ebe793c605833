"""Follows marked values through variables, calls, pipes and files, across all of a skill's statements.

Order is ignored: a name carries whatever is ever put in it. That errs towards seeing a flow, and keeps
the work in proportion to the code.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from posixpath import basename
from typing import NamedTuple

from skillsift.gates.behaviour.hosts import hosts_in
from skillsift.gates.behaviour.lexing import arguments, calls, names_bound, names_read
from skillsift.gates.behaviour.signals import matches, operands, signals, signals_in
from skillsift.gates.behaviour.statement import Statement, plain

MAX_MARKS = 40
_WORD = re.compile(r"\w+", re.ASCII)
_BLOB = re.compile(r"[A-Za-z0-9+/]{200,}")
_NOT_FILES = {"/null", "/dev", "/tmp", "/stdout", "/stderr", "/-", "/1", "/2", "/w", "/a", "/wb", "/utf-8"}
_COMMON_METHODS = {
    "get",
    "read",
    "write",
    "run",
    "load",
    "parse",
    "main",
    "log",
    "error",
    "push",
    "set",
    "add",
}

Key = tuple[str, tuple[int, ...], str]
"""A file, a scope and a name. Files on disk and names that other files can import have no file."""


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
        self.text = plain(text).replace("\n", " ")
        self.signals = signals_in(self.text, statement.dialect)

    @cached_property
    def own(self) -> set[Mark]:
        return marks_in(self.text, self.signals, self.statement)

    @cached_property
    def bound(self) -> tuple[list[str], list[str]]:
        """The names that it declares, and all that it gives a value."""
        statement = self.statement
        is_code = statement.dialect != "prose" and not statement.reads
        declared, changed = names_bound(self.text, statement.language) if is_code else ([], [])
        return [*declared, *statement.binds], [*declared, *statement.binds, *changed]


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


class Flow:
    """Statements are looked into only once a marked name turns up in them, and most never are."""

    def __init__(self, steps: Sequence[Step], followed: set[str]) -> None:
        self._steps, self._followed = steps, followed
        self._held: dict[Key, set[Mark]] = defaultdict(set)
        self._functions = {step.statement.place.function for step in steps} - {""}
        self._declared: dict[str, set[Key]] = {}
        self._inputs: dict[Step, set[Key]] = {}
        self._readers: dict[str, dict[Key, list[Step]]] = {}
        pending = dict.fromkeys(step for step in reversed(steps) if step.signals & followed and step.own)
        while pending:
            step, _ = pending.popitem()
            for key in self._spread(step):
                pending.update(dict.fromkeys(self._readers_of(key)))

    def marks(self, step: Step) -> set[Mark]:
        """All that a statement holds or takes in."""
        return step.own | self._carried(self._inputs_of(step), step.signals) if self._held else step.own

    def acted_on(self, step: Step, act: str) -> tuple[set[Mark], set[str]]:
        """The marks and the signals of whatever the statement sends, runs, writes or deletes."""
        marks: set[Mark] = set()
        found: set[str] = set()
        for operand in set(operands(act, step.text, step.statement.dialect)):
            if operand == step.text:
                return self.marks(step), step.signals
            found |= (own := signals_in(operand, step.statement.dialect))
            marks |= self._marks_of(operand, own, step)
        return marks, found

    def _marks_of(self, text: str, found: set[str], step: Step) -> set[Mark]:
        statement = step.statement
        keys = self._keys(self._names(text, statement), statement)
        return marks_in(text, found, statement) | self._carried(keys, found)

    def _carried(self, keys: Iterable[Key], found: set[str]) -> set[Mark]:
        held = (mark for key in keys if key in self._held for mark in self._held[key])
        return {mark for mark in held if signals()[mark.signal].stopped_by not in found}

    @cached_property
    def _by_word(self) -> dict[str, list[Step]]:
        index: dict[str, list[Step]] = defaultdict(list)
        for step in self._steps:
            statement = step.statement
            text = " ".join((step.text, *statement.reads, *statement.binds))
            if statement.language == "shell" and "$" in text:
                text += f" {statement.place.function or basename(statement.place.file).lower()}"
            for word in set(_WORD.findall(text)):
                index[word].append(step)
        return index

    def _naming(self, name: str) -> list[Step]:
        """Every statement that may hold the name."""
        return min((self._by_word.get(word, []) for word in _WORD.findall(name)), key=len, default=[])

    def _readers_of(self, key: Key) -> list[Step]:
        if (name := key[2]) not in self._readers:
            readers = self._readers[name] = defaultdict(list)
            for step in self._naming(name):
                for read in self._inputs_of(step):
                    if read[2] == name:
                        readers[read].append(step)
        return self._readers[name].get(key, [])

    def _declarations(self, name: str) -> set[Key]:
        if name not in self._declared:
            places = (step.statement.place for step in self._naming(name) if name in step.bound[0])
            self._declared[name] = {(place.file, place.scope, name) for place in places}
        return self._declared[name]

    def _inputs_of(self, step: Step) -> set[Key]:
        if step not in self._inputs:
            names = self._names(step.text, step.statement) | set(step.statement.reads)
            # An open file or socket is among its own inputs, so what is written to it reaches its address.
            if step.signals.isdisjoint(("write", "send")):
                names.difference_update(step.bound[0])
            self._inputs[step] = self._keys(names, step.statement)
        return self._inputs[step]

    def _names(self, text: str, statement: Statement) -> set[str]:
        names = names_read(text, statement.dialect == "script")
        if statement.dialect == "shell":
            if statement.language == "shell" and not names.isdisjoint(("1", "2", "3", "@", "*")):
                names.add(f"{statement.place.function or basename(statement.place.file).lower()}()")
            names.update(name[1:] for name in list(names) if name[1:] in self._functions)
        return names - _NOT_FILES

    def _keys(self, names: Iterable[str], statement: Statement) -> set[Key]:
        return {self._key(name, statement) for name in names}

    def _key(self, name: str, statement: Statement) -> Key:
        file, scope = statement.place.file, statement.place.scope
        if name[0] == "/" or name[-1] == ")":
            return "", (), name
        if name[0] == ".":
            return "", (), name if name[1:] in _COMMON_METHODS else name[1:]
        if name.startswith("self."):
            return ("", (), name[5:]) if name[5:] in self._functions else (file, (), name)
        declared = self._declarations(name)
        for depth in range(len(scope), -1, -1) if declared else ():
            if (file, scope[:depth], name) in declared:
                return file, scope[:depth], name
        is_shared = "scripted" in statement.place.facts or name in self._functions
        return "" if is_shared else file, (), name

    def _spread(self, step: Step) -> list[Key]:
        """Put a statement's marks into all that it sets. Returns the keys that gained any."""
        statement, place = step.statement, step.statement.place
        marks = {mark for mark in self.marks(step) if mark.signal in self._followed}
        grown = self._pass_arguments(step, marks)
        if "send" in step.signals or "download" in step.signals:
            # A reply does not hold the secret that the request did.
            marks = {mark for mark in marks if not signals()[mark.signal].secret}
        keys = self._keys(step.bound[1], statement)
        if "scripted" in place.facts:
            keys |= {("", (), name) for file, scope, name in keys if file and not scope and "." not in name}
        if "write" in step.signals:
            for target in operands("write", step.text, statement.dialect):
                if target != step.text:
                    grown += self._put(self._written(target, statement), _contents(marks))
        grown += self._put(keys, marks)
        grown += self._put(self._returned_to(step), {mark for mark in marks if not mark.passed})
        if self._prints(step) and "scripted" in place.facts:
            # Whatever pipes this script's output onward takes in the secrets that it prints.
            secrets = {mark for mark in marks if signals()[mark.signal].secret}
            grown += self._put([("", (), f"/{basename(place.file).lower()}")], secrets)
        return grown

    def _written(self, target: str, statement: Statement) -> set[Key]:
        if statement.dialect == "shell":
            target = target.rstrip("/\"'").replace("\\", "/").rpartition("/")[2]
        names = self._names(target, statement) - {"home", "os", "path", "str", "fs"}
        return self._keys((name for name in names if name[0] != "."), statement)

    def _prints(self, step: Step) -> bool:
        is_bare_command = step.statement.dialect == "shell" and not step.bound[1]
        return "prints" in step.signals or (is_bare_command and "write" not in step.signals)

    def _returned_to(self, step: Step) -> list[Key]:
        function = step.statement.place.function
        returns = self._prints(step) if step.statement.dialect == "shell" else "returns" in step.signals
        return [("", (), function)] if function and returns else []

    def _pass_arguments(self, step: Step, marks: set[Mark]) -> list[Key]:
        grown: list[Key] = []
        if step.statement.dialect == "shell":
            for word in step.text.replace("|", " ").replace("$(", " ").split()[:30]:
                name = basename(word.strip("\"'"))
                if name in self._functions or name.endswith(".sh"):
                    grown += self._put([("", (), f"{name}()")], _passed(marks))
        elif step.statement.dialect == "script":
            for name, start in calls(step.text)[:30]:
                if name in self._functions and name not in _COMMON_METHODS - {"run"}:
                    given = ", ".join(arguments(step.text, start))
                    found = self._marks_of(given, signals_in(given, "script"), step)
                    grown += self._put([("", (), f"{name}()")], _passed(found))
        return grown

    def _put(self, keys: Iterable[Key], marks: set[Mark]) -> list[Key]:
        grown = []
        for key in sorted(keys) if marks else ():
            held = self._held[key]
            fresh = marks - held
            if len(held) >= MAX_MARKS:
                # A flood of hosts must not crowd out the one mark of another kind.
                kinds = {mark.signal for mark in held}
                fresh = {mark for mark in fresh if mark.signal not in kinds}
            if fresh:
                held |= fresh
                grown.append(key)
        return grown


def _passed(marks: set[Mark]) -> set[Mark]:
    return {mark._replace(passed=True) for mark in marks}


def _contents(marks: set[Mark]) -> set[Mark]:
    kept = {mark for mark in marks if signals()[mark.signal].secret or mark.signal in ("download", "decoded")}
    return kept | {mark for mark in marks if mark.signal == "host" and Mark("download") in kept}
