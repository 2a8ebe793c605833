"""A rough guess at how often a word stands in prose or code, from its characters alone.

The sieve uses it to choose what to look for. A wrong guess costs time and never a match.
"""

from functools import cache

_BITS = {
    1: b" \n",
    2: b"etaoinsr",
    3: b"lcdhumpfg" + bytes(range(128, 256)),
    4: b"bwyvkx",
    5: b"./-,:_()\"'`=",
}
_BITS_OF_OTHERS = 8
_BITS_BY_BYTE = bytes(
    next((bits for bits, listed in _BITS.items() if byte in listed), _BITS_OF_OTHERS) for byte in range(256)
)
_MOST_BITS = 18
"""Beyond a few letters, a longer word is hardly rarer."""
_SHARES = [2.0**-bits for bits in range(_MOST_BITS + 1)]


@cache
def share(word: str) -> float:
    """The part of a text's positions where the word starts."""
    return _SHARES[min(sum(word.encode().translate(_BITS_BY_BYTE)), _MOST_BITS)]


@cache
def share_of_any(words: frozenset[str]) -> float:
    return sum(map(share, words))
