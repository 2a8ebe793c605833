"""What a skill's place in its repository says about it."""

from collections.abc import Mapping
from posixpath import basename, dirname

_OUTPUT_FOLDERS = frozenset(
    {"dist", "build", "out", "vendor", "vendored", "third_party", "third-party", "external", "generated"}
    | {"archive", "archived", "backup", "deprecated", "fixtures", ".archive", ".trash"}
)


def is_secondary(folder: str) -> bool:
    """It lies where installers and builds put things: in an agent's own folder, or in output."""
    above = folder.lower().split("/")[:-1]
    for_an_agent = any(part.startswith(".") and "skills" in above[at:] for at, part in enumerate(above))
    return for_an_agent or not _OUTPUT_FOLDERS.isdisjoint(above)


def count_skills(entry_files: Mapping[str, str]) -> int:
    """The distinct skills among SKILL.md paths and their blob ids. A build for each agent counts once."""
    folders = {dirname(path): blob for path, blob in entry_files.items()}
    homes = {folder: blob for folder, blob in folders.items() if not is_secondary(folder)}
    only_elsewhere = set(map(basename, folders)) - set(map(basename, homes))
    return len(set(homes.values())) + len(only_elsewhere)
