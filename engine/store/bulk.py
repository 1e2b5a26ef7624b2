"""What makes it quicker to pass a whole world through Python."""

import gc
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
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


def made_ahead(batches: Iterator[T]) -> Iterator[T]:
    """The same batches. Each is made while the caller waits for Neo4j to take the one before."""
    with ThreadPoolExecutor(1) as maker:
        coming = maker.submit(lambda: next(batches, None))
        while (batch := coming.result()) is not None:
            coming = maker.submit(lambda: next(batches, None))
            yield batch
