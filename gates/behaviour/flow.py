"""Follows marked values through variables, calls, pipes and files, across all of a skill's statements.

Order is ignored: a name carries whatever is ever put in it. That errs towards seeing a flow, and keeps
the work in proportion to the code.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from posixpath import basename
from typing import NamedTuple

from skillsift.gates.behaviour.hosts import hosts_in
from skillsift.gates.behaviour.lexing import arguments, calls, names_bound, names_read
from skillsift.gates.behaviour.signals import matches, operands, signals, signals_in
from skillsift.gates.behaviour.statement import Statement, plain

MAX_MARKS = 40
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


@dataclass(slots=True, eq=False)
class Step:
    statement: Statement
    text: str
    signals: set[str]
    changes: list[str] = field(default_factory=list)
    _own: set[Mark] | None = None

    @classmethod
    def of(cls, statement: Statement) -> "Step":
        text = plain(statement.text).replace("\n", " ")
        return cls(statement, text, signals_in(text, statement.dialect))

    @property
    def own(self) -> set[Mark]:
        if self._own is None:
            self._own = marks_in(self.text, self.signals, self.statement)
        return self._own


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
    def __init__(self, steps: Sequence[Step]) -> None:
        self._held: dict[Key, set[Mark]] = defaultdict(set)
        self._declared: set[Key] = set()
        self._functions = {step.statement.place.function for step in steps} - {""}
        self._readers: dict[Key, list[Step]] = defaultdict(list)
        self._inputs: dict[Step, set[Key]] = {}
        for step in steps:
            self._declare(step)
        for step in steps:
            self._connect(step)
        pending = dict.fromkeys(step for step in reversed(steps) if step.signals and step.own)
        while pending:
            step, _ = pending.popitem()
            for key in self._spread(step):
                pending.update(dict.fromkeys(self._readers.get(key, ())))

    def marks(self, step: Step) -> set[Mark]:
        """All that a statement holds or takes in."""
        return step.own | self._carried(self._inputs[step], step.signals)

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

    def _declare(self, step: Step) -> None:
        statement, place = step.statement, step.statement.place
        declared = list(statement.binds)
        if statement.dialect != "prose" and not statement.reads:
            more, step.changes = names_bound(step.text, statement.language)
            declared += more
        self._declared.update((place.file, place.scope, name) for name in declared)
        step.changes += declared

    def _connect(self, step: Step) -> None:
        statement = step.statement
        names = self._names(step.text, statement) | set(statement.reads)
        if "write" not in step.signals:
            # An open file keeps its own name among its inputs, so what is written to it reaches its path.
            names.difference_update(step.changes if "send" not in step.signals else ())
        self._inputs[step] = self._keys(names, statement)
        for key in self._inputs[step]:
            self._readers[key].append(step)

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
        for depth in range(len(scope), -1, -1):
            if (file, scope[:depth], name) in self._declared:
                return file, scope[:depth], name
        is_shared = "scripted" in statement.place.facts or name in self._functions
        return "" if is_shared else file, (), name

    def _spread(self, step: Step) -> list[Key]:
        """Put a statement's marks into all that it sets. Returns the keys that gained any."""
        statement, place = step.statement, step.statement.place
        marks = self.marks(step)
        grown = self._pass_arguments(step, marks)
        if "send" in step.signals or "download" in step.signals:
            # A reply does not hold the secret that the request did.
            marks = {mark for mark in marks if not signals()[mark.signal].secret}
        keys = self._keys(step.changes, statement)
        if "scripted" in place.facts:
            keys |= {("", (), name) for file, scope, name in keys if file and not scope and "." not in name}
        if "write" in step.signals:
            for target in operands("write", step.text, statement.dialect):
                if target != step.text:
                    grown += self._put(self._written(target, statement), _contents(marks))
        grown += self._put(keys, marks)
        return grown + self._put(self._results(step), {mark for mark in marks if not mark.passed})

    def _written(self, target: str, statement: Statement) -> set[Key]:
        if statement.dialect == "shell":
            target = target.rstrip("/\"'").replace("\\", "/").rpartition("/")[2]
        names = self._names(target, statement) - {"home", "os", "path", "str", "fs"}
        return self._keys((name for name in names if name[0] != "."), statement)

    def _results(self, step: Step) -> list[Key]:
        """Where a value goes that is returned or printed: to whatever names the function or the script."""
        place = step.statement.place
        prints = "prints" in step.signals or (step.statement.dialect == "shell" and not step.changes)
        if place.function and ("returns" in step.signals or (prints and step.statement.dialect == "shell")):
            return [("", (), place.function)]
        if prints and "scripted" in place.facts and "write" not in step.signals:
            return [("", (), f"/{basename(place.file).lower()}")]
        return []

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
