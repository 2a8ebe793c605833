"""Which files are a skill's own."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from posixpath import splitext
from typing import NamedTuple

from skillsift.gates.reading.inventory import LANGUAGES
from skillsift.pipeline.places.snapshot import Snapshot, parent

MAX_FILES = 5_000
MAX_STRAYS = 20
"""A root SKILL.md with more unrelated files around it than this is part of a larger project."""

_CONVENTIONAL = re.compile(
    r"(scripts|references?|assets|templates|resources|agents|hooks|evals|\.claude-plugin)/"
    r"|(skill\.md|readme[^/]*|licen[cs]e[^/]*|copying|notice|requirements\.txt|\.mcp\.json)$",
    re.IGNORECASE,
)
_IMPORTED = re.compile(r"^[ \t]*(?:from|import)[ \t]+(\w+)", re.MULTILINE)

TextOf = Callable[[Collection[str]], str]
"""The text of those files, run together."""


class Boundary(NamedTuple):
    paths: list[str]
    unlisted: bool
    """It has more files than the limit."""
    left_out: int
    """Files of the project around it, which are not its own."""


def boundary(snapshot: Snapshot, entry_file: str, text_of: TextOf) -> Boundary:
    everything = paths = snapshot.paths_under(folder := parent(entry_file))
    if folder == "." and snapshot.is_repository and len(paths) > MAX_STRAYS:
        claimed = _claimed(paths, text_of([entry_file]), text_of)
        paths = claimed if len(paths) - len(claimed) > MAX_STRAYS else paths
    left_out = len(everything) - len(paths)
    if len(paths) <= MAX_FILES:
        return Boundary(paths, False, left_out)
    # Crowded folders go last, so that a flood of files can't push the scripts out of sight.
    crowd = Counter(map(parent, paths))

    def priority(path: str) -> tuple[bool, bool, int, int]:
        return path != entry_file, not _is_code(path), path.count("/"), crowd[parent(path)]

    return Boundary(sorted(sorted(paths, key=priority)[:MAX_FILES]), True, left_out)


def _claimed(paths: list[str], instructions: str, text_of: TextOf) -> list[str]:
    words = (word.rstrip(".").split("/") for word in re.findall(r"[\w.@/-]{1,300}", instructions))
    mentioned = {"/".join(parts[start:]) for parts in words for start in range(len(parts))}
    folders = tuple(each for each in mentioned if each.endswith("/"))
    named = {
        path for path in paths if path in mentioned or path.startswith(folders) or _CONVENTIONAL.match(path)
    }
    # A script may import whatever lies beside it, and any package at the top of the project.
    beside = {parent(path) for path in named if _is_code(path)}
    claimed = named | {path for path in paths if _is_code(path) and parent(path) in beside}
    fresh = claimed
    while scripts := [path for path in fresh if path.endswith(".py")][:MAX_FILES]:
        imported = set(_IMPORTED.findall(text_of(scripts)))
        fresh = {path for path in paths if _package_of(path) in imported} - claimed
        claimed |= fresh
    return sorted(claimed)


def _is_code(path: str) -> bool:
    return splitext(path)[1] in LANGUAGES


def _package_of(path: str) -> str:
    return path.removeprefix("src/").partition("/")[0].removesuffix(".py")
