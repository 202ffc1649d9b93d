"""Cutting a source into sections, which are read, and those into chunks, which are searched."""

import re
from collections.abc import Iterator
from typing import NamedTuple

SECTION = 6000
"""A source of up to this many characters is read whole."""
CHUNK = 1200

_BREAKS = (r"\n(?=#{1,2} )", r"\n(?=#{3,6} )", r"\n\s*\n", r"[。！？]|[.!?]\s", r"\s")
_HEADING = re.compile(r"(?m)^#{1,6} +(.{1,200})")


class Chunk(NamedTuple):
    section: int
    line: int
    heading: str
    """The last one before it."""
    text: str


def chunks_of(text: str) -> Iterator[Chunk]:
    """Their texts add up to the whole."""
    line, heading = 1, ""
    for number, section in enumerate(_cut(text, SECTION), start=1):
        for part in _cut(section, CHUNK):
            yield Chunk(number, line, "" if _HEADING.match(part.lstrip()) else heading, part)
            line += part.count("\n")
            heading = [heading, *_HEADING.findall(part)][-1]


def _cut(text: str, size: int) -> Iterator[str]:
    """At a heading if there is one, else at a paragraph, a sentence or a word."""
    start = 0
    while len(text) - start > size:
        window = text[start + size // 4 : start + size]
        ends = ([found.end() for found in re.finditer(mark, window)] for mark in _BREAKS)
        end = start + size // 4 + next((found[-1] for found in ends if found), len(window))
        yield text[start:end]
        start = end
    yield text[start:]
