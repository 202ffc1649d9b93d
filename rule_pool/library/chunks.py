"""Cutting a source into sections, which are read, and those into chunks, which are searched."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rule_pool.text.cutting import cut

SECTION = 6000
"""A source of up to this many characters is read whole."""
CHUNK = 1200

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
    for number, section in enumerate(cut(text, SECTION, SECTION // 4), start=1):
        for part in cut(section, CHUNK, CHUNK // 4):
            yield Chunk(number, line, "" if _HEADING.match(part.lstrip()) else heading, part)
            line += part.count("\n")
            heading = [heading, *_HEADING.findall(part)][-1]
