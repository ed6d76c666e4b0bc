"""Runs a step over many items: in this process, in a pool of them, or on Dask. It knows nothing of the steps."""

import atexit
import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain
from typing import Self, TypeVar

from kgaug.errors import KgaugError, RemoteError, needs_extra, one_line

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_BATCH_ITEMS = 48
_OBJECTS_A_COLLECTION = 200_000  # records have no cycles, and looking for some in the caches took a fifth of a run
_WORTH_A_POOL = 3  # in the weight of batches. Less is done before a pool has started
_QUICK_BATCHES_WORTH_A_POOL = 30
_BATCHES_AHEAD = 4  # for each worker, so that one slow batch leaves no other worker idle
_IDLE_SECONDS = 60  # after which a worker leaves
_SECONDS_A_LOOK = 0.5  # at whether the run is still there


class Workers:
    def __init__(self, count: int | None = None, scheduler: str = "") -> None:
        self._count, self._scheduler = count, scheduler
        self._closing = ExitStack()
        self._pool: Executor | None = None

    def __enter__(self) -> Self:
        self._closing.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._closing.close()
        if self._pool and not self._scheduler:
            self._pool.shutdown(kill_workers=failure is not None)  # type: ignore[call-arg]

    def map(
        self, step: Callable[[_Item], _Result], items: Iterable[_Item], weight: Callable[[_Item], float]
    ) -> Iterator[_Result]:
        """Yield results in the items' order. Items travel in batches that weigh about 1, a few batches at a time."""
        return chain.from_iterable(self._results(partial(_run, step), _batches(items, weight), _WORTH_A_POOL))

    def map_batches(self, step: Callable[[_Item], _Result], batches: Iterable[_Item]) -> Iterator[_Result]:
        """Yield the result of each batch, in order. These are quick, so a pool is started only for very many."""
        return self._results(step, ((batch, 1) for batch in batches), _QUICK_BATCHES_WORTH_A_POOL)

    def stop(self) -> None:
        """Let this machine's workers go, and their memory with them. They are started again if they are needed."""
        if self._pool and not self._scheduler:
            self._pool.shutdown()
            self._pool = None

    def _results(
        self, step: Callable[[_Item], _Result], weighed: Iterator[tuple[_Item, float]], worth_a_pool: float
    ) -> Iterator[_Result]:
        """Work in this process if all the batches weigh too little to start a pool for."""
        first, total = [], 0.0
        for batch, weight in weighed:
            first.append(batch)
            total += weight
            if total >= worth_a_pool:
                break
        batches = chain(first, (batch for batch, _ in weighed))
        pool = self._started() if total >= worth_a_pool else self._pool
        if not pool:
            yield from map(step, batches)
            return
        waiting: deque[Future[_Result]] = deque()
        try:
            for batch in batches:
                waiting.append(pool.submit(step, batch))
                if len(waiting) > _BATCHES_AHEAD * (self._count or 1):
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BrokenExecutor:
            raise KgaugError(
                "a worker process died, perhaps for lack of memory; run again, or lower --workers"
            ) from None

    def _started(self) -> Executor | None:
        if self._scheduler:
            self._pool = self._pool or self._cluster()
            return self._pool
        import loky  # unlike multiprocessing, it needs no `__main__` guard in the user's script

        self._count = self._count or loky.cpu_count()
        if not self._pool and self._count > 1:
            self._pool = loky.ProcessPoolExecutor(
                self._count,
                timeout=_IDLE_SECONDS,
                initializer=_prepare_worker,
                initargs=(os.getpid(),),
                env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"},  # it takes our bounded caches for a leak
            )
        return self._pool

    def _cluster(self) -> Executor:
        with needs_extra("cluster"):
            from distributed import Client
        try:
            client = Client(self._scheduler, timeout=30, set_as_default=False)
            self._closing.enter_context(client)
            client.wait_for_workers(1, timeout=_IDLE_SECONDS)
        except (OSError, ValueError) as error:
            raise RemoteError(
                f"{self._scheduler}: no Dask scheduler with workers answers here ({one_line(error)})"
            ) from None
        self._count = sum(client.nthreads().values())
        executor: Executor = client.get_executor(pure=False)
        return executor


def _batches(items: Iterable[_Item], weight: Callable[[_Item], float]) -> Iterator[tuple[list[_Item], float]]:
    """Yield each batch with its weight. That is at least 1, and far more for one very long page."""
    batch: list[_Item] = []
    total = 0.0
    for item in items:
        batch.append(item)
        total += weight(item)
        if total >= 1 or len(batch) == _BATCH_ITEMS:
            yield batch, max(total, 1)
            batch, total = [], 0.0
    if batch:
        yield batch, 1


def _run(step: Callable[[_Item], _Result], batch: list[_Item]) -> list[_Result]:
    return [step(item) for item in batch]


def _prepare_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which stops its workers
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)  # a last search of the caches for garbage would take seconds
    threading.Thread(target=_leave_with, args=[parent], daemon=True).start()


def _leave_with(parent: int) -> None:
    """End this worker once its run has ended. A run that is killed cannot see to that itself."""
    import psutil  # type: ignore[import-untyped]

    with suppress(psutil.NoSuchProcess):
        run = psutil.Process(parent)
        while run.is_running() and run.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_SECONDS_A_LOOK)
    os._exit(1)
