"""Which of many patterns could match a text, from one pass that looks for all their fixed words.

One automaton for the patterns themselves is far slower, since their gaps multiply its states. RE2's own
prefilter is slower too: it builds its automaton as it reads.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain

from ahocorasick_rs import AhoCorasick, Implementation

from skillsift.gates.behaviour.fixedwords import Choice, ways_to_match

_LONG = 3000
"""A text of this many characters is taken to hold every pair of letters."""
_STRETCH = 100_000
"""Characters searched at once, which bounds the list of hits."""


class Sieve:
    def __init__(self, patterns: Iterable[str]) -> None:
        self._always: set[int] = set()
        self._numbers: dict[Choice, int] = {}
        self._meets: dict[str, list[int]] = defaultdict(list)
        """For each word, the numbers of the choices that it meets."""
        self._opens: list[list[tuple[frozenset[int], int]]] = []
        """For each choice, the ways to match whose rarest it is: all their choices, and their pattern."""
        for index, pattern in enumerate(patterns):
            for choices in ways_to_match(pattern):
                self._add(index, choices)
        # The automaton reports every occurrence, which is too many for a word such as "/" or "at".
        self._letters = [word for word in self._meets if len(word) == 1]
        self._pairs = {word for word in self._meets if len(word) == 2 and word.isascii()}
        self._find_pairs = _finder(self._pairs)
        self._find_words = _finder(self._meets.keys() - self._pairs - set(self._letters))
        self._longest = max(map(len, self._meets), default=0)

    def passing(self, text: str) -> set[int]:
        """The positions of the patterns that may match. No other does."""
        words = set(filter(text.__contains__, self._letters))
        words.update(self._find_pairs(text, True) if len(text) < _LONG else self._pairs)
        for start in range(0, len(text), _STRETCH):
            words.update(self._find_words(text[start : start + _STRETCH + self._longest], True))
        met = set().union(*map(self._meets.__getitem__, words))
        ways = chain.from_iterable(map(self._opens.__getitem__, met))
        return self._always.union([index for needed, index in ways if needed <= met])

    def _add(self, index: int, choices: list[Choice]) -> None:
        for choice in choices:
            if choice not in self._numbers:
                self._numbers[choice] = number = len(self._opens)
                self._opens.append([])
                for word in choice:
                    self._meets[word].append(number)
        if numbers := [self._numbers[choice] for choice in choices]:
            self._opens[numbers[0]].append((frozenset(numbers), index))
        else:
            self._always.add(index)


def _finder(words: Iterable[str]) -> Callable[[str, bool], list[str]]:
    """Its second argument asks for overlapping occurrences too."""
    automaton = AhoCorasick(words, store_patterns=True, implementation=Implementation.ContiguousNFA)
    return automaton.find_matches_as_strings
