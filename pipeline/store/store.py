"""The store: one SQLite file, and one connection to it for each thread."""

import json
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from skillsift.pipeline.store.cache import Cache
from skillsift.pipeline.store.database import connect
from skillsift.pipeline.store.documents import Documents
from skillsift.pipeline.store.granted import Granted
from skillsift.pipeline.store.runs import Runs
from skillsift.pipeline.store.trials import Trials

if TYPE_CHECKING:
    import sqlite3

    from sqlite_utils import Database


class Store:
    def __init__(self, home: Path) -> None:
        self.path = home / "skillsift.db"
        self._connections: dict[int, Database] = {}
        self.cache = Cache(self)
        self.documents = Documents(self)
        self.granted = Granted(self)
        self.runs = Runs(self)
        self.trials = Trials(self)

    @property
    def db(self) -> "Database":
        thread = threading.get_ident()
        if thread not in self._connections:
            self._connections[thread] = connect(self.path)
        return self._connections[thread]

    @contextmanager
    def transaction(self) -> Iterator["Database"]:
        """Takes the write lock at once: a transaction that reads first can't wait for it later."""
        db = self.db
        if db.conn.in_transaction:
            yield db
            return
        db.execute("BEGIN IMMEDIATE")
        with db.conn:
            yield db

    def select_among(self, sql: str, values: Iterable[str], *before: object) -> "sqlite3.Cursor":
        """Run `sql`, which ends in `IN`, over any number of values."""
        return self.db.execute(f"{sql} (SELECT value FROM json_each(?))", [*before, json.dumps(list(values))])

    def close(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()
