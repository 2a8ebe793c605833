"""Which of many patterns could match a text, from one pass that looks for all their fixed words.

One automaton for the patterns themselves is far slower, since their gaps multiply its states. RE2's own
prefilter is slower too: it builds its automaton as it reads.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import or_

from ahocorasick_rs import AhoCorasick, Implementation

from skillsift.gates.behaviour.fixedwords import Choice, ways_to_match

_STRETCH = 100_000
"""Characters searched at once, which bounds the list of hits."""


class Sieve:
    def __init__(self, patterns: Iterable[str]) -> None:
        self._always: set[int] = set()
        self._meets: dict[str, int] = defaultdict(int)
        """For each word, the choices that it meets, with one bit for each."""
        self._opens: dict[str, list[tuple[int, int]]] = defaultdict(list)
        """For each word, the ways to match that it is the rarest word of: their bits, and their pattern."""
        self._bits: dict[Choice, int] = {}
        for index, pattern in enumerate(patterns):
            for choices in ways_to_match(pattern):
                self._add(index, choices)
        # The automaton would report every space and slash, where one of each is enough.
        self._letters = [word for word in self._meets if len(word) == 1]
        words = self._meets.keys() - self._letters
        self._longest = max(map(len, words), default=0)
        self._search = AhoCorasick(
            words, store_patterns=True, implementation=Implementation.ContiguousNFA
        ).find_matches_as_strings

    def passing(self, text: str) -> set[int]:
        """The positions of the patterns that may match. No other does."""
        words = {letter for letter in self._letters if letter in text}
        for start in range(0, len(text), _STRETCH):
            words.update(self._search(text[start : start + _STRETCH + self._longest], overlapping=True))
        met, opens = reduce(or_, map(self._meets.__getitem__, words), 0), self._opens
        ways = [way for word in words if word in opens for way in opens[word]]
        return self._always.union([index for needed, index in ways if needed & met == needed])

    def _add(self, index: int, choices: list[Choice]) -> None:
        if not choices:
            self._always.add(index)
            return
        for choice in choices:
            if choice not in self._bits:
                bit = self._bits[choice] = 1 << len(self._bits)
                for word in choice:
                    self._meets[word] |= bit
        needed = reduce(or_, map(self._bits.__getitem__, choices))
        for word in choices[0]:
            self._opens[word].append((needed, index))
