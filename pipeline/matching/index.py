"""The FTS5 index of every SKILL.md seen so far, and a view of it that holds just one search's skills."""

import hashlib
import json
import zlib
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from skillsift import queries
from skillsift.gates.fit import keys, outline
from skillsift.gates.fit.keys import FIELDS, Entry, Passage
from skillsift.pipeline.matching.scratch import open_scratch, writing
from skillsift.pipeline.versions import parser_version

_MAX_REPEATS = 8
"""BM25 has all but stopped counting by then, and the index stays small."""

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS skills (
    id INTEGER PRIMARY KEY, digest TEXT UNIQUE NOT NULL,
    {", ".join(f"{field}_length INTEGER NOT NULL" for field in FIELDS)},
    summary TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS passages (digest TEXT PRIMARY KEY, packed BLOB NOT NULL);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    {", ".join(FIELDS)}, content='', columnsize=0, tokenize="ascii tokenchars '_+#./'"
);
CREATE VIRTUAL TABLE IF NOT EXISTS postings USING fts5vocab(words, instance);
"""
_AMONG = "FROM skills WHERE digest IN (SELECT value FROM json_each(?)) ORDER BY digest"


@cache
def index_version() -> str:
    words = Path(queries.__file__).parent
    files = [words / f"{name}.py" for name in ("tokens", "glossary", "dictionary", "terms")]
    files += [
        *sorted((words / "data").iterdir()),
        *(Path(str(f)) for f in (keys.__file__, outline.__file__, __file__)),
    ]
    return hashlib.sha256(b"".join([parser_version().encode(), *map(Path.read_bytes, files)])).hexdigest()[
        :12
    ]


@dataclass(frozen=True, slots=True)
class Pool:
    """The skills of one search, in digest order."""

    digests: list[str]
    ids: NDArray[np.int64]
    lengths: NDArray[np.float64]
    """A row for each skill, a column for each of FIELDS."""


class Index:
    def __init__(self, folder: Path) -> None:
        self._db = open_scratch(folder / f"words-{index_version()}.db", _SCHEMA)

    def lacking(self, digests: Collection[str]) -> set[str]:
        held = self._db.execute(f"SELECT digest {_AMONG}", [json.dumps(list(digests))])
        return set(digests) - {digest for (digest,) in held}

    def add(self, entries: Mapping[str, Entry]) -> None:
        with writing(self._db):
            for digest in sorted(self.lacking(entries)):
                entry = entries[digest]
                row = [digest, *map(len, entry.keys), entry.summary]
                packed = zlib.compress(json.dumps(entry.passages).encode(), 1)
                self._db.execute("INSERT INTO passages VALUES (?, ?)", [digest, packed])
                added = self._db.execute(f"INSERT INTO skills VALUES (NULL{', ?' * len(row)})", row)
                self._db.execute(
                    f"INSERT INTO words (rowid, {', '.join(FIELDS)}) VALUES (?{', ?' * len(FIELDS)})",
                    [added.lastrowid, *map(_capped, entry.keys)],
                )

    def pool(self, digests: Collection[str]) -> Pool:
        lengths = ", ".join(f"{field}_length" for field in FIELDS)
        rows = self._db.execute(
            f"SELECT digest, id, {lengths} {_AMONG}", [json.dumps(list(digests))]
        ).fetchall()
        numbers = np.array([row[1:] for row in rows], dtype=np.int64).reshape(len(rows), 1 + len(FIELDS))
        return Pool([row[0] for row in rows], numbers[:, 0], numbers[:, 1:].astype(np.float64))

    def summaries(self, digests: Collection[str]) -> list[str]:
        """In digest order."""
        return [text for (text,) in self._db.execute(f"SELECT summary {_AMONG}", [json.dumps(list(digests))])]

    def passages(self, digest: str) -> list[Passage]:
        (packed,) = self._db.execute("SELECT packed FROM passages WHERE digest = ?", [digest]).fetchone()
        return [Passage(*row) for row in json.loads(zlib.decompress(packed))]

    def counts(self, key: str, pool: Pool) -> NDArray[np.float64]:
        """How often `key` stands in each field of each skill.

        FTS5's own bm25() weighs a word by the whole table, so a score would shift with whatever else
        had been cached. We read its postings instead, and weigh by the pool.
        """
        field = " ".join(f"WHEN '{name}' THEN {number}" for number, name in enumerate(FIELDS))
        sql = f"SELECT group_concat(doc * {len(FIELDS)} + CASE col {field} END) FROM postings WHERE term = ?"
        (listed,) = self._db.execute(sql, [key]).fetchone()
        places = np.array(listed.split(",") if listed else [], dtype=np.int64)
        size = (int(pool.ids.max()) + 1) * len(FIELDS)
        return (
            np.bincount(places, minlength=size)[:size].reshape(-1, len(FIELDS))[pool.ids].astype(np.float64)
        )

    def close(self) -> None:
        self._db.close()


def _capped(field: list[str]) -> str:
    return "".join(f"{key} " * min(count, _MAX_REPEATS) for key, count in Counter(field).items())
