"""Local cores through joblib, or a cluster through Dask. Results come back as they finish."""

import contextlib
import itertools
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeVar

from joblib import Parallel, delayed, parallel_config

from gazekey.common.errors import GazekeyError

T = TypeVar("T")
CONNECT_SECONDS = 10
QUEUED_PER_WORKER = 2


class Workers(Protocol):
    def __call__(self, jobs: Iterable[Callable[[], T]], /) -> Iterator[T]:
        """Takes only a few jobs ahead of the results."""


@contextlib.contextmanager
def hire(jobs: int | None, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        with (
            parallel_config("loky", inner_max_num_threads=1, initializer=_start_worker),
            warnings.catch_warnings(),
        ):
            # A worker that has held films is taken for leaking and replaced, which loses nothing.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs")
            yield lambda work: _on_cores(jobs or -1, work)
    else:
        with _connect(scheduler) as client:
            yield lambda work: _on_cluster(client, work)


def _start_worker() -> None:
    os.dup2(2, 1)  # what an attack prints must not mix with the result
    _end_with_parent()


def _end_with_parent() -> None:
    """Or the workers of a killed run would linger for minutes."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, args=(os.getppid(),), daemon=True).start()


def _on_cores(cores: int, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
    pool = Parallel(cores, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    yield from pool(delayed(job)() for job in jobs)


def _connect(address: str) -> Any:
    from distributed import Client

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise GazekeyError(f"No Dask scheduler answers at {address}: {error}") from error
    return client


def _on_cluster(client: Any, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
    from distributed import as_completed

    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError as error:
        raise GazekeyError("The Dask scheduler has no workers.") from error
    threads = client.nthreads()
    if max(threads.values()) > 1:
        raise GazekeyError("The face models serve one thread. Start each Dask worker with --nthreads 1.")
    futures = (client.submit(job, pure=False) for job in jobs)
    first = list(itertools.islice(futures, QUEUED_PER_WORKER * len(threads)))
    running: Any = as_completed(first, loop=client.loop)  # type: ignore[no-untyped-call]
    del first  # a future keeps its result on the cluster
    for future in running:
        yield future.result()
        running.update(list(itertools.islice(futures, 1)))
