"""Processes that share a command's work. None starts until there is work, and none outlives the command.

The modules for processes are loaded with the first work too, so a command that has none starts no slower.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TypeVar, cast

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")

_MAX_WORKERS = 4  # The process that hands out the work cannot keep more of them busy.


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _exit_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _set_up_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A terminal sends Ctrl-C to every process. The command answers it.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


@contextmanager
def _ctrl_c_delayed() -> Iterator[None]:
    """Hold Ctrl-C back. A worker that starts meanwhile inherits that, so it prints no traceback while it loads."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _WorkerPool:
    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._pool: Executor | None = None

    def submit(self, fn: Callable[..., T], /, *args: object) -> "Future[T]":
        if not self._pool:
            import multiprocessing
            from concurrent.futures import ProcessPoolExecutor

            self._pool = ProcessPoolExecutor(self._workers, multiprocessing.get_context("spawn"), _set_up_worker)
        with _ctrl_c_delayed():
            return self._pool.submit(fn, *args)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


@contextmanager
def worker_pool() -> Iterator["Executor | None"]:
    """Give an executor that has only `submit`, or None on one core. Work that has not begun by the end is dropped."""
    if (cores := _cores()) == 1:
        yield None
        return
    with closing(_WorkerPool(min(cores, _MAX_WORKERS))) as pool:
        yield cast("Executor", pool)
