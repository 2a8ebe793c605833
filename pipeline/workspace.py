"""What the stages of a run share: settings, the store, workers, and the clock."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Self

from skillsift.pipeline.git.remote import Remote
from skillsift.pipeline.places.targets import GitTarget
from skillsift.pipeline.progress import Progress
from skillsift.pipeline.settings import Settings
from skillsift.pipeline.store.store import Store
from skillsift.pipeline.workers import Workers

if TYPE_CHECKING:
    from skillsift.pipeline.matching.matcher import Matcher


class Workspace:
    def __init__(
        self,
        settings: Settings,
        progress: Progress | None = None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        workers: Workers | None = None,
    ) -> None:
        self.settings = settings
        self.progress = progress or Progress()
        self.clock = clock
        self.store = Store(settings.home)
        self.workers = workers or Workers(settings.workers)
        self.on_close = ExitStack()
        self.on_close.callback(self.store.close)
        self.on_close.callback(self.workers.close)

    @cached_property
    def threads(self) -> Executor:
        """For work that waits on the network. A task on it must not wait for another task on it."""
        pool = ThreadPoolExecutor(self.settings.connections)
        self.on_close.callback(pool.shutdown, cancel_futures=True)
        return pool

    @cached_property
    def matcher(self) -> "Matcher":
        from skillsift.pipeline.matching.matcher import Matcher

        matcher = Matcher(self.settings, self.store)
        self.on_close.callback(matcher.close)
        return matcher

    def remote(self, target: GitTarget) -> Remote:
        settings = self.settings
        return Remote(
            target.url, settings.cache_dir / "git", settings.git, settings.offline, target.follow_redirects
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.on_close.close()
