"""Shortening users' words, and long lists, for a message or a table."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

AND_MORE = "and {count:,} more"


def clipped(text: str, most: int = 200) -> str:
    """On one line, with an ellipsis in place of whatever follows `most` characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[:most]}…"


def first_few(items: Iterable[T], most: int = 3, rest: str = "") -> list[T | str]:
    """The first items and, if there are others, "and N more". `rest` says what they are, or where."""
    every = list(items)
    if len(every) <= most:
        return [*every]
    return [*every[:most], f"{AND_MORE.format(count=len(every) - most)} {rest}".rstrip()]


def some_of(items: Iterable[str], most: int = 3, between: str = ", ") -> str:
    """`first_few` on one line."""
    return between.join(first_few(items, most))
