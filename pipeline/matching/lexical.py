"""BM25 over a skill's fields, where any wording of a wanted word counts for it."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from skillsift.gates.fit.wants import Want
from skillsift.pipeline.matching.index import Index, Pool

Scores = NDArray[np.float64]
Strength = Callable[[str], Scores]

_FIELD_WEIGHTS = np.array([3.0, 1.5, 0.6, 0.25])
_LENGTH_EFFECT = np.array([0.3, 0.5, 0.5, 0.7])
_USUAL_LENGTHS = np.array([5.0, 55.0, 130.0, 1200.0])
_SATURATION = 1.6
_IMAGINED_SKILLS = 60
"""A dozen search hits all share the need's key word. These stand in for the skills that don't."""


def strengths(pool: Pool, index: Index) -> Strength:
    """For a key, from 0 to 1: how much each skill is about it."""
    scale = _FIELD_WEIGHTS / (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * pool.lengths / _USUAL_LENGTHS)

    @cache
    def strength(key: str) -> Scores:
        frequency: Scores = (index.counts(key, pool) * scale).sum(axis=1)
        return frequency / (frequency + _SATURATION)

    return strength


def bm25(wants: Sequence[Want], pool: Pool, strength: Strength) -> Scores:
    """From 0 to 1: the share of the need, by rarity, that each skill speaks of."""
    total, most = np.zeros(len(pool.digests)), 0.0
    for want in wants:
        met = np.max(
            [worth * np.mean([strength(key) for key in keys], axis=0) for keys, worth in want.wordings],
            axis=0,
        )
        usual_share = 0.05 / want.weight
        share = (met.sum() + _IMAGINED_SKILLS * usual_share) / (len(met) + _IMAGINED_SKILLS)
        rarity = -np.log(share) * want.weight**0.5
        total += rarity * met
        most += rarity
    return total / (most or 1)
