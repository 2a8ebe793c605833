"""Signals: the small facts about a statement that rules combine. Their patterns are in data/signals.toml."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, islice, pairwise
from typing import Any, cast

import re2

from skillsift.gates.behaviour.lexing import arguments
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

    def __init__(self, text: str) -> None:
        self._data = text.encode()
        self._untried: dict[str, list[str]] = {}
        engine = _engine(scripts_only=False)
        for index in engine.sieve.passing(text):
            self._untried.setdefault(engine.names[None][index], []).append(engine.patterns[index])
        self._possible = set(self._untried)

    def __contains__(self, name: str) -> bool:
        if (patterns := self._untried.pop(name, None)) and not any(
            _test(one)(self._data) for one in patterns
        ):
            self._possible.remove(name)
        return name in self._possible

    def has_all(self, names: Sequence[str]) -> bool:
        return self._possible.issuperset(names) and all(map(self.__contains__, names))

    def lines(self, names: Iterable[str]) -> list[int]:
        """The lines, counted from 1, where any of these signals stands."""
        return _lines_matching((_any_of((name,)) for name in names if name in self._possible), self._data)


def lines_with(names: tuple[str, ...], text: str) -> list[int]:
    """As `Survey.lines`, in one pass."""
    return _lines_matching([_any_of(names)], text.encode())


@cache
def _any_of(names: tuple[str, ...]) -> Any:
    patterns = (one for name in names for listed in signals()[name].patterns.values() for one in listed)
    return re2.compile(f"(?m){_GROUP.sub('(?:', '|'.join(patterns))}".encode())


def _lines_matching(patterns: Iterable[Any], data: bytes) -> list[int]:
    ends = sorted({match.end() - 1 for pattern in patterns for match in pattern.finditer(data)})
    breaks = (data.count(b"\n", start, end) for start, end in pairwise([0, *ends]))
    return sorted({1 + count for count in accumulate(breaks)})


def signals_in(text: str, dialect: Dialect | None) -> set[str]:
    """The signals in one statement's plain text. With no dialect, those of every dialect."""
    engine = _engine(scripts_only=dialect == "script")
    return {engine.names[dialect][index] for index in engine.matching(text)} - {""}


def matches(name: str, text: str, dialect: Dialect) -> Iterator[Any]:
    engine = _engine(scripts_only=dialect == "script")
    for index in sorted(engine.matching(text)):
        if engine.names[dialect][index] == name:
            yield from islice(_with_groups(engine.patterns[index]).finditer(text), MAX_MATCHES)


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


class _Engine:
    """Patterns behind a sieve of their fixed words. Each is compiled when a text first gets through to it."""

    def __init__(self, *, scripts_only: bool) -> None:
        self.patterns: list[str] = []
        self.names: dict[Dialect | None, list[str]] = {None: [], "prose": [], "shell": [], "script": []}
        for name, signal in signals().items():
            for kind, patterns in signal.patterns.items():
                for pattern in patterns if "script" in _HEARD_IN[kind] or not scripts_only else ():
                    self.patterns.append(pattern)
                    for dialect, heard in self.names.items():
                        heard.append(name if dialect is None or dialect in _HEARD_IN[kind] else "")
        self.sieve = Sieve(self.patterns)
        self.matching = lru_cache(maxsize=2048)(self._matching)

    def _matching(self, text: str) -> list[int]:
        data, patterns = text.encode(), self.patterns
        return [index for index in self.sieve.passing(text) if _test(patterns[index])(data)]


_engine = cache(_Engine)


@cache
def _test(pattern: str) -> Callable[[bytes], object]:
    """A set of one says whether the pattern matches without working out where, which is most of the cost."""
    alone = re2.Set.SearchSet()
    alone.Add(f"(?m){pattern}")
    alone.Compile()
    return cast(Callable[[bytes], object], alone.Match)


@cache
def _with_groups(pattern: str) -> Any:
    return re2.compile(f"(?m){pattern}")
