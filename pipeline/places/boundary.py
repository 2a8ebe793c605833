"""Which files are a skill's own."""

import re
from collections import Counter
from collections.abc import Callable
from posixpath import splitext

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


def own_paths(snapshot: Snapshot, folder: str, instructions: Callable[[], str]) -> tuple[list[str], bool]:
    """The skill's files, and whether some had to be left unlisted."""
    paths = snapshot.paths_under(folder)
    if folder == "." and snapshot.is_repository and len(paths) > MAX_STRAYS:
        claimed = _claimed(paths, instructions())
        paths = claimed if len(paths) - len(claimed) > MAX_STRAYS else paths
    if len(paths) <= MAX_FILES:
        return paths, False
    # Crowded folders go last, so that a flood of files can't push the scripts out of sight.
    crowd = Counter(map(parent, paths))

    def priority(path: str) -> tuple[bool, bool, int, int]:
        is_entry = parent(path) == folder and path.lower().endswith("skill.md")
        return not is_entry, splitext(path)[1] not in LANGUAGES, path.count("/"), crowd[parent(path)]

    return sorted(sorted(paths, key=priority)[:MAX_FILES]), True


def _claimed(paths: list[str], instructions: str) -> list[str]:
    words = (word.rstrip(".").split("/") for word in re.findall(r"[\w.@/-]{1,300}", instructions))
    named = {"/".join(parts[start:]) for parts in words for start in range(len(parts))}.intersection(paths)
    # A script may import whatever lies beside it.
    script_folders = {parent(path) for path in named if splitext(path)[1] in LANGUAGES}
    return [
        path
        for path in paths
        if path in named
        or _CONVENTIONAL.match(path)
        or (parent(path) in script_folders and splitext(path)[1] in LANGUAGES)
    ]
