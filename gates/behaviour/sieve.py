"""Which of many patterns could match a text, from one pass that looks for all their fixed words.

One automaton for the patterns themselves is far slower, since their gaps multiply its states. RE2's own
prefilter is slower too: it builds its automaton as it reads.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import chain
from operator import or_

from ahocorasick_rs import AhoCorasick, Implementation

from skillsift.gates.behaviour.fixedwords import Choice, ways_to_match

_Way = tuple[int, int]
"""A way to match: the choices that it needs, and its pattern."""

_LONG = 3000
"""A text of this many characters is taken to hold every pair of letters."""
_STRETCH = 100_000
"""Characters searched at once, which bounds the list of hits."""


class Sieve:
    """Sets of choices are the bits of an integer, since a common word meets a hundred of them."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._always: set[int] = set()
        bits: dict[Choice, int] = {}
        opened_by: dict[Choice, list[_Way]] = defaultdict(list)
        for index, pattern in enumerate(patterns):
            for choices in ways_to_match(pattern):
                needed = sum({bits.setdefault(choice, 1 << len(bits)) for choice in choices})
                if choices:
                    opened_by[choices[0]].append((needed, index))
                else:
                    self._always.add(index)
        self._meets: dict[str, int] = defaultdict(int)
        """For each word, the choices that it meets."""
        self._opens: dict[str, list[_Way]] = defaultdict(list)
        """For each word, the ways to match whose rarest choice it meets."""
        for choice, bit in bits.items():
            ways = opened_by[choice]
            for word in choice:
                self._meets[word] |= bit
                self._opens[word] += ways
        # The automaton reports every occurrence, which is too many for a word such as "/" or "at".
        self._letters = [word for word in self._meets if len(word) == 1]
        self._ascii_letters = list(filter(str.isascii, self._letters))
        self._pairs = {word for word in self._meets if len(word) == 2 and word.isascii()}
        self._find_pairs = _finder(self._pairs)
        self._find_words = _finder(self._meets.keys() - self._pairs - set(self._letters))
        self._longest = max(map(len, self._meets), default=0)

    def passing(self, text: str) -> set[int]:
        """The positions of the patterns that may match. No other does."""
        words = set(filter(text.__contains__, self._ascii_letters if text.isascii() else self._letters))
        words.update(self._find_pairs(text, True) if len(text) < _LONG else self._pairs)
        for start in range(0, len(text), _STRETCH):
            words.update(self._find_words(text[start : start + _STRETCH + self._longest], True))
        met = reduce(or_, map(self._meets.__getitem__, words), 0)
        ways = chain.from_iterable(map(self._opens.__getitem__, words))
        return self._always.union([index for needed, index in ways if needed & met == needed])


def _finder(words: Iterable[str]) -> Callable[[str, bool], list[str]]:
    """Its second argument asks for overlapping occurrences too."""
    automaton = AhoCorasick(words, store_patterns=True, implementation=Implementation.ContiguousNFA)
    return automaton.find_matches_as_strings
