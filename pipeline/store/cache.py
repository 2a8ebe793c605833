"""Results that can be worked out again, kept as text under a kind and a key."""

import time
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from skillsift.pipeline.versions import parser_version

if TYPE_CHECKING:
    from skillsift.pipeline.store.store import Store

_DAY = 86_400


class Cache:
    def __init__(self, store: "Store") -> None:
        self._store = store

    def get(self, kind: str, keys: Iterable[str], max_age_seconds: float | None = None) -> dict[str, str]:
        since = 0 if max_age_seconds is None else time.time() - max_age_seconds
        sql = "SELECT key, value FROM cache WHERE kind = ? AND stored >= ? AND key IN"
        return dict(self._store.select_among(sql, keys, kind, since))

    def put(self, kind: str, values: Mapping[str, str]) -> None:
        if values:
            rows = [(kind, key, value, time.time()) for key, value in values.items()]
            with self._store.transaction() as db:
                db.conn.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?, ?, ?)", rows)

    def touch(self, kind: str, keys: Iterable[str]) -> None:
        """Note that these are in use, at most once a day."""
        keys = set(keys)
        self.put(kind, dict.fromkeys(keys - self.get(kind, keys, max_age_seconds=_DAY).keys(), ""))

    def prune(self, days: float) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM cache WHERE stored < ?", [time.time() - days * _DAY])
            in_use = "SELECT key FROM cache WHERE kind = 'document'"
            db.execute(
                f"DELETE FROM documents WHERE version != ? OR digest NOT IN ({in_use})", [parser_version()]
            )
