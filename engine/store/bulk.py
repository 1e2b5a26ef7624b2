"""What makes it quicker to pass a whole world through Python."""

import gc
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def uncollected() -> Iterator[None]:
    """A big world is millions of objects and no cycles, which the collector would look through again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def one_ahead(works: Iterable[Callable[[], T]]) -> Iterator[T]:
    """The result of each, in order. The next is made while the caller waits for Neo4j to take this one."""
    with ThreadPoolExecutor(1) as pool:
        ready: Future[T] | None = None
        for work in works:
            coming = pool.submit(work)
            if ready:
                yield ready.result()
            ready = coming
        if ready:
            yield ready.result()
