"""Independent calls, side by side."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def parallel_map(work: Callable[[T], R], items: Sequence[T], limit: int) -> list[R]:
    """Results in order. On an error the calls under way finish, since they are paid for, and no more start."""
    if limit == 1 or len(items) <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(limit) as pool:
        return list(pool.map(work, items))
