"""Spreading CPU-bound work over processes, with a bounded number of jobs in flight."""

import atexit
import faulthandler
import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from pathlib import Path
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

JOB_SECONDS = 300


class Workers:
    is_remote = False
    """Remote workers share no disk with us."""

    def __init__(self, count: int, isolate: bool = False) -> None:
        """With `isolate`, even a little work goes to a process, so that no skill can crash this one."""
        self.count = count
        self._isolate = isolate
        self._executor: Executor | None = None

    def map(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], small: bool = False
    ) -> Iterator[tuple[Job, Result | None]]:
        """Each job with its result, in order; None for a job that kills or hangs its worker.

        `small` work is done right here, since starting a process costs more than it would save.
        """
        if not self._isolate and (self.count == 1 or (small and self._executor is None)):
            yield from ((job, work(job)) for job in jobs)
            return
        flying: deque[tuple[Job, Future[Result]]] = deque()
        for job in jobs:
            flying.append((job, self._submit(work, job)))
            if len(flying) > 4 * self.count:
                yield self._collect(work, *flying.popleft())
        while flying:
            yield self._collect(work, *flying.popleft())

    def fork(self, prepare: Callable[[], None]) -> None:
        """Start the workers as copies of this process, so that what `prepare` loads is loaded only once.

        A copy of a process with other threads can deadlock. Then they start afresh, when they are needed.
        """
        if self.count == 1 or self._executor or self.is_remote or not _is_only_thread():
            return
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        prepare()
        if _is_only_thread():
            self._executor = ProcessPoolExecutor(self.count, get_context("fork"), initializer=_as_a_copy)
            self._executor.submit(int)  # the first job makes all the copies

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown()
            self._executor = None

    def _start(self) -> Executor:
        # Unlike the standard pool, loky's neither forks our threads nor re-runs the caller's script.
        from loky import ProcessPoolExecutor

        executor: Executor = ProcessPoolExecutor(self.count, timeout=10, initializer=_as_a_worker)
        return executor

    def _submit(self, work: Callable[[Job], Result], job: Job) -> Future[Result]:
        self._executor = self._executor or self._start()
        try:
            return self._executor.submit(_within_time, work, job, JOB_SECONDS)
        except BrokenExecutor as error:
            failed: Future[Result] = Future()
            failed.set_exception(error)
            return failed

    def _collect(
        self, work: Callable[[Job], Result], job: Job, future: Future[Result]
    ) -> tuple[Job, Result | None]:
        if isinstance(future.exception(), BrokenExecutor):
            # A dead worker fails every job in flight. Only one that also dies alone is to blame.
            self.close()
            future = self._submit(work, job)
            if isinstance(future.exception(), BrokenExecutor):
                self.close()
                return job, None
        return job, future.result()


def collect_garbage_seldom() -> None:
    """Parsing makes many small objects and few cycles, so the default pace only rescans live ones."""
    gc.set_threshold(100_000, 20, 20)
    atexit.register(gc.freeze)  # or the interpreter would scan them all several times as it ends


def _is_only_thread() -> bool:
    """Only Linux tells of the threads that native libraries start."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


def _as_a_worker() -> None:
    """Garbage is collected between jobs, when little else is alive, and never among what came before them."""
    gc.disable()
    gc.freeze()


def _as_a_copy() -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    _as_a_worker()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the parent alone reports Ctrl-C
    threading.Thread(target=end_with_parent, daemon=True).start()


def _within_time(work: Callable[[Job], Result], job: Job, seconds: float) -> Result:
    """Ends the process if the job hangs. A signal could not do that inside a parser written in C."""
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            return work(job)
        finally:
            faulthandler.cancel_dump_traceback_later()
            if not gc.isenabled():
                gc.collect()
                gc.freeze()
