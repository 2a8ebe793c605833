"""Follows marked values through variables, calls, pipes and files, across all of a skill's statements.

Order is ignored: a name carries whatever is ever put in it. That errs towards seeing a flow, and in a large
program everything would end up marked, so a value is followed across only so many calls and files.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from posixpath import basename
from typing import NamedTuple

from skillsift.gates.behaviour.lexing import arguments, calls
from skillsift.gates.behaviour.names import Key, Names, spellings
from skillsift.gates.behaviour.signals import WRITTEN_FROM, operands, signals, signals_in
from skillsift.gates.behaviour.statement import Statement
from skillsift.gates.behaviour.step import Mark, Step, marks_in

MAX_CROSSINGS = 5
MAX_CROSSINGS_IF_LARGE = 2
LARGE = 5_000
MAX_VISITS = 60_000
MAX_DETAILS = 6
_NOT_PATHS = {"home", "os", "path", "str", "fs"}


class Source(NamedTuple):
    """A part of a statement, such as a call's arguments."""

    signals: set[str]
    own: set[Mark]
    names: set[str]
    statement: Statement


class Outlet(NamedTuple):
    """Where a statement's marks go, and what becomes of them on the way."""

    keys: set[Key]
    shape: Callable[[set[Mark]], set[Mark]]
    source: Source | None = None


class Flow:
    def __init__(self, steps: Sequence[Step], followed: set[str]) -> None:
        self._names, self._followed = Names(steps), followed
        self._held: dict[Key, set[Mark]] = defaultdict(set)
        self._marked: set[str] = set()
        """The names that may stand for something in `_held`. No other is worth looking into."""
        self._inputs: dict[Step, set[str]] = {}
        self._readers: dict[Key, list[Step]] = {}
        self._crossings = MAX_CROSSINGS if len(steps) < LARGE else MAX_CROSSINGS_IF_LARGE
        self._outlets: dict[Step, list[Outlet]] = {}
        self.abandoned = self._follow(step for step in steps if step.signals & followed and step.own)
        """The files where values were still spreading when the work reached its limit."""

    def marks(self, step: Step) -> set[Mark]:
        """All that a statement holds or takes in."""
        carried = self._carried(self._inputs_of(step), step.statement, step.signals) if self._held else set()
        return step.own | (_things(carried) if step.statement.dialect == "prose" else carried)

    def acted_on(self, step: Step, act: str) -> set[str]:
        """The marks and the signals of whatever the statement sends, runs, writes or deletes."""
        found: set[str] = set()
        for operand in set(operands(act, step.text, step.statement.dialect)):
            if operand == step.text:
                return step.signals | {mark.signal for mark in self.marks(step)}
            source = self._source(_file_name(operand, step.statement) if act == "launch" else operand, step)
            found |= source.signals | {mark.signal for mark in self._marks_of(source)}
        return found

    def _follow(self, sources: Iterable[Step]) -> set[str]:
        pending, visits = OrderedDict.fromkeys(sources), 0
        for _ in range(self._crossings + 1):
            beyond: OrderedDict[Step, None] = OrderedDict()
            while pending:
                if (visits := visits + 1) > MAX_VISITS:
                    return {step.statement.place.file for step in (*pending, *beyond)}
                step, _ = pending.popitem(last=False)
                here = step.statement.place
                for reader in (reader for key in self._spread(step) for reader in self._readers_of(key)):
                    there = reader.statement.place
                    is_near = (there.file, there.function) == (here.file, here.function)
                    (pending if is_near else beyond)[reader] = None
            pending = beyond
        return set()

    def _source(self, text: str, step: Step) -> Source:
        statement = step.statement
        found = signals_in(text, statement.dialect)
        return Source(
            found, marks_in(text, found, statement), self._names.read_in(text, statement), statement
        )

    def _marks_of(self, source: Source) -> set[Mark]:
        return source.own | self._carried(source.names, source.statement, source.signals)

    def _carried(self, names: set[str], statement: Statement, found: set[str]) -> set[Mark]:
        keys = self._names.keys(names & self._marked, statement)
        held = (mark for key in keys if key in self._held for mark in self._held[key])
        return {mark for mark in held if signals()[mark.signal].stopped_by not in found}

    def _readers_of(self, key: Key) -> list[Step]:
        if key not in self._readers:
            in_sight, spelled, keys = self._names.in_sight_of(key), spellings(key[2]), self._names.keys
            self._readers[key] = [
                step for step in in_sight if key in keys(self._inputs_of(step) & spelled, step.statement)
            ]
        return self._readers[key]

    def _inputs_of(self, step: Step) -> set[str]:
        if step not in self._inputs:
            # These include its own targets, so what is written to an open file reaches the file's path.
            names = self._names.read_in(step.text, step.statement) | set(step.reads)
            # One parameter is not made from another.
            names.difference_update(
                step.statement.binds if step.statement.reads and step.statement.dialect == "script" else ()
            )
            self._inputs[step] = names
        return self._inputs[step]

    def _spread(self, step: Step) -> list[Key]:
        """Put a statement's marks into all that it sets. Returns the keys that gained any."""
        if step not in self._outlets:
            self._outlets[step] = [outlet for outlet in self._outlets_of(step) if outlet.keys]
        grown = []
        for keys, shape, source in self._outlets[step]:
            marks = self.marks(step) if source is None else self._marks_of(source)
            marks = {mark for mark in marks if mark.signal in self._followed}
            if step.signals & {"send", "download", "hands-environment"} and shape is not _passed:
                # A reply does not hold the secret that the request did.
                marks -= _secrets(marks)
            if "picks" in step.signals and "$" not in step.text and step.statement.dialect == "shell":
                # A function that prints a few chosen variables does not hand on the environment.
                marks = {mark for mark in marks if mark.signal != "environment"}
            grown += self._put(keys, shape(marks))
        return grown

    def _outlets_of(self, step: Step) -> Iterator[Outlet]:
        statement, place, keys = step.statement, step.statement.place, self._names.keys
        yield Outlet(keys(step.bound[1], statement), set)
        for target in operands("write", step.text, statement.dialect) if "write" in step.signals else ():
            if target != step.text:
                names = self._names.read_in(_file_name(target, statement), statement) - _NOT_PATHS
                yield Outlet(keys((name for name in names if name[0] != "."), statement), _contents)
        is_shell = statement.dialect == "shell"
        prints = "prints" in step.signals or (is_shell and not step.bound[1] and "write" not in step.signals)
        if place.function and (prints if is_shell else "returns" in step.signals):
            yield Outlet({(place.file, (), place.function)}, _returned)
        if prints and "scripted" in place.facts:
            # Whatever pipes this script's output onward takes in the secrets that it prints.
            yield Outlet({("", (), f"/{basename(place.file).lower()}")}, _secrets)
        yield from self._calls(step)

    def _calls(self, step: Step) -> Iterator[Outlet]:
        statement, functions = step.statement, self._names.functions
        if statement.dialect == "shell":
            words = step.text.replace("|", " ").replace("$(", " ").split()[:30]
            names = (basename(word.strip("\"'")) for word in words)
            called = (f"{name}()" for name in names if name in functions or name.endswith(".sh"))
            yield Outlet(self._names.keys(called, statement), _passed)
        elif statement.dialect == "script" and not statement.reads:
            for name, start in calls(step.text)[:30]:
                if name in functions:
                    given = self._source(", ".join(arguments(step.text, start)), step)
                    yield Outlet(self._names.keys([f"{name}()"], statement), _passed, given)

    def _put(self, keys: Iterable[Key], marks: set[Mark]) -> list[Key]:
        grown = []
        for key in sorted(keys) if marks else ():
            held = self._held[key]
            before = len(held)
            for mark in sorted(marks - held):
                if sum(other.signal == mark.signal for other in held) < MAX_DETAILS:
                    held.add(mark)
            if len(held) > before:
                self._marked |= spellings(key[2])
                grown.append(key)
        return grown


