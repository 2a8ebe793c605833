"""An encoder's vectors for skills' text, kept by content so that nothing is embedded twice."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from skillsift.pipeline.matching.encoder import Encoder, Vectors
from skillsift.pipeline.matching.index import index_version
from skillsift.pipeline.matching.scratch import open_scratch, writing
from skillsift.queries.terms import in_english
from skillsift.queries.tokens import has_chinese

_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL)"
_SELECT = "SELECT key, vector FROM vectors WHERE key IN (SELECT value FROM json_each(?))"


class VectorCache:
    def __init__(self, folder: Path, encoder: Encoder, english: bool) -> None:
        """With `english`, the encoder knows no Chinese, which is put into English for it."""
        self._encoder = encoder
        self._english = english
        self._db = open_scratch(folder / f"vectors-{encoder.version}.db", _SCHEMA)

    def unstored(self, texts: Sequence[str]) -> Vectors:
        """For a need: what users ask is not kept."""
        return self._encoder.encode([in_english(text) for text in texts] if self._english else texts)

    def of(self, texts: Sequence[str]) -> Vectors:
        keys = list(map(self._key, texts))
        known: dict[str, bytes] = dict(self._db.execute(_SELECT, [json.dumps(keys)]))
        if lacking := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            rows = self.unstored(list(lacking.values())).astype(np.float16)
            fresh = {key: row.tobytes() for key, row in zip(lacking, rows, strict=True)}
            with writing(self._db):
                self._db.conn.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
            known |= fresh
        packed = np.frombuffer(b"".join(known[key] for key in keys), dtype=np.float16)
        return packed.reshape(len(keys), -1).astype(np.float32)

    def _key(self, text: str) -> str:
        glossary = index_version() if self._english and has_chinese(text) else ""
        return hashlib.blake2b(f"{glossary}{text}".encode(errors="replace"), digest_size=12).hexdigest()

    def close(self) -> None:
        self._db.close()
