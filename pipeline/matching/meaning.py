"""How near a skill's text is to a need, by one encoder."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from skillsift.gates.fit.candidate import Candidate
from skillsift.gates.fit.outline import plain
from skillsift.gates.fit.signals import Signals
from skillsift.pipeline.matching.encoder import Encoder, Vectors
from skillsift.pipeline.matching.vectors import VectorCache
from skillsift.queries.terms import in_english
from skillsift.queries.weights import request_in

_PASSAGES = 2
_MAX_PASSAGE = 300


class Meaning:
    """For an English encoder: Chinese on either side is put into English first."""

    english = True

    def __init__(self, folder: Path, encoder: Encoder) -> None:
        self.vectors = VectorCache(folder, encoder)
        self.need = lru_cache(maxsize=16)(self._need)

    def _need(self, text: str) -> Vectors:
        """A long description's request counts as much as the whole of it."""
        parts = dict.fromkeys([text, request_in(text)])
        total = self.vectors.encoder.encode(
            [in_english(part) if self.english else part for part in parts]
        ).sum(axis=0)
        vector: Vectors = total / (total @ total) ** 0.5
        return vector

    def add_signals(self, shortlist: Sequence[tuple[Candidate, Signals]]) -> None:
        """Only a shortlist gets this far, so only its bodies are ever embedded."""
        for candidate, signals in shortlist:
            passages = [candidate.text_of(passage) for passage, _ in candidate.telling[:_PASSAGES]]
            texts = [candidate.claim.summary, candidate.outline, *(plain(p)[:_MAX_PASSAGE] for p in passages)]
            rows = self.vectors.of([in_english(text) for text in texts])
            summary, outline, *rest = (float(row @ self.need(candidate.brief.text)) for row in rows)
            signals.update(summary=summary, outline=outline, passage=max(rest, default=0.0))
