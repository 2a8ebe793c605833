"""Finding the few pairs that are worth comparing, in time that grows with the number of texts."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from heapq import nlargest, nsmallest

SKETCH_SIZE = 64
MIN_SHARED = 0.15
NEIGHBOURS = 4
CROWD = 12
"""Of the texts that share one run, each meets only this many. Boilerplate would make the work quadratic."""


def sketch_of(runs: Iterable[int]) -> list[int]:
    """The smallest hashes: a sample that any two texts take alike from what they share."""
    return nsmallest(SKETCH_SIZE, runs)


def likely_pairs(sketches: Sequence[Collection[int]]) -> Iterator[tuple[int, int]]:
    """Each text with its closest earlier ones. A rare run counts for more than a common one."""
    holders: dict[int, list[int]] = defaultdict(list)
    for index, sketch in enumerate(sketches):
        closeness: dict[int, float] = defaultdict(float)
        for run in sketch:
            earlier = holders[run]
            for other in earlier[-CROWD:]:
                closeness[other] += 1 / len(earlier)
            earlier.append(index)
        own = set(sketch)
        for other in nlargest(NEIGHBOURS, closeness, key=closeness.__getitem__):
            if len(own.intersection(sketches[other])) >= MIN_SHARED * len(own):
                yield other, index


def pairs_sharing(keys: Iterable[Hashable]) -> Iterator[tuple[int, int]]:
    """Each item with the latest earlier ones that have its key."""
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for index, key in enumerate(keys):
        yield from ((other, index) for other in holders[key][-CROWD:])
        holders[key].append(index)


class Groups:
    """Disjoint sets of the numbers below `size`, each led by its smallest."""

    def __init__(self, size: int) -> None:
        self._leaders = list(range(size))

    def leader(self, member: int) -> int:
        while (above := self._leaders[member]) != member:
            self._leaders[member] = self._leaders[above]
            member = above
        return member

    def are_apart(self, one: int, other: int) -> bool:
        return self.leader(one) != self.leader(other)

    def join(self, one: int, other: int) -> None:
        first, second = sorted((self.leader(one), self.leader(other)))
        self._leaders[second] = first

    def listed(self) -> list[list[int]]:
        members: dict[int, list[int]] = defaultdict(list)
        for member in range(len(self._leaders)):
            members[self.leader(member)].append(member)
        return list(members.values())
