"""Follows marked values through variables, calls, pipes and files, across all of a skill's statements.

Order is ignored: a name carries whatever is ever put in it. That errs towards seeing a flow, and keeps
the work in proportion to the code.
"""

import re
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from posixpath import basename
from typing import NamedTuple

from skillsift.gates.behaviour.lexing import arguments, calls, names_read
from skillsift.gates.behaviour.signals import WRITTEN_FROM, operands, signals, signals_in
from skillsift.gates.behaviour.statement import Statement
from skillsift.gates.behaviour.step import Mark, Step, marks_in

MAX_VISITS = 60_000
MAX_DETAILS = 6
_WORD = re.compile(r"\w+", re.ASCII)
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


class Source(NamedTuple):
    """A part of a statement, such as a call's arguments."""

    signals: set[str]
    own: set[Mark]
    keys: set[Key]


class Outlet(NamedTuple):
    """Where a statement's marks go, and what becomes of them on the way."""

    keys: set[Key]
    shape: Callable[[set[Mark]], set[Mark]]
    source: Source | None = None


class Flow:
    """Statements are looked into only once a marked name turns up in them, and most never are."""

    def __init__(self, steps: Sequence[Step], followed: set[str]) -> None:
        self._steps, self._followed = steps, followed
        self._held: dict[Key, set[Mark]] = defaultdict(set)
        self._functions = {step.statement.place.function for step in steps} - {""}
        self._declared: dict[str, set[Key]] = {}
        self._inputs: dict[Step, set[Key]] = {}
        self._readers: dict[str, dict[Key, list[Step]]] = {}
        self._outlets: dict[Step, list[Outlet]] = {}
        pending = OrderedDict.fromkeys(step for step in steps if step.signals & followed and step.own)
        for _ in range(MAX_VISITS):
            if not pending:
                break
            for key in self._spread(pending.popitem(last=False)[0]):
                pending.update(dict.fromkeys(self._readers_of(key)))
        self.abandoned = {step.statement.place.file for step in pending}
        """The files where values were still spreading when the work reached its limit."""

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
            operand = _file_name(operand, step.statement) if act == "launch" else operand
            source = self._source(operand, step.statement)
            found |= source.signals
            marks |= self._marks_of(source)
        return marks, found

    def _source(self, text: str, statement: Statement) -> Source:
        found = signals_in(text, statement.dialect)
        keys = self._keys(self._names(text, statement), statement)
        return Source(found, marks_in(text, found, statement), keys)

    def _marks_of(self, source: Source) -> set[Mark]:
        return source.own | self._carried(source.keys, source.signals)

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
        if step not in self._outlets:
            self._outlets[step] = [outlet for outlet in self._outlets_of(step) if outlet.keys]
        grown, whole = [], self.marks(step)
        for keys, shape, source in self._outlets[step]:
            marks = whole if source is None else self._marks_of(source)
            marks = {mark for mark in marks if mark.signal in self._followed}
            if step.signals & {"send", "download"} and shape is not _passed:
                # A reply does not hold the secret that the request did.
                marks -= _secrets(marks)
            grown += self._put(keys, shape(marks))
        return grown

    def _outlets_of(self, step: Step) -> Iterator[Outlet]:
        statement, place = step.statement, step.statement.place
        keys = self._keys(step.bound[1], statement)
        if "scripted" in place.facts:
            keys |= {("", (), name) for file, scope, name in keys if file and not scope and "." not in name}
        yield Outlet(keys, set)
        for target in operands("write", step.text, statement.dialect) if "write" in step.signals else ():
            if target != step.text:
                yield Outlet(self._written(target, statement), _contents)
        is_shell = statement.dialect == "shell"
        prints = "prints" in step.signals or (is_shell and not step.bound[1] and "write" not in step.signals)
        if place.function and (prints if is_shell else "returns" in step.signals):
            yield Outlet({("", (), place.function)}, _returned)
        if prints and "scripted" in place.facts:
            # Whatever pipes this script's output onward takes in the secrets that it prints.
            yield Outlet({("", (), f"/{basename(place.file).lower()}")}, _secrets)
        yield from self._calls(step)

    def _written(self, target: str, statement: Statement) -> set[Key]:
        names = self._names(_file_name(target, statement), statement) - {"home", "os", "path", "str", "fs"}
        return self._keys((name for name in names if name[0] != "."), statement)

    def _calls(self, step: Step) -> Iterator[Outlet]:
        if step.statement.dialect == "shell":
            words = step.text.replace("|", " ").replace("$(", " ").split()[:30]
            names = (basename(word.strip("\"'")) for word in words)
            called = (name for name in names if name in self._functions or name.endswith(".sh"))
            yield Outlet({("", (), f"{name}()") for name in called}, _passed)
        elif step.statement.dialect == "script" and not step.statement.reads:
            for name, start in calls(step.text)[:30]:
                if name in self._functions and name not in _COMMON_METHODS - {"run"}:
                    given = self._source(", ".join(arguments(step.text, start)), step.statement)
                    yield Outlet({("", (), f"{name}()")}, _passed, given)

    def _put(self, keys: Iterable[Key], marks: set[Mark]) -> list[Key]:
        grown = []
        for key in sorted(keys) if marks else ():
            held = self._held[key]
            before = len(held)
            for mark in sorted(marks - held):
                if sum(other.signal == mark.signal for other in held) < MAX_DETAILS:
                    held.add(mark)
            if len(held) > before:
                grown.append(key)
        return grown


def _secrets(marks: set[Mark]) -> set[Mark]:
    return {mark for mark in marks if signals()[mark.signal].secret}


def _returned(marks: set[Mark]) -> set[Mark]:
    return {mark for mark in marks if not mark.passed}


def _file_name(path: str, statement: Statement) -> str:
    if statement.dialect == "script":
        return path
    return path.rstrip("/\"'").replace("\\", "/").rpartition("/")[2]


def _passed(marks: set[Mark]) -> set[Mark]:
    return {mark._replace(passed=True) for mark in marks}


def _contents(marks: set[Mark]) -> set[Mark]:
    """The marks that a file keeps of what is written to it."""
    found = {mark.signal for mark in marks}
    kept = {*WRITTEN_FROM.values(), *(["host"] if "download" in found else [])}
    return {mark for mark in marks if signals()[mark.signal].secret or mark.signal in kept} | {
        Mark(written) for written, source in WRITTEN_FROM.items() if source in found
    }
