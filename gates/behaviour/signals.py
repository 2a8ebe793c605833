"""Signals: the small facts about a statement that rules combine. Their patterns are in data/signals.toml."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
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


def signals_in(text: str, dialect: Dialect | None) -> set[str]:
    """The signals in plain text, from one pass over it. With no dialect, those of every dialect."""
    everything, names = _pattern_set()
    heard = names[dialect]
    return {heard[index] for index in everything.Match(text) or ()} - {""}


def matches(name: str, text: str, dialect: Dialect) -> Iterator[Any]:
    for pattern in _patterns(name, dialect):
        for count, match in enumerate(pattern.finditer(text)):
            if count == MAX_MATCHES:
                break
            yield match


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


@cache
def _options() -> Any:
    options = re2.Options()
    options.max_mem = 48 << 20
    options.log_errors = False
    return options


@cache
def _patterns(name: str, dialect: Dialect) -> list[Any]:
    chosen = (patterns for kind, patterns in signals()[name].patterns.items() if dialect in _HEARD_IN[kind])
    return [re2.compile(f"(?m){pattern}", _options()) for patterns in chosen for pattern in patterns]


@cache
def _pattern_set() -> tuple[Any, dict[Dialect | None, list[str]]]:
    everything = re2.Set.SearchSet(_options())
    names: dict[Dialect | None, list[str]] = {None: [], "prose": [], "shell": [], "script": []}
    for name, signal in signals().items():
        for kind, patterns in signal.patterns.items():
            joined = "|".join(patterns)
            for group in ("it", "first", "second"):
                joined = joined.replace(f"(?P<{group}>", "(?:")
            everything.Add(f"(?m){joined}")
            for dialect, heard in names.items():
                heard.append(name if dialect is None or dialect in _HEARD_IN[kind] else "")
    everything.Compile()
    return everything, names
