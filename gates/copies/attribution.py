"""Where a skill says that it came from. A claim to be a copy is believed, but none to be the original."""

import json
import re
from collections.abc import Iterable

from skillsift.gates.model.document import Header

_SOURCE_KEY = re.compile(
    r"(source|upstream|origin|original|github)([-_](repo|repository|url|source))?"
    r"|(forked|adapted|copied|derived|imported)[-_]from|based[-_]on"
)
_REPOSITORY = re.compile(r"(?:github\.com[/:]|(?<![\w./:-]))([a-z0-9][\w-]{0,38}/[\w.-]{1,100})", re.ASCII)


def declared_sources(header: Header) -> set[str]:
    """The repositories, in lower case, that the frontmatter gives as the skill's source."""
    metadata = header.fields.get("metadata")
    fields = [*header.fields.items(), *(metadata.items() if isinstance(metadata, dict) else ())]
    return _repositories(str(value) for key, value in fields if _SOURCE_KEY.fullmatch(key.lower()))


def locked_sources(lock: str, names: Iterable[str]) -> set[str]:
    """The repositories that a `skills-lock.json` says the named skills were installed from."""
    try:
        skills = json.loads(lock)["skills"]
        return _repositories([str(skills[name]["source"]) for name in names if name in skills])
    except (ValueError, LookupError, TypeError, RecursionError):  # someone else's file, in any shape
        return set()


def mentions(text: str, repository: str) -> bool:
    pattern = rf"(?<![\w-]){re.escape(repository.lower())}(?![\w-])"
    return re.search(pattern, text.lower(), re.ASCII) is not None


def _repositories(values: Iterable[str]) -> set[str]:
    found = (name for value in values for name in _REPOSITORY.findall(value.lower()))
    return {name.rstrip(".").removesuffix(".git") for name in found}
