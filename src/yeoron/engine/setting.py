"""The store and the workers that serve the job in hand."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import polars as pl

from yeoron.device import using_device

if TYPE_CHECKING:
    from yeoron.engine.cluster import Cluster
    from yeoron.engine.store import Store

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Setting:
    store: "Store"
    cluster: "Cluster | None"


_setting: ContextVar[Setting | None] = ContextVar("setting", default=None)


def current() -> Setting | None:
    return _setting.get()


@contextmanager
def working(
    store: Path | None = None, *, ray: str | bool | None = None, device: str | None = None
) -> Iterator[Setting]:
    """Inside the block, scores are kept in `store`, or else in a file that goes with the block.

    `ray` is a cluster's address, or True for a cluster of this machine alone; `device` is then its
    workers'. A block inside another takes from it what it does not name itself.
    """
    from yeoron.engine.store import open_store

    outer = current()
    with ExitStack() as stack:
        cluster = outer.cluster if outer else None
        if ray:
            from yeoron.engine.cluster import joining

            cluster = stack.enter_context(joining(ray, device))
        elif device:
            stack.enter_context(using_device(device))
        kept = outer.store if outer and not store else stack.enter_context(open_store(store))
        stack.callback(_setting.reset, _setting.set(setting := Setting(kept, cluster)))
        yield setting


def spread(
    work: Callable[[Item], Result], items: Iterable[Item], networks: bool = False
) -> Iterator[Result]:
    """`map`, on the cluster if there is one. There, `work` and the items must pickle.

    `networks` says that the work runs a model, and so may want a GPU.
    """
    if (setting := current()) and setting.cluster:
        return setting.cluster.map(work, items, networks)
    return _overlapped(work, items) if networks and pl.thread_pool_size() > 1 else map(work, items)


def _overlapped(work: Callable[[Any], Result], items: Iterable[Any]) -> Iterator[Result]:
    """Two items at a time, so that one's steps in Python leave no core idle."""
    pool = ThreadPoolExecutor(2)
    started: deque[Future[Result]] = deque()
    # A network's batch takes a few milliseconds, and would wait as long again for Python's lock.
    usual_wait = sys.getswitchinterval()
    sys.setswitchinterval(min(usual_wait, 0.0005))
    try:
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > 2:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        sys.setswitchinterval(usual_wait)
