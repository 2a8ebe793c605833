"""SQLite files that hold only what can be made again."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database

_UNUSED_SECONDS = 14 * 24 * 3600


def open_scratch(path: Path, schema: str) -> Database:
    """The name of `path` carries its version, so its schema never has to change."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(path.parent / "open.lock"):
        if not path.exists():
            _remove_unused(path.parent)
        db = Database(sqlite3.connect(path, timeout=120, check_same_thread=False), execute_plugins=False)
        try:
            db.enable_wal()
            db.execute("PRAGMA synchronous = NORMAL")
            db.executescript(schema)
        except sqlite3.DatabaseError:
            db.close()
            raise
    path.touch()
    return db


@contextmanager
def writing(db: Database) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db.conn:
        yield


def discard(folder: Path) -> None:
    with FileLock(folder / "open.lock"):
        for file in folder.glob("*.db*"):
            file.unlink(missing_ok=True)


def _remove_unused(folder: Path) -> None:
    for old in folder.glob("*.db"):
        if time.time() - old.stat().st_mtime > _UNUSED_SECONDS:
            for file in folder.glob(f"{old.name}*"):
                file.unlink(missing_ok=True)
