"""Which of many patterns could match a text, from one pass that looks for all their fixed words.

One automaton for the patterns themselves is far slower, since their gaps multiply its states. RE2's own
prefilter is slower too: it builds its automaton as it reads.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import or_

from ahocorasick_rs import AhoCorasick, Implementation

from skillsift.gates.behaviour.commonness import share_of_any
from skillsift.gates.behaviour.fixedwords import Choice, ways_to_match

_ASKED = 3
"""How many of its choices are asked of a way to match."""
_TOO_COMMON = 0.1
"""Such words rule out little, and the automaton reports every one of them."""
_STRETCH = 100_000
"""Characters searched at once, which bounds the list of hits."""


class Sieve:
    """All ways to match are tested at once, as the bits of an integer.

    It has a column for each way, and a row for each choice: a way passes if all its column is set.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        ways: list[list[Choice]] = []
        self._owners: list[tuple[int, int]] = []
        """For each column, its pattern, and the columns of all the patterns before that one."""
        for index, pattern in enumerate(patterns):
            self._owners += [(index, (1 << len(ways)) - 1)] * len(ways_to_match(pattern))
            ways += ways_to_match(pattern)
        self._width = len(ways)
        asked_at: dict[Choice, int] = defaultdict(int)
        for column, choices in enumerate(ways):
            for row, choice in enumerate(choices[:_ASKED]):
                if share_of_any(choice) < _TOO_COMMON:
                    asked_at[choice] |= 1 << row * self._width + column
        self._unasked = (1 << _ASKED * self._width) - 1 - sum(asked_at.values())
        self._meets: dict[str, int] = {}
        """For each word, the bits of the choices that it meets."""
        for choice, bits in asked_at.items():
            for word in choice:
                self._meets[word] = self._meets[word] | bits if word in self._meets else bits
        automaton = AhoCorasick(self._meets, store_patterns=True, implementation=Implementation.ContiguousNFA)
        self._find = automaton.find_matches_as_strings
        self._longest = max(map(len, self._meets), default=0)

    def passing(self, text: str) -> list[int]:
        """The positions of the patterns that may match, in order. No other does."""
        words, text = set[str](), f"\n{text}\n"
        for start in range(0, len(text), _STRETCH):
            words.update(self._find(text[start : start + _STRETCH + self._longest], overlapping=True))
        met = reduce(or_, map(self._meets.__getitem__, words), self._unasked)
        for _ in range(_ASKED - 1):
            met &= met >> self._width  # folds the rows onto the first
        found = []
        while met:
            index, before = self._owners[met.bit_length() - 1]
            found.append(index)
            met &= before
        return found[::-1]
