"""Signals: the small facts about a statement that rules combine. Their patterns are in data/signals.toml."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice
from typing import Any

import re2

from skillsift.gates.behaviour.lexing import arguments
from skillsift.gates.behaviour.statement import Dialect

MAX_MATCHES = 12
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
            secret=entry.get("secret", False),
        )
        for name, entry in data.items()
    }


class Survey:
    """The signals of every dialect in a whole file, each confirmed only when it is asked about.

    One pass finds which patterns have their fixed words in the text. Most have not, and are never run.
    """

    def __init__(self, text: str) -> None:
        self._data = text.encode()
        self._candidates: dict[str, list[int]] = {}
        self._known: dict[str, bool] = {}
        engine = _engine()
        for index in engine.filter.Match(self._data, potential=True) or ():
            self._candidates.setdefault(engine.names[None][index], []).append(index)

    def __contains__(self, name: object) -> bool:
        if not isinstance(name, str) or name not in self._candidates:
            return False
        if name not in self._known:
            patterns = (_engine().filter.re(index) for index in self._candidates[name])
            self._known[name] = any(pattern.search(self._data) for pattern in patterns)
        return self._known[name]

    def has_all(self, names: Sequence[str]) -> bool:
        return all(name in self._candidates for name in names) and all(name in self for name in names)

    def has_any(self, names: Iterable[str]) -> bool:
        return any(name in self for name in names)


def signals_in(text: str, dialect: Dialect | None) -> set[str]:
    """The signals in one statement's plain text. With no dialect, those of every dialect."""
    heard = _engine().names[dialect]
    return {heard[index] for index in _matching(text)} - {""}


def matches(name: str, text: str, dialect: Dialect) -> Iterator[Any]:
    engine = _engine()
    for index in sorted(_matching(text)):
        if engine.names[dialect][index] == name:
            yield from islice(engine.filter.re(index).finditer(text), MAX_MATCHES)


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


@lru_cache(maxsize=256)
def _matching(text: str) -> Sequence[int]:
    return _engine().filter.Match(text) or ()


class _Engine:
    """All the patterns behind one set of their fixed words.

    A single automaton for the patterns themselves was a hundred times slower: their gaps multiply its states.
    """

    def __init__(self) -> None:
        self.filter = re2.Filter()
        self.names: dict[Dialect | None, list[str]] = {None: [], "prose": [], "shell": [], "script": []}
        for name, signal in signals().items():
            for kind, patterns in signal.patterns.items():
                for pattern in patterns:
                    self.filter.Add(f"(?m){pattern}")
                    for dialect, heard in self.names.items():
                        heard.append(name if dialect is None or dialect in _HEARD_IN[kind] else "")
        self.filter.Compile()


_engine = cache(_Engine)
