"""Writing vetted bytes into a throwaway folder, and nowhere else."""

import os
from collections.abc import Mapping
from pathlib import Path
from posixpath import dirname, isabs, join, normpath

from skillsift.gates.model.files import EXECUTABLE, LINK, Bundle
from skillsift.queries.recipe import is_inside

MAX_LEVELS_UP = 12


def stage_skill(root: Path, name: str, bundles: Mapping[str, Bundle]) -> Path:
    """Lay the skill and its siblings out under `root` as they lie in their place; return its folder."""
    files = {
        normpath(join(folder, file.path)): file for folder, bundle in bundles.items() for file in bundle.files
    }
    levels = min(max((path.split("/").count("..") for path in files), default=0), MAX_LEVELS_UP)
    own = join(*["up"] * levels, "skills", name if is_inside(name) and "/" not in name else "skill")
    placed = {normpath(join(own, path)): file for path, file in files.items()}
    (root / own).mkdir(parents=True)
    links = {}
    for path, file in placed.items():
        if file.data is None or not _stays_inside(path):
            continue
        if file.mode == LINK:
            links[path] = os.fsdecode(file.data)
        else:
            write_file(root / path, file.data, executable=file.mode == EXECUTABLE)
    # Links come last and none lies under another, so nothing is ever written through one.
    for path, target in links.items():
        parent = (root / path).parent
        if _stays_inside(normpath(join(dirname(path), target))) and parent.resolve() == parent:
            parent.mkdir(parents=True, exist_ok=True)
            (root / path).symlink_to(target)
    return root / own


def write_file(path: Path, data: bytes, executable: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    path.chmod(0o755 if executable else 0o644)


def _stays_inside(path: str) -> bool:
    return not isabs(path) and path.split("/")[0] not in ("..", ".") and "\0" not in path
