"""Searching the sources in order: this machine first, then the outside for the steps still open."""

from collections.abc import Callable, Collection, Sequence

from skillsift.pipeline.errors import InputError
from skillsift.pipeline.sources.local import LOCAL_SOURCES, search_local
from skillsift.pipeline.stages.locate import Found
from skillsift.pipeline.workspace import Workspace
from skillsift.queries.cards import Query, Step


def search_sources(
    workspace: Workspace,
    steps: Sequence[tuple[Step, Sequence[Query]]],
    names: Sequence[str],
    covered: Callable[[Found], Collection[int]],
) -> Found:
    if unknown := set(names) - set(LOCAL_SOURCES):
        raise InputError(f"There is no source {min(unknown)!r}. Choose from: {', '.join(LOCAL_SOURCES)}.")
    found, _ = search_local(workspace, names or LOCAL_SOURCES)
    found.candidates = list(dict.fromkeys(found.candidates))
    return found
