"""How stages tell the user what they are doing. This base says nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], None]


class Progress:
    @contextmanager
    def task(self, description: str, total: int | None = None) -> Iterator[Advance]:
        yield lambda done: None

    def warn(self, message: str) -> None:
        """Something went wrong, and the run goes on."""
