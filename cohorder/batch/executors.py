"""Where chunks run. Each kind of worker is behind a `concurrent.futures.Executor`."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any, NamedTuple, TypeVar

from cohorder.errors import CohorderError
from cohorder.reporting import notice

Result = TypeVar("Result")
# Numbered rows, each as JSON or as the reason why it cannot be read.
Chunk = Sequence[tuple[int, str | CohorderError]]

_CONNECT_SECONDS = 10
_LOOK_SECONDS = 2
_CARRY_ON = "Run the same command again to carry on."


class _Workers(NamedTuple):
    """`capacity` says how many chunks may be in flight now. A chunk's result raises `lost` if its workers died."""

    executor: Executor
    capacity: Callable[[], int]
    lost: tuple[type[Exception], ...] = (BrokenExecutor,)


class _Inline(Executor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    work: Callable[[Chunk], Result], chunks: Iterator[Chunk], jobs: int, scheduler: str | None
) -> Iterator[Result]:
    """Each chunk's result, with a bounded number in flight."""
    pending: deque[tuple[Chunk, Future[Result]]] = deque()
    try:
        with _workers(jobs, scheduler) as workers:
            for chunk in chunks:
                pending.append((chunk, workers.executor.submit(work, chunk)))
                while pending and (pending[0][1].done() or len(pending) >= workers.capacity()):
                    yield _result(*pending.popleft(), workers)
            while pending:
                yield _result(*pending.popleft(), workers)
    except (BrokenExecutor, CancelledError, ConnectionError) as error:
        raise CohorderError(f"The {'scheduler was' if scheduler else 'workers were'} lost. {_CARRY_ON}") from error


def _result(chunk: Chunk, future: Future[Result], workers: _Workers) -> Result:
    while not futures.wait([future], _LOOK_SECONDS).done and not future.cancelled():
        workers.capacity()  # notices if there is nobody left to wait for
    try:
        return future.result()
    except workers.lost as error:
        raise CohorderError(
            f"Workers died, perhaps for lack of memory, before rows {chunk[0][0]:,} to {chunk[-1][0]:,} were done. "
            f"{_CARRY_ON} If it stops there again, --chunk-size 1 finds the row."
        ) from error


@contextmanager
def _workers(jobs: int, scheduler: str | None) -> Iterator[_Workers]:
    if scheduler:
        with _cluster(scheduler) as found:
            yield found
    elif jobs == 1:
        yield _Workers(_Inline(), lambda: 1)
    else:
        settings = max(1, usable_cores() // jobs), gc.get_threshold()
        # For the workers. Otherwise glibc hands each layer's memory back to the system, and asks for it again.
        os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 << 20))
        os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(256 << 20))
        # Spawned, because neither CUDA nor OpenMP survives a fork.
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, settings)
        try:
            yield _Workers(pool, lambda: 2 * jobs)
        finally:
            for child in multiprocessing.active_children():
                child.kill()
            pool.shutdown(cancel_futures=True)


def _start_worker(threads: int, collection_thresholds: tuple[int, int, int]) -> None:
    gc.set_threshold(*collection_thresholds)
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
def _cluster(address: str) -> Iterator[_Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CohorderError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[cluster]"') from None
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CohorderError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from error

    def capacity() -> int:
        try:
            count = len(client.nthreads())
        except Exception as error:  # a lost connection shows in many ways
            raise ConnectionError from error
        if not count:
            notice(f"Waiting for a worker: there is none now. Start one with `dask worker {address} --nthreads 1`.")
        return 2 * max(1, count)

    with client:
        try:
            yield _Workers(client.get_executor(pure=False), capacity, (KilledWorker,))
        except Exception as error:
            if client.status != "running":
                raise ConnectionError from error
            raise
