"""How near a skill's text is to a need, by one encoder."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from skillsift.gates.fit.candidate import Candidate
from skillsift.gates.fit.keys import concept_key
from skillsift.gates.fit.outline import plain
from skillsift.gates.fit.signals import Signals
from skillsift.gates.fit.weighing import scale_for, weighed
from skillsift.pipeline.matching.encoder import Vectors
from skillsift.pipeline.matching.vectors import VectorCache
from skillsift.queries.glossary import concept
from skillsift.queries.tokens import rows_of
from skillsift.queries.weights import request_in

Shortlist = Sequence[tuple[Candidate, Signals]]

_FINALISTS = 12
"""Only their bodies are embedded, which is most of what a new need costs."""
_PASSAGES = 2
_SENTENCES = 5
_MAX_PASSAGE = 300
_SITUATIONS = 2
_CHANCE_NEARNESS = 0.2


class Meaning:
    def __init__(self, vectors: VectorCache) -> None:
        self.vectors = vectors
        self.need = lru_cache(maxsize=16)(self._need)

    def _need(self, text: str) -> Vectors:
        """A long description's request counts as much as the whole of it."""
        total = self.vectors.unstored(list(dict.fromkeys([text, request_in(text)]))).sum(axis=0)
        vector: Vectors = total / np.linalg.norm(total)
        return vector

    def nearness(self, rows: Vectors, need: str) -> Vectors:
        # einsum stays on one thread, where a matrix product would set every core spinning.
        cosines: Vectors = np.einsum("ij,j->i", rows, self.need(need))
        return cosines

    def implied(self, need: str) -> dict[str, float]:
        """The index keys of concepts that the need describes without naming, each with how surely."""
        keys, rows = self._situations
        sureness = self.nearness(rows, need) - _CHANCE_NEARNESS
        return {
            keys[at]: float(sureness[at]) for at in np.argsort(-sureness)[:_SITUATIONS] if sureness[at] > 0
        }

    @cached_property
    def _situations(self) -> tuple[list[str], Vectors]:
        rows = rows_of("situations")
        return [concept_key(concept(name)) for name, _ in rows], self.vectors.of(
            [": ".join(row) for row in rows]
        )

    def add_summary_signal(self, name: str, need: str, shortlist: Shortlist) -> None:
        rows = self.vectors.of([candidate.claim.summary for candidate, _ in shortlist])
        for (_, signals), cosine in zip(shortlist, self.nearness(rows, need).tolist(), strict=True):
            signals[name] = cosine

    def add_signals(self, need: str, shortlist: Shortlist) -> None:
        self.add_summary_signal("summary", need, shortlist)
        finalists = finalists_of(shortlist, _FINALISTS)
        views = [_views(candidate) for candidate in finalists]
        rows = self.vectors.of([text for view in views for texts in view.values() for text in texts])
        cosines = iter(self.nearness(rows, need).tolist())
        marks = [
            {name: max(islice(cosines, len(texts)), default=0.0) for name, texts in view.items()}
            for view in views
        ]
        hand_out(shortlist, finalists, marks)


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


def _views(candidate: Candidate) -> dict[str, list[str]]:
    """Each signal is the nearness of the best of its texts."""
    passages = [candidate.text_of(passage) for passage, _ in candidate.telling[:_PASSAGES]]
    return {
        "sentence": [text[:_MAX_PASSAGE] for text in candidate.claim.sentences[:_SENTENCES]],
        "section": candidate.sections,
        "passage": [plain(text)[:_MAX_PASSAGE] for text in passages],
    }
