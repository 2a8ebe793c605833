"""How a ranking is scored against a need's labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matching_corpus import Corpus


@dataclass(frozen=True)
class Labels:
    """Digests. A `partial` skill is neither a hit nor a miss, so it is left out of every ranking."""

    relevant: frozenset[str]
    partial: frozenset[str]
    traps: frozenset[str]

    @classmethod
    def of(cls, row: dict[str, Any], corpus: Corpus) -> "Labels":
        def digests(label: str) -> frozenset[str]:
            named = set(row.get(label, ()))
            return frozenset(digest for digest, keys in corpus.keys.items() if keys & named)

        return cls(digests("relevant"), digests("partial") - digests("relevant"), digests("traps"))

    def judged(self, ranking: Sequence[str]) -> list[str]:
        return [digest for digest in ranking if digest not in self.partial]


def scores(ranking: Sequence[str], labels: Labels) -> dict[str, float]:
    ranking = labels.judged(ranking)
    hits = [digest in labels.relevant for digest in ranking]
    first = hits.index(True) if any(hits) else len(hits)
    gain = sum(hit / math.log2(place) for place, hit in enumerate(hits[:10], 2))
    ideal = sum(1 / math.log2(place) for place in range(2, 2 + min(10, len(labels.relevant))))
    return {
        "hit@1": any(hits[:1]),
        "hit@5": any(hits[:5]),
        "nDCG@10": gain / ideal,
        "trap first": any(digest in labels.traps for digest in ranking[: min(first, 10)]),
    }
