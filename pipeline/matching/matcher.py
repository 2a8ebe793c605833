"""The way into matching: index skills, rank them for a step, and look closely at the best."""

import sqlite3
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import TypeVar

import numpy as np

from skillsift.gates.fit.candidate import Candidate
from skillsift.gates.fit.keys import entry_of
from skillsift.gates.fit.signals import Signals, word_signals
from skillsift.gates.fit.verdict import fits_of
from skillsift.gates.fit.wants import brief_of
from skillsift.gates.fit.weighing import Mode, scale_for
from skillsift.gates.model.fit import Fit, Ranked
from skillsift.pipeline.errors import SkillsiftError
from skillsift.pipeline.matching.encoder import ModelUnavailableError, Vectors, load_encoder
from skillsift.pipeline.matching.index import Index, Pool
from skillsift.pipeline.matching.lexical import bm25
from skillsift.pipeline.matching.meaning import Meaning
from skillsift.pipeline.matching.scratch import discard
from skillsift.pipeline.settings import Settings
from skillsift.pipeline.store.store import Store
from skillsift.queries.cards import Step
from skillsift.queries.language import Phrase

SHORTLIST = 30
"""How many ranked skills `fit` should see. More costs time and seldom finds a better one."""

_BATCH = 50
_WORDS_SHARE = 0.45

_BY_WORDS = Phrase(
    en="Skills were matched by words alone, which misses some: {cause}. "
    "Run once with the network on, or set matching.folder to a copy of the model.",
    zh="本次只按词语匹配，可能有遗漏：{cause}。请联网运行一次，或把 matching.folder 设为模型所在的文件夹。",
)
_TURNED_OFF = Phrase(
    en="Models are turned off, so skills are matched by words.", zh="模型已关闭，只按词语匹配。"
)
_READY = Phrase(en="{model} is ready.", zh="{model} 可用。")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _Loaded:
    digests: frozenset[str]
    pool: Pool
    summaries: Vectors | None


class Matcher:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._store = store
        self._folder = settings.cache_dir / "matching"
        self._lock = threading.RLock()
        self._loaded: _Loaded | None = None
        self._brief = lru_cache(maxsize=1)(lambda dumped: brief_of(Step.model_validate_json(dumped)))
        self.degraded: Phrase | None = None
        """Set once a model was wanted and could not be had."""

    def add(self, digests: Collection[str], advance: Callable[[int], None] = lambda done: None) -> None:
        """Make these documents searchable. `advance` hears of each batch, and of all of them in the end."""
        ordered = sorted(set(digests))
        for start in range(0, len(ordered), _BATCH):
            batch = ordered[start : start + _BATCH]
            self._guarded(partial(self._add, batch))
            advance(len(batch))

    def rank(self, step: Step, digests: Collection[str], limit: int) -> list[Ranked]:
        """Best first. Scores depend on these documents alone, whatever else is cached."""
        return self._guarded(partial(self._rank, step, frozenset(digests), limit))

    def fit(self, step: Step, ranked: Sequence[Ranked]) -> list[Fit]:
        """Best first, with those that fit ahead of those that don't."""
        return fits_of(self.measure(step, ranked), scale_for(self.mode))

    def measure(self, step: Step, ranked: Sequence[Ranked]) -> list[tuple[Candidate, Signals]]:
        return self._guarded(partial(self._measure, step, ranked))

    def probe(self) -> tuple[bool, Phrase]:
        """Whether matching by meaning works here. Unless offline, this downloads the model if need be."""
        if self._guarded(lambda: self._meaning) is None:
            return False, self.degraded or _TURNED_OFF
        chosen = self._settings.matching
        return True, _READY.format(model=chosen.folder or chosen.encoder)

    @property
    def mode(self) -> Mode:
        return "default" if self._guarded(lambda: self._meaning) else "words"

    def close(self) -> None:
        with self._lock:
            if index := self.__dict__.pop("_index", None):
                index.close()
            if meaning := self.__dict__.pop("_meaning", None):
                meaning.vectors.close()
            self._loaded = None

    def _add(self, digests: Collection[str]) -> None:
        if lacking := self._index.lacking(digests):
            documents = self._store.documents.load(lacking)
            self._index.add({digest: entry_of(document) for digest, document in documents.items()})
        if self._meaning and (summaries := self._index.summaries(digests, english=True)):
            self._meaning.vectors.of(summaries)

    def _load(self, digests: frozenset[str]) -> _Loaded:
        if self._loaded is None or self._loaded.digests != digests:
            self.add(self._index.lacking(digests))
            summaries = self._index.summaries(digests, english=True)
            vectors = self._meaning.vectors.of(summaries) if summaries and self._meaning else None
            self._loaded = _Loaded(digests, self._index.pool(digests), vectors)
        return self._loaded

    def _rank(self, step: Step, digests: frozenset[str], limit: int) -> list[Ranked]:
        loaded, brief = self._load(digests), self._brief(step.model_dump_json())
        pool = loaded.pool
        if not pool.digests:
            return []
        scores = bm25(brief.wants, pool, lambda key: self._index.counts(key, pool))
        if self._meaning and loaded.summaries is not None:
            nearness = np.einsum("ij,j->i", loaded.summaries, self._meaning.need(brief.text))
            scores = _WORDS_SHARE * scores + (1 - _WORDS_SHARE) * nearness
        best = np.argsort(-scores.round(6), kind="stable")[:limit]
        return [Ranked(digest=pool.digests[at], score=round(float(scores[at]), 6)) for at in best]

    def _measure(self, step: Step, ranked: Sequence[Ranked]) -> list[tuple[Candidate, Signals]]:
        brief = self._brief(step.model_dump_json())
        documents = self._store.documents.load(entry.digest for entry in ranked)
        self.add(self._index.lacking(documents))
        measured = []
        for entry in (entry for entry in ranked if entry.digest in documents):
            candidate = Candidate(
                brief, entry.digest, documents[entry.digest], self._index.passages(entry.digest)
            )
            signals = word_signals(candidate) | {"ranked": entry.score}
            if self._meaning:
                signals |= self._meaning.signals(candidate)
            measured.append((candidate, signals))
        return measured

    @cached_property
    def _index(self) -> Index:
        return Index(self._folder)

    @cached_property
    def _meaning(self) -> Meaning | None:
        settings = self._settings
        if settings.matching.models == "none":
            return None
        try:
            return Meaning(self._folder, load_encoder(settings.matching, settings.offline, settings.workers))
        except ModelUnavailableError as error:
            self.degraded = _BY_WORDS.format(cause=error.cause)
            return None

    def _guarded(self, work: Callable[[], T]) -> T:
        """One thread at a time; and a damaged index is thrown away, since it can be made again."""
        with self._lock:
            try:
                try:
                    return work()
                except sqlite3.DatabaseError as error:
                    if isinstance(error, sqlite3.OperationalError):
                        raise
                    self.close()
                    discard(self._folder)
                    return work()
            except (sqlite3.DatabaseError, OSError) as error:
                raise SkillsiftError(
                    f"The search index in {self._folder} can't be used: {error}. "
                    "Check that the disk has room and can be written to, or delete that folder."
                ) from error
