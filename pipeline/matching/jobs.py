"""Common jobs by their usual names, to be found from the words of someone who doesn't know the name."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from skillsift.pipeline.matching.encoder import Vectors, unit
from skillsift.pipeline.matching.vectors import VectorCache
from skillsift.queries.tokens import rows_of

DATA = Path(__file__).with_name("data")
SHIPPED = DATA / "jobs.npz"
"""The default encoder's centres, which would add half a minute to a first run."""

_NEAREST = 3
_TEMPERATURE = 0.03
_SAME_ENCODER = 0.97
"""Quantised and full-size copies of one model agree at least this well, and different models don't."""


class Job(NamedTuple):
    name: str
    wordings: Sequence[str]


@cache
def all_jobs() -> list[Job]:
    return [Job(name, wordings) for name, *wordings in rows_of("jobs", DATA)]


def wordings_digest() -> str:
    return hashlib.sha256(repr([job.wordings for job in all_jobs()]).encode()).hexdigest()


def centres_of(jobs: Sequence[Job], vectors: VectorCache) -> Vectors:
    """What a job's wordings have in common, which leaves their incidental details behind."""
    rows = vectors.wholes([text for job in jobs for text in job.wordings])
    return unit(rows.reshape(len(jobs), -1, rows.shape[1]).mean(axis=1))


def load_centres(vectors: VectorCache) -> Vectors:
    with np.load(SHIPPED) as file:
        shipped = unit(file["centres"].astype(np.float32))
    (own,) = centres_of(all_jobs()[:1], vectors)
    is_default = own.shape == shipped[0].shape and own @ shipped[0] > _SAME_ENCODER
    return shipped if is_default else centres_of(all_jobs(), vectors)


def likeliest(nearness: Vectors) -> dict[str, float]:
    """The nearest jobs' names. They share the nearness of the best, so a far guess counts for little."""
    best = np.argsort(-nearness)[:_NEAREST]
    odds = np.exp((nearness[best] - nearness[best[0]]) / _TEMPERATURE)
    shares = max(nearness[best[0]], 0) * odds / odds.sum()
    return {all_jobs()[at].name: float(share) for at, share in zip(best, shares, strict=True)}
