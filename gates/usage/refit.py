"""Refitting the ranking weights to recorded outcomes, and testing them on outcomes held aside."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, product
from statistics import covariance
from typing import NamedTuple

from skillsift.gates.usage.ranking import Factors

ENOUGH_OUTCOMES = 50
_HELD_ASIDE = 0.3
_STEPS = 20
_MARGIN = 0.02
"""A smaller gain than this is as likely to be luck."""


class Example(NamedTuple):
    factors: Factors
    """As they stood before the run, so that no outcome predicts itself."""
    success: bool


@dataclass(frozen=True)
class Refit:
    outcomes: int
    weights: Factors
    """Those in force afterwards."""
    kept: bool = False
    before: float | None = None
    after: float | None = None
    """How well the old and the new weights order the outcomes held aside. None: too few to tell."""


def refit(examples: Sequence[Example], current: Factors) -> Refit:
    """`examples` are oldest first, and the newest are held aside."""
    cut = round(len(examples) * (1 - _HELD_ASIDE))
    fitting, held = examples[:cut], examples[cut:]
    if len(examples) < ENOUGH_OUTCOMES or not all(
        len({e.success for e in part}) == 2 for part in (fitting, held)
    ):
        return Refit(len(examples), current)
    proposed = _best_weights(fitting)
    before, after = concordance(held, current), concordance(held, proposed)
    kept = after >= before + _MARGIN
    return Refit(len(examples), proposed if kept else current, kept, before, after)


def concordance(examples: Sequence[Example], weights: Factors) -> float:
    """The chance that a success scores above a failure, with ties counting half (ROC AUC)."""
    scored = sorted((round(sum(each.factors.times(weights)), 9), each.success) for each in examples)
    failures, wins = 0, 0.0
    for _, tied in groupby(scored, key=lambda each: each[0]):
        results = [success for _, success in tied]
        wins += sum(results) * (failures + results.count(False) / 2)
        failures += results.count(False)
    return wins / (failures * (len(scored) - failures))


def _best_weights(examples: Sequence[Example]) -> Factors:
    """On a grid where no factor drops out, the weights whose score correlates best with success."""
    columns = list(zip(*(each.factors for each in examples), strict=True))
    results = [float(each.success) for each in examples]
    with_success = Factors(*(covariance(column, results) for column in columns))
    among = [Factors(*(covariance(one, other) for other in columns)) for one in columns]

    def correlation(weights: Factors) -> float:
        variance = sum(weight * sum(row.times(weights)) for weight, row in zip(weights, among, strict=True))
        return sum(with_success.times(weights)) / variance**0.5 if variance > 1e-12 else 0

    steps = product(range(1, _STEPS), repeat=3)
    grid = (Factors(a, b, c, _STEPS - a - b - c) for a, b, c in steps)
    return max((weights.scaled() for weights in grid if weights.context > 0), key=correlation)
