"""The fixed words that an RE2 pattern can't match without.

Whatever is in doubt yields fewer words, which costs time and never a match.
"""

import re
from collections.abc import Iterator
from functools import cache

Choice = frozenset[str]
"""Words, one of which stands in the text."""
_Part = Choice | list[Choice]
"""All the strings that a part of a pattern matches or, if those are too many, the choices it implies."""

_TELLING_BYTES = 3
"""A shorter word stands in nearly every text."""
_MAX_SPELLINGS = 12
_EMPTY = frozenset([""])
_TOKEN = re.compile(
    r"(?P<words>(?:[^\\()\[|?*+{.^$](?![?*+{]))+|[^\\()\[|?*+{.^$])"
    r"|\(\?:(?P<listed>[^\\()\[?*+{.^$]*+)\)"
    r"|(?P<open>\((?:\?:|\?P<\w+>|(?!\?)))|(?P<close>\))|(?P<bar>\|)"
    r"|(?P<repeat>[?*+]|\{\d+(?:,\d*)?\})\??"
    r"|(?P<edge>[$^]|\\[bBAz])"
    r"|\\(?P<escaped>\W)"
    r"|\[(?P<letters>[^\[\]\\^-]{1,4})\]"
    r"|(?P<many>\.|\\[wWsSdDnrt]|\\[xpP]\{\w+\}|\[\^?+\]?+(?:\\.|\[(?!:)|[^\[\]\\])*+\])"
    r"|(?P<unknown>[\s\S])"
)


@cache
def ways_to_match(pattern: str) -> list[list[Choice]]:
    """For each of the pattern's alternatives, the choices that a text must meet, most telling first."""
    tokens = list(_TOKEN.finditer(pattern))
    if any(token.lastgroup == "unknown" for token in tokens):  # such as the flag (?i)
        return [[]]
    return [_worth_asking(_choices(part)) for part in _alternatives(iter(tokens))]


def _worth_asking(choices: list[Choice]) -> list[Choice]:
    ranked = sorted(choices, key=_rarity, reverse=True)
    return [choice for choice in ranked if _shortest(choice) >= _TELLING_BYTES] or ranked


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
            case "edge":
                parts.append(_EMPTY)
            case "many":
                parts.append([])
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
    return [] if times.startswith(("?", "*", "{0")) else _choices(part)


def _either(parts: list[_Part]) -> _Part:
    if len(parts) == 1:
        return parts[0]
    spelled = [part for part in parts if isinstance(part, frozenset)]
    if len(spelled) == len(parts):
        return frozenset().union(*spelled)
    implied = [_choices(part) for part in parts]
    return [frozenset().union(*(max(each, key=_rarity) for each in implied))] if all(implied) else []


def _joined(parts: list[_Part]) -> _Part:
    """Neighbours are spelled out together for as long as that gives few strings: long words are rare."""
    if len(parts) == 1:
        return parts[0]
    run, choices, is_whole = _EMPTY, [], True
    for part in parts:
        if isinstance(part, list):
            choices += [run, *part]
            run, is_whole = _EMPTY, False
        elif len(run) * len(part) <= max(_MAX_SPELLINGS, len(run), len(part)):
            run = part if run is _EMPTY else frozenset([left + right for left in run for right in part])
        else:
            choices.append(run)
            run, is_whole = part, False
    return run if is_whole else [choice for choice in (*choices, run) if "" not in choice]


def _choices(part: _Part) -> list[Choice]:
    return part if isinstance(part, list) else [] if "" in part else [part]


@cache
def _shortest(choice: Choice) -> int:
    return min(map(len, map(str.encode, choice)))


def _rarity(choice: Choice) -> tuple[int, int]:
    return _shortest(choice), -len(choice)
