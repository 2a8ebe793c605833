"""How near a skill's text is to a need, by one encoder."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from skillsift.gates.fit.candidate import Candidate
from skillsift.gates.fit.signals import Signals
from skillsift.gates.fit.weighing import scale_for, weighed
from skillsift.pipeline.matching.encoder import Reading, Vectors, unit
from skillsift.pipeline.matching.jobs import likeliest, load_centres
from skillsift.pipeline.matching.vectors import VectorCache
from skillsift.queries.weights import request_in

Shortlist = Sequence[tuple[Candidate, Signals]]

_FINALISTS = 8
"""Only their bodies are embedded, which is half of what a need costs."""
_MANY_JOBS = 20
_FADING_WORDS = 30
"""A description says what matters first: a word this far in counts about a third as much."""


class Meaning:
    def __init__(self, vectors: VectorCache) -> None:
        self.vectors = vectors
        self.need = lru_cache(maxsize=16)(self._need)

    def _need(self, text: str) -> Reading:
        """A long description's request counts as much as the whole of it."""
        readings = self.vectors.unstored(list(dict.fromkeys([text, request_in(text)])))
        return Reading(unit(np.sum([reading.whole for reading in readings], axis=0)), readings[-1].words)

    def nearness(self, rows: Vectors, need: str) -> Vectors:
        return _cosines(rows, self.need(need).whole[None])[:, 0]

    def jobs(self, need: str) -> dict[str, float]:
        """The usual names of the jobs that the need may be describing, each with how likely that is."""
        return likeliest(self.nearness(self._job_centres, need))

    @cached_property
    def _job_centres(self) -> Vectors:
        return load_centres(self.vectors)

    def add_signals(self, need: str, shortlist: Shortlist) -> None:
        asked, job = self.need(need), self._job_vector(need)
        summaries = self.vectors.readings([candidate.claim.summary for candidate, _ in shortlist])
        for (_, signals), summary in zip(shortlist, summaries, strict=True):
            signals |= _summary_signals(asked, summary)
            signals |= {"job_summary": float(job @ summary.whole), "generic": self._genericness(summary)}
        claimed = {candidate.digest: s.words for (candidate, _), s in zip(shortlist, summaries, strict=True)}
        finalists = finalists_of(shortlist, _FINALISTS)
        extracts = self.vectors.unstored([candidate.extract for candidate in finalists])
        marks = [
            _extract_signals(asked, extract, claimed[candidate.digest])
            for candidate, extract in zip(finalists, extracts, strict=True)
        ]
        hand_out(shortlist, finalists, marks)

    def _job_vector(self, need: str) -> Vectors:
        jobs = self.jobs(need)
        named = zip(jobs.values(), self.vectors.unstored(list(jobs)), strict=True)
        blend: Vectors = np.sum([share * name.whole for share, name in named], axis=0)
        return blend

    def _genericness(self, summary: Reading) -> float:
        """Some descriptions lie near a great many needs, so their nearness to this one says less."""
        return float(np.sort(_cosines(self._job_centres, summary.whole[None])[:, 0])[-_MANY_JOBS:].mean())


def finalists_of(shortlist: Shortlist, count: int) -> list[Candidate]:
    """The few that are worth a costly look, going by the signals measured so far."""
    known = {name: weight for name, weight in scale_for("default").order.items() if name in shortlist[0][1]}
    return [
        candidate for candidate, _ in sorted(shortlist, key=lambda pair: -weighed(pair[1], known))[:count]
    ]


def hand_out(shortlist: Shortlist, finalists: Sequence[Candidate], marks: Sequence[Signals]) -> None:
    """Each finalist gets its own marks, and the rest get the lowest that any finalist had."""
    own = {candidate.digest: mark for candidate, mark in zip(finalists, marks, strict=True)}
    lowest = {name: min(mark[name] for mark in marks) for name in marks[0]}
    for candidate, signals in shortlist:
        signals.update(own.get(candidate.digest, lowest))


def _summary_signals(need: Reading, summary: Reading) -> Signals:
    """One vector blurs a text, so each word also looks for its nearest word on the other side."""
    pairs = _cosines(need.words, summary.words)
    fading = np.exp(-np.arange(len(summary.words)) / _FADING_WORDS)
    return {
        "summary": float(need.whole @ summary.whole),
        "need_echoed": float(pairs.max(axis=1).mean()),
        "summary_echoed": float(np.average(pairs.max(axis=0), weights=fading)),
        # Among more words, one is near by chance.
        "summary_length": math.log(len(summary.words) + 5) / 5,
    }


def _extract_signals(need: Reading, extract: Reading, claimed: Vectors) -> Signals:
    echoes = _cosines(need.words, np.concatenate([claimed, extract.words])).max(axis=1)
    return {"extract": float(need.whole @ extract.whole), "need_shown": float(echoes.mean())}


def _cosines(rows: Vectors, columns: Vectors) -> Vectors:
    # einsum stays on one thread, where a matrix product would set every core spinning.
    cosines: Vectors = np.einsum("ik,jk->ij", rows, columns)
    return cosines
