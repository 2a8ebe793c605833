"""An encoder's vectors for skills' text, kept by content so that nothing is embedded twice."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from skillsift.pipeline.matching.encoder import Encoder, Vectors
from skillsift.pipeline.matching.scratch import open_scratch, writing

_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL)"
_SELECT = "SELECT key, vector FROM vectors WHERE key IN (SELECT value FROM json_each(?))"


class VectorCache:
    def __init__(self, folder: Path, encoder: Encoder) -> None:
        self.encoder = encoder
        self._db = open_scratch(folder / f"vectors-{encoder.version}.db", _SCHEMA)

    def of(self, texts: Sequence[str]) -> Vectors:
        """Never pass a need: what users ask is not stored."""
        keys = [hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest() for text in texts]
        known: dict[str, bytes] = dict(self._db.execute(_SELECT, [json.dumps(keys)]))
        if lacking := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            rows = self.encoder.encode(list(lacking.values())).astype(np.float16)
            fresh = {key: row.tobytes() for key, row in zip(lacking, rows, strict=True)}
            with writing(self._db):
                self._db.conn.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
            known |= fresh
        packed = np.frombuffer(b"".join(known[key] for key in keys), dtype=np.float16)
        return packed.reshape(len(keys), -1).astype(np.float32)

    def close(self) -> None:
        self._db.close()
