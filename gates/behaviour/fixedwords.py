"""The fixed words that an RE2 pattern can't match without.

The text is taken to start and end with a line break.
Whatever is in doubt yields fewer words, which costs time and never a match.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from skillsift.gates.behaviour.commonness import share_of_any

Choice = frozenset[str]
"""Words, one of which stands in the text."""


class _Gapped(NamedTuple):
    """A part that matches too many strings to list: how they start, what they hold, and how they end."""

    heads: Choice
    inner: list[Choice]
    tails: Choice


_Part = Choice | _Gapped
"""A choice here is all the strings that the part matches."""

_MAX_SPELLINGS = 40
_EMPTY = frozenset([""])
_ANYTHING = _Gapped(_EMPTY, [], _EMPTY)
_START, _END = _Gapped(_EMPTY, [], frozenset("\n")), _Gapped(frozenset("\n"), [], _EMPTY)
_KNOWN: dict[str, _Part] = {"^": _START, r"\A": _START, "$": _END, r"\z": _END, r"\b": _EMPTY, r"\B": _EMPTY}
_KNOWN[r"\d"] = frozenset("0123456789")
_TOKEN = re.compile(
    r"(?P<words>(?:[^\\()\[|?*+{.^$](?![?*+{]))+|[^\\()\[|?*+{.^$])"
    r"|\(\?:(?P<listed>[^\\()\[?*+{.^$]*+)\)"
    r"|(?P<open>\((?:\?:|\?P<\w+>|(?!\?)))|(?P<close>\))|(?P<bar>\|)"
    r"|(?P<repeat>[?*+]|\{\d+(?:,\d*)?\})\??"
    r"|(?P<known>[$^]|\\[bBAzd])"
    r"|\\(?P<escaped>\W)"
    r"|\[(?P<letters>[^\[\]\\^-]{1,4})\]"
    r"|(?P<many>\.|\\[wWsSDnrt]|\\[xpP]\{\w+\}|\[\^?+\]?+(?:\\.|\[(?!:)|[^\[\]\\])*+\])"
    r"|(?P<unknown>[\s\S])"
)


@cache
def ways_to_match(pattern: str) -> list[list[Choice]]:
    """For each of the pattern's alternatives, the choices that a text must meet, rarest first."""
    tokens = list(_TOKEN.finditer(pattern))
    if any(token.lastgroup == "unknown" for token in tokens):  # such as the flag (?i)
        return [[]]
    return [sorted(dict.fromkeys(_choices(part)), key=share_of_any) for part in _alternatives(iter(tokens))]


def _alternatives(tokens: Iterator[re.Match[str]]) -> list[_Part]:
    """Reads up to the bracket that closes this group."""
    done: list[_Part] = []
    parts: list[_Part] = []
    for token in tokens:
        match kind := token.lastgroup:
            case "words" | "escaped":
                parts.append(frozenset([token[kind]]))
            case "listed":  # a group of plain words, which is most groups
                parts.append(frozenset(token[kind].split("|")))
            case "letters":
                parts.append(frozenset(token[kind]))
            case "known":
                parts.append(_KNOWN[token[kind]])
            case "many":
                parts.append(_ANYTHING)
            case "repeat":
                parts.append(_repeated(parts.pop(), token[kind]))
            case "open":
                parts.append(_either(_alternatives(tokens)))
            case "bar":
                done.append(_joined(parts))
                parts = []
            case "close":
                break
    return [*done, _joined(parts)]


def _repeated(part: _Part, times: str) -> _Part:
    if times == "?" and isinstance(part, frozenset):
        return part | _EMPTY
    return _ANYTHING if times.startswith(("?", "*", "{0")) else _gapped(part)


def _either(parts: list[_Part]) -> _Part:
    if len(parts) == 1:
        return parts[0]
    spelled = [part for part in parts if isinstance(part, frozenset)]
    if len(spelled) == len(parts):
        return frozenset().union(*spelled)
    heads, _, tails = zip(*map(_gapped, parts), strict=True)
    rarest = [min(_choices(part), key=share_of_any, default=_EMPTY) for part in parts]
    return _Gapped(_any_of(heads), [_any_of(rarest)], _any_of(tails))


def _any_of(choices: Iterable[Choice]) -> Choice:
    words = frozenset[str]().union(*choices)
    return _EMPTY if "" in words else words


def _joined(parts: list[_Part]) -> _Part:
    """Neighbours are spelled out together for as long as that gives few strings: long words are rare."""
    if len(parts) == 1:
        return parts[0]
    run, ended = _EMPTY, []
    for part in parts:
        heads = part if isinstance(part, frozenset) else part.heads
        if run is _EMPTY:
            run = heads
        elif len(run) * len(heads) > max(_MAX_SPELLINGS, len(run), len(heads)):
            ended.append(run)
            run = heads
        elif heads is not _EMPTY:
            run = frozenset([left + right for left in run for right in heads])
        if isinstance(part, _Gapped):
            ended += [run, *part.inner]
            run = part.tails
    return _Gapped(ended[0], ended[1:], run) if ended else run


def _gapped(part: _Part) -> _Gapped:
    return part if isinstance(part, _Gapped) else _Gapped(part, [], part)


def _choices(part: _Part) -> list[Choice]:
    found = (part.heads, *part.inner, part.tails) if isinstance(part, _Gapped) else (part,)
    return [choice for choice in found if "" not in choice]
