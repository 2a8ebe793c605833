"""Opening the SQLite file, and bringing its schema up to date."""

import sqlite3
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from skillsift.pipeline.errors import SkillsiftError

if TYPE_CHECKING:
    from sqlite_utils import Database

MIGRATIONS = Path(__file__).with_name("migrations")
"""Numbered SQL files. One that has been released is never edited: add the next number."""


def connect(path: Path) -> "Database":
    if "sqlite_utils" not in sys.modules:
        _import_without_numpy()
    from sqlite_utils import Database

    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    db = Database(sqlite3.connect(path, timeout=60, check_same_thread=False), execute_plugins=False)
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA synchronous = NORMAL")
    _migrate(db, path)
    return db


def _import_without_numpy() -> None:
    """sqlite-utils loads numpy for column types that we never use, which is a tenth of a `check`."""
    is_hidden = sys.modules.setdefault("numpy", cast(Any, None)) is None
    try:
        import_module("sqlite_utils")
    finally:
        if is_hidden:
            sys.modules.pop("numpy", None)


def _migrate(db: "Database", path: Path) -> None:
    from sqlite_utils import Migrations

    migrations = Migrations("skillsift")
    files = sorted(MIGRATIONS.glob("*.sql"))
    for file in files:
        migrations(name=file.stem)(_script(file))
    if {applied.name for applied in migrations.applied(db)} - {file.stem for file in files}:
        raise SkillsiftError(f"{path} was written by a newer skillsift. Upgrade, or set SKILLSIFT_HOME.")
    if migrations.pending(db):
        from filelock import FileLock

        with FileLock(path.with_suffix(".lock")):
            db.enable_wal()
            migrations.apply(db)


def _script(file: Path) -> Any:
    return lambda db: db.executescript(file.read_text(encoding="utf-8"))
