"""Where chunks run. Each place is a `concurrent.futures.Executor`."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any

from cohorder.errors import CohorderError
from cohorder.reporting import notice

Workers = tuple[Executor, Callable[[], int]]

_CONNECT_SECONDS = 10


class _Inline(Executor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers(jobs: int, scheduler: str | None) -> Iterator[Workers]:
    """An executor, and a function that says how many chunks may be in flight now."""
    if scheduler:
        with _cluster(scheduler) as found:
            yield found
    elif jobs == 1:
        yield _Inline(), lambda: 1
    else:
        threads = max(1, usable_cores() // jobs)
        # Spawned, because neither CUDA nor OpenMP survives a fork.
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, (threads,))
        try:
            yield pool, lambda: 2 * jobs
        finally:
            for child in multiprocessing.active_children():
                child.kill()
            pool.shutdown(cancel_futures=True)


def _start_worker(threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = str(threads)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    """A parent that is killed cannot stop its workers."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(1)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise CohorderError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[cluster]"') from None
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CohorderError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from error
    with client:
        if not client.nthreads():
            notice(f"Waiting for a worker. Start one with `dask worker {address} --nthreads 1`.")
        yield client.get_executor(pure=False), lambda: 2 * max(1, len(client.nthreads()))
