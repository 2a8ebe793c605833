"""How near a skill's text is to a need, by one encoder."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from skillsift.gates.fit.candidate import Candidate
from skillsift.gates.fit.outline import plain
from skillsift.gates.fit.signals import Signals
from skillsift.pipeline.matching.encoder import Encoder, Vectors
from skillsift.pipeline.matching.vectors import VectorCache
from skillsift.queries.terms import in_english

_PASSAGES = 2
_MAX_PASSAGE = 300


class Meaning:
    def __init__(self, folder: Path, encoder: Encoder, english_only: bool = True) -> None:
        self.english_only = english_only
        self.vectors = VectorCache(folder, encoder)
        self._worded: Callable[[str], str] = in_english if english_only else str
        self.need = lru_cache(maxsize=64)(self._need)

    def _need(self, text: str) -> Vectors:
        vector: Vectors = self.vectors.encoder.encode([self._worded(text)])[0]
        return vector

    def signals(self, candidate: Candidate) -> Signals:
        """Only a shortlist gets this far, so only its bodies are ever embedded."""
        claim = candidate.claim
        passages = [candidate.text_of(passage) for passage, _ in candidate.telling[:_PASSAGES]]
        texts = [f"{claim.name}: {claim.text}", claim.name, candidate.outline]
        texts += [plain(text)[:_MAX_PASSAGE] for text in passages]
        summary, name, outline, *rest = self._nearness(candidate.brief.text, texts)
        return {"summary": summary, "name": name, "outline": outline, "passage": max(rest, default=0.0)}

    def _nearness(self, need: str, texts: Sequence[str]) -> list[float]:
        return [
            float(row @ self.need(need)) for row in self.vectors.of([self._worded(text) for text in texts])
        ]
