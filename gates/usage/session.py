"""Ranking by session: recency, frequency, manifest position and the core boost."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from math import log2
from typing import NamedTuple

HALF_LIFE_SECONDS = 15 * 60
CORE_BOOST = 0.1
_TOP = 5


class SessionWeights(NamedTuple):
    recency: float = 0.4
    frequency: float = 0.3
    position: float = 0.2


@dataclass(frozen=True)
class Item:
    """A skill or a module."""

    name: str
    position: float
    core: bool
    uses: Sequence[float]
    """When it was used, in seconds."""
    key: str | None = None
    module: str | None = None


@dataclass(frozen=True)
class Placed:
    item: Item
    score: float
    recency: float
    frequency: float
    boost: float
    pinned: bool


@dataclass(frozen=True)
class Statistics:
    items: int
    """Skills that were used."""
    uses: int
    duration_seconds: float
    top: Sequence[tuple[str, int]]


@dataclass(frozen=True)
class Listing:
    session: str | None
    weights: SessionWeights
    skills: Sequence[Placed]
    modules: Sequence[Placed]
    statistics: Statistics


def recency(uses: Sequence[float], now: float) -> float:
    return float(0.5 ** (max(now - max(uses), 0) / HALF_LIFE_SECONDS)) if uses else 0


def frequency(count: int) -> float:
    return min(0.3 + 0.7 * log2(count) / log2(100), 1) if count else 0


def position(index: int, count: int) -> float:
    return 1 - index / (count - 1) if count > 1 else 1


def order(
    items: Iterable[Item], weights: SessionWeights, now: float, pins: Collection[str] = ()
) -> list[Placed]:
    """Pinned items come first, and keep their scores."""
    placed = []
    for item in items:
        recent, frequent = recency(item.uses, now), frequency(len(item.uses))
        boost = CORE_BOOST if item.core and not item.uses else 0
        score = weights.recency * recent + weights.frequency * frequent + weights.position * item.position
        placed.append(Placed(item, score + boost, recent, frequent, boost, item.name in pins))
    return sorted(placed, key=lambda each: (not each.pinned, -round(each.score, 9), each.item.name))


def modules_of(skills: Iterable[Item]) -> list[Item]:
    """Modules have no manifest above them, so their position is by name."""
    members: dict[str, list[Item]] = defaultdict(list)
    for skill in skills:
        members[skill.module or ""].append(skill)
    return [
        Item(
            name,
            position(index, len(members)),
            core=any(skill.core for skill in members[name]),
            uses=[moment for skill in members[name] for moment in skill.uses],
        )
        for index, name in enumerate(sorted(members))
    ]


def statistics_of(skills: Iterable[Item], now: float) -> Statistics:
    used = sorted((each for each in skills if each.uses), key=lambda each: (-len(each.uses), each.name))
    return Statistics(
        items=len(used),
        uses=sum(len(each.uses) for each in used),
        duration_seconds=max(now - min((min(each.uses) for each in used), default=now), 0),
        top=[(each.name, len(each.uses)) for each in used[:_TOP]],
    )
