"""Work that is done once, however many threads ask for it."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from skillsift.pipeline.errors import SkillsiftError
from skillsift.pipeline.workspace import Workspace

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Once(Generic[K, V]):
    """Remembers each key's result, or its failure. Those who ask meanwhile wait for the first."""

    def __init__(self) -> None:
        self._locks: dict[K, threading.Lock] = {}
        self._results: dict[K, V | SkillsiftError] = {}

    def get(self, key: K, make: Callable[[], V]) -> V:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._results:
                try:
                    self._results[key] = make()
                except SkillsiftError as error:
                    self._results[key] = error
        result = self._results[key]
        if isinstance(result, SkillsiftError):
            raise result
        return result


def per_workspace(make: Callable[[Workspace], V]) -> Callable[[Workspace], V]:
    """One for a workspace and all its variants."""
    return lambda workspace: workspace.once(make, lambda: make(workspace.root))