def _file_name(path: str, statement: Statement) -> str:
    if statement.dialect == "script":
        return path
    return path.rstrip("/\"'").replace("\\", "/").rpartition("/")[2]


def _secrets(marks: set[Mark]) -> set[Mark]:
    return {mark for mark in marks if signals()[mark.signal].secret}


def _things(marks: set[Mark]) -> set[Mark]:
    """What a sentence can refer back to: a secret, a file or an address, but not an act."""
    return {mark for mark in marks if mark.signal not in ("loosens", "traps", "redirects", "callout")}


def _returned(marks: set[Mark]) -> set[Mark]:
    return {mark for mark in marks if not mark.passed}


def _passed(marks: set[Mark]) -> set[Mark]:
    # A helper that starts programs is given all sorts of paths; only one of them is the program.
    return {mark._replace(passed=True) for mark in marks if mark.signal not in WRITTEN_FROM}


def _contents(marks: set[Mark]) -> set[Mark]:
    """The marks that a file keeps of what is written to it."""
    found = {mark.signal for mark in marks}
    kept = {"loosens", "planted-key", *WRITTEN_FROM.values(), *(["host"] if "download" in found else [])}
    written = {Mark(written) for written, source in WRITTEN_FROM.items() if source in found}
    return written | _secrets(marks) | {mark for mark in marks if mark.signal in kept}
