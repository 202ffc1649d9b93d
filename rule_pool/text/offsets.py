"""Tracing positions in a derived text back to the text that it came from."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, count
from operator import add

Span = tuple[int, int]
Piece = tuple[str, int, int]
"""Some derived text, and the start and end of what it stands for."""

_RETURN = re.compile(r"\r\n?")
_CONTINUES = bytes(0x80 <= byte < 0xC0 for byte in range(256))


class Trace:
    """A piece as long as its origin maps character by character. Any other, such as `&amp;`, maps whole."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces

    @cached_property
    def text(self) -> str:
        return "".join([piece[0] for piece in self._pieces])

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate([len(piece[0]) for piece in self._pieces])]

    def origin(self, start: int, end: int) -> Span:
        first = self._character(start)
        return first[0], self._character(end - 1)[1] if end > start else first[0]

    def derived(self, position: int) -> int:
        """The way back: how much of the derived text comes from before this position."""
        index = bisect_right(self._pieces, position, key=lambda piece: piece[2])
        if index == len(self._pieces):
            return self._offsets[index]
        text, start, _ = self._pieces[index]
        return self._offsets[index] + min(max(position - start, 0), len(text))

    def _character(self, offset: int) -> Span:
        index = min(bisect_right(self._offsets, offset), len(self._pieces)) - 1
        text, start, end = self._pieces[index]
        if len(text) != end - start:
            return start, end
        start += offset - self._offsets[index]
        return start, start + 1


class Spans:
    """Some spans of one text, ready to be compared with many others."""

    def __init__(self, spans: Iterable[Span]) -> None:
        ordered = sorted(spans)
        self._starts = [start for start, _ in ordered]
        self._reach = [0, *accumulate((end for _, end in ordered), max)]

    def overlap(self, start: int, end: int) -> bool:
        return self._reach[bisect_left(self._starts, end)] > start

    def cover(self, start: int, end: int) -> bool:
        """Whether one of them holds all of it."""
        return self._reach[bisect_right(self._starts, start)] >= end


def with_pieces(text: str, pieces: Iterable[Piece]) -> str:
    """With each in place of what it stands for. They come in order, and do not overlap."""
    parts: list[str] = []
    done = 0
    for new, start, end in pieces:
        parts += text[done:start], new
        done = end
    return "".join([*parts, text[done:]])


def continuation_bytes(text: str) -> Sequence[int]:
    """Where they are in its UTF-8. A byte's offset, less those before it, is an index of `text`."""
    if text.isascii():
        return ()
    *runs, _ = text.encode().translate(_CONTINUES).split(b"\1")
    return array("I", map(add, accumulate(map(len, runs)), count()))


def substituted(text: str, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> Trace:
    """With each match of a pattern replaced, as by `re.sub`."""
    pieces: list[Piece] = []
    done = 0
    for found in pattern.finditer(text):
        pieces += (text[done : found.start()], done, found.start()), (new(found), *found.span())
        done = found.end()
    return Trace([*pieces, (text[done:], done, len(text))])


def with_line_feeds(text: str) -> Trace:
    """With every line ending as LF, so that `$` and `\\n` in a pattern mean the same in any file."""
    return substituted(text, _RETURN, lambda _: "\n")
