"""Putting items into batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def in_batches(
    items: Iterable[T], most: int | None = None, fits: Callable[[Sequence[T]], bool] | None = None
) -> Iterator[list[T]]:
    """In order, each batch as full as `most` items and `fits` allow. An item that fits nowhere goes alone."""
    batch: list[T] = []
    for item in items:
        if batch and (len(batch) == most or (fits and not fits([*batch, item]))):
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch
