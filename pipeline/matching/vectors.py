"""An encoder's vectors for skills' text, kept by content so that nothing is embedded twice."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from skillsift.pipeline.matching.encoder import Encoder, Reading, Vectors
from skillsift.pipeline.matching.index import index_version
from skillsift.pipeline.matching.scratch import open_scratch, writing
from skillsift.queries.terms import in_english
from skillsift.queries.tokens import has_chinese

_SCHEMA = """
CREATE TABLE IF NOT EXISTS wholes (key TEXT PRIMARY KEY, vectors BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS words (key TEXT PRIMARY KEY, vectors BLOB NOT NULL);
"""
_BYTE_SCALE = 127
"""Words' vectors are most of the file, and a byte for each number moves a cosine by about 0.002."""


class VectorCache:
    def __init__(self, folder: Path, encoder: Encoder, english: bool) -> None:
        """With `english`, the encoder knows no Chinese, which is put into English for it."""
        self._encoder = encoder
        self._english = english
        self._db = open_scratch(folder / f"readings-{encoder.version}.db", _SCHEMA)

    def unstored(self, texts: Sequence[str]) -> list[Reading]:
        """For a need, and for text picked because of one: what users ask is not kept."""
        return self._encoder.read([in_english(text) for text in texts] if self._english else texts)

    def wholes(self, texts: Sequence[str]) -> Vectors:
        packed = np.frombuffer(b"".join(self._stored("wholes", texts)), dtype=np.float16)
        return packed.reshape(len(texts), -1).astype(np.float32)

    def readings(self, texts: Sequence[str]) -> list[Reading]:
        words = (np.frombuffer(packed, dtype=np.int8) for packed in self._stored("words", texts))
        return [
            Reading(whole, np.divide(numbers, _BYTE_SCALE, dtype=np.float32).reshape(-1, len(whole)))
            for whole, numbers in zip(self.wholes(texts), words, strict=True)
        ]

    def _stored(self, table: str, texts: Sequence[str]) -> list[bytes]:
        keys = list(map(self._key, texts))
        select = f"SELECT key, vectors FROM {table} WHERE key IN (SELECT value FROM json_each(?))"
        known: dict[str, bytes] = dict(self._db.execute(select, [json.dumps(keys)]))
        if lacking := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            self._store(lacking)
            known |= dict(self._db.execute(select, [json.dumps(list(lacking))]))
        return [known[key] for key in keys]

    def _store(self, texts: dict[str, str]) -> None:
        readings = self.unstored(list(texts.values()))
        with writing(self._db):
            for key, (whole, words) in zip(texts, readings, strict=True):
                numbers = {
                    "wholes": whole.astype(np.float16),
                    "words": (words * _BYTE_SCALE).round().astype("i1"),
                }
                for table, array in numbers.items():
                    self._db.execute(f"INSERT OR IGNORE INTO {table} VALUES (?, ?)", [key, array.tobytes()])

    def _key(self, text: str) -> str:
        glossary = index_version() if self._english and has_chinese(text) else ""
        return hashlib.blake2b(f"{glossary}{text}".encode(errors="replace"), digest_size=12).hexdigest()

    def close(self) -> None:
        self._db.close()
