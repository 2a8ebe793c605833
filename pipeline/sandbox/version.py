"""The version of the code that plans, runs and judges trials, for cache keys."""

import hashlib
from functools import cache
from pathlib import Path

from skillsift.gates import trials


@cache
def trial_version() -> str:
    folders = (Path(trials.__file__).parent, Path(__file__).parent)
    files = sorted(
        file for folder in folders for pattern in ("*.py", "*.toml") for file in folder.rglob(pattern)
    )
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
