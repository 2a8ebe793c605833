"""Spreading CPU-bound work over processes, with a bounded number of jobs in flight."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


class Workers:
    def __init__(self, count: int) -> None:
        self.count = count
        self._executor: Executor | None = None

    def start(self) -> Executor:
        # Unlike the standard pool, loky's neither forks our threads nor re-runs the caller's script.
        from loky import ProcessPoolExecutor

        executor: Executor = ProcessPoolExecutor(self.count, timeout=10)
        return executor

    def map(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], small: bool = False
    ) -> Iterator[tuple[Job, Result | None]]:
        """Each job with its result, in order; None for a job that kills its worker.

        `small` work is done right here, since starting a process costs more than it would save.
        """
        if self.count == 1 or (small and self._executor is None):
            yield from ((job, work(job)) for job in jobs)
            return
        flying: deque[tuple[Job, Future[Result]]] = deque()
        for job in jobs:
            flying.append((job, self._submit(work, job)))
            if len(flying) > 4 * self.count:
                yield self._collect(work, flying)
        while flying:
            yield self._collect(work, flying)

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown()
            self._executor = None

    def _submit(self, work: Callable[[Job], Result], job: Job) -> Future[Result]:
        self._executor = self._executor or self.start()
        try:
            return self._executor.submit(work, job)
        except BrokenExecutor as error:
            failed: Future[Result] = Future()
            failed.set_exception(error)
            return failed

    def _collect(
        self, work: Callable[[Job], Result], flying: deque[tuple[Job, Future[Result]]]
    ) -> tuple[Job, Result | None]:
        job, future = flying.popleft()
        if isinstance(future.exception(), BrokenExecutor):
            # A dead worker fails every job in flight. Only one that also dies alone is to blame.
            self.close()
            future = self._submit(work, job)
            if isinstance(future.exception(), BrokenExecutor):
                self.close()
                return job, None
        return job, future.result()
