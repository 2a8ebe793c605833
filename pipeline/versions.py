"""Versions of the code and rules that read skills, for cache keys.

Each is a digest of the files themselves, so that no change to a rule can leave stale evidence behind.
"""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from skillsift import gates, queries

_GATES = Path(gates.__file__).parent
_QUERIES = Path(queries.__file__).parent


@cache
def parser_version() -> str:
    reading = _GATES / "reading"
    return _digest([reading / "frontmatter.py", reading / "slips.py", _QUERIES / "text.py"])


@cache
def observer_version() -> str:
    """Leaves out the gates and the rubric: a change to those judges stored evidence afresh."""
    packages = [
        _GATES / name for name in ("model", "reading", "behaviour", "requirements", "licences", "fit")
    ]
    return _digest(_files_in([*packages, _QUERIES]))


@cache
def matcher_version() -> str:
    packages = (_GATES / "fit", _GATES / "model", _QUERIES, Path(__file__).with_name("matching"))
    return parser_version() + _digest(_files_in(packages))


def _files_in(packages: Iterable[Path]) -> list[Path]:
    files = (file for package in packages for file in package.rglob("*.*"))
    return [file for file in files if file.suffix != ".pyc" and file.is_file()]


def _digest(files: list[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:16]
