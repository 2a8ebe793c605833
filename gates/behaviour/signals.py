"""Signals: the small facts about a statement that rules combine. Their patterns are in data/signals.toml."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import accumulate, dropwhile, islice, pairwise
from typing import Any

import re2

from skillsift.gates.behaviour.lexing import arguments
from skillsift.gates.behaviour.linear import Tester, tester
from skillsift.gates.behaviour.sieve import Sieve
from skillsift.gates.behaviour.statement import Dialect

_GROUP = re.compile(r"\(\?P<\w+>")
MAX_MATCHES = 12
WRITTEN_FROM = {"fetched": "download", "unpacked": "decoded"}
"""The mark that a file gets, for each mark on what is written to it."""
_HEARD_IN: dict[str, tuple[Dialect, ...]] = {
    "any": ("prose", "shell", "script"),
    "code": ("shell", "script"),
    "prose": ("prose",),
    # Sentences hold commands, and commands hold one-line scripts.
    "shell": ("shell", "prose"),
    "command": ("shell",),
    "script": ("script", "shell"),
}


@dataclass(frozen=True, slots=True)
class Signal:
    patterns: dict[str, list[str]]
    flows: bool
    """It marks a value, and follows that value through variables, calls and files."""
    stopped_by: str | None
    secret: bool
    sets_scene: bool


def load_data(name: str) -> dict[str, Any]:
    return tomllib.loads(files("skillsift.gates.behaviour").joinpath("data", name).read_text("utf-8"))


@cache
def signals() -> dict[str, Signal]:
    data = load_data("signals.toml")
    pieces = data.pop("pieces")

    def expanded(pattern: str) -> str:
        for name, piece in pieces.items() if "%" in pattern else ():
            pattern = pattern.replace(f"%{name}%", f"(?:{piece})")
        return pattern

    return {
        name: Signal(
            patterns={kind: [expanded(one) for one in entry[kind]] for kind in _HEARD_IN if kind in entry},
            flows=entry.get("flows", False),
            stopped_by=entry.get("stopped_by"),
            sets_scene=entry.get("sets_scene", False),
            secret=entry.get("secret", False),
        )
        for name, entry in data.items()
    }


class Survey:
    """The signals of every dialect in a whole file, each looked for only when it is asked about."""

    def __init__(self, text: str, among: tuple[str, ...] | None = None) -> None:
        """Naming the few signals that will be asked about makes it quicker."""
        self._data = text.encode()
        self.possible: dict[str, list[_Pattern]] = {}
        """Of each signal that is not yet ruled out, the patterns that are not."""
        for pattern in _engine(among).passing(text):
            self.possible.setdefault(pattern.signal, []).append(pattern)
        self._found: set[str] = set()

    def __contains__(self, name: str) -> bool:
        if name in self.possible and name not in self._found:
            if left := list(dropwhile(lambda pattern: not pattern.test(self._data), self.possible[name])):
                self.possible[name] = left
                self._found.add(name)
            else:
                del self.possible[name]
        return name in self._found

    def may_have(self, names: Iterable[str]) -> bool:
        """Whether none of them is yet ruled out, which costs next to nothing to ask."""
        return all(map(self.possible.__contains__, names))

    def has_all(self, names: Sequence[str]) -> bool:
        return self.may_have(names) and all(map(self.__contains__, names))

    def stretch(self, start: int, stop: int) -> "Survey":
        """A survey of that slice of the lines, which need not be sieved again."""
        part = copy(self)
        part._data = b"\n".join(self._rows[start:stop])
        part.possible, part._found = dict(self.possible), set()
        return part

    @cached_property
    def _rows(self) -> list[bytes]:
        return self._data.split(b"\n")

    def lines(self, names: Iterable[str]) -> list[int]:
        """The lines, counted from 1, where any of these signals stands."""
        data = self._data
        patterns = (one for name in names for one in self.possible.get(name, ()))
        found = (pattern.in_files.finditer(data) for pattern in patterns)
        ends = sorted({match.end() - 1 for each in found for match in each})
        breaks = (data.count(b"\n", start, end) for start, end in pairwise([0, *ends]))
        return sorted({1 + count for count in accumulate(breaks)})


def has_signal(text: str) -> bool:
    """Whether one statement's plain text shows a signal of any dialect."""
    data = text.encode()
    return any(pattern.test(data) for pattern in _passing(text))


def signals_in(text: str, dialect: Dialect) -> set[str]:
    """The signals in one statement's plain text."""
    return {pattern.signal for pattern in _matching(text, dialect)}


def matches(name: str, text: str, dialect: Dialect) -> Iterator[Any]:
    for pattern in _matching(text, dialect):
        if pattern.signal == name:
            yield from islice(pattern.with_groups.finditer(text), MAX_MATCHES)


def operands(name: str, text: str, dialect: Dialect) -> Iterator[str]:
    """What an act is done to: a pattern's group `it`, its call's `first` or `second` argument, or all."""
    for match in matches(name, text, dialect):
        groups = match.re.groupindex
        if "it" in groups:
            yield match.group("it") or ""
        elif "first" in groups:
            yield arguments(text, match.end())[0]
        elif "second" in groups:
            yield "".join(arguments(text, match.end())[1:2])
        else:
            yield text
            return


@dataclass(eq=False)
class _Pattern:
    """It is compiled when a text first gets through the sieve to it."""

    signal: str
    heard_in: tuple[Dialect, ...]
    source: str

    @cached_property
    def test(self) -> Tester:
        return tester(f"(?m){self.source}")

    @cached_property
    def in_files(self) -> Any:
        return re2.compile(f"(?m){_GROUP.sub('(?:', self.source)}".encode())

    @cached_property
    def with_groups(self) -> Any:
        return re2.compile(f"(?m){self.source}")


@cache
def _patterns() -> list[_Pattern]:
    return [
        _Pattern(name, _HEARD_IN[kind], source)
        for name, signal in signals().items()
        for kind, sources in signal.patterns.items()
        for source in sources
    ]


class _Engine:
    """Some of the patterns, behind a sieve of their fixed words."""

    def __init__(self, among: tuple[str, ...] | None, dialect: Dialect | None = None) -> None:
        chosen = (one for one in _patterns() if among is None or one.signal in among)
        self._patterns = [one for one in chosen if dialect is None or dialect in one.heard_in]
        self._sieve = Sieve(one.source for one in self._patterns)

    def passing(self, text: str) -> Iterator[_Pattern]:
        return map(self._patterns.__getitem__, self._sieve.passing(text))


_engine = cache(_Engine)


@lru_cache(maxsize=4096)
def _passing(text: str) -> list[_Pattern]:
    """A sentence is sieved to see if it is worth keeping, and then again to be read."""
    return list(_engine(None).passing(text))


@lru_cache(maxsize=4096)
def _matching(text: str, dialect: Dialect) -> list[_Pattern]:
    data = text.encode()
    passing = _engine(None, dialect).passing(text) if dialect == "script" else _passing(text)
    return [pattern for pattern in passing if dialect in pattern.heard_in and pattern.test(data)]
