"""What the readers of reStructuredText and AsciiDoc share: both formats are read line by line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rule_pool.documents.blocks import Builder, Kind
from rule_pool.system.errors import InputError

MARKUP_LIMIT = 400_000

_LINE = re.compile(r"([^\S\r\n]*+)([^\r\n]*+)(?:\r\n?|\n|\Z)")


class Line(NamedTuple):
    """A line without the spaces around it, and where that stands in the source."""

    text: str
    indent: int
    start: int
    end: int


def lines_of(source: str) -> Iterator[Line]:
    """The last is always blank."""
    breaks = max(source.count("\n"), source.count("\r"))
    if breaks + sum(map(source.count, "*`|[\\")) > MARKUP_LIMIT:
        raise InputError(f"More than the limit of {MARKUP_LIMIT:,} lines and marks.", hint="Split it.")
    for line in _LINE.finditer(source, int(source.startswith("\ufeff"))):
        text, start = line[2].rstrip(), line.start(2)
        yield Line(text, len(line[1].expandtabs()), start, start + len(text))


class Paragraphs:
    """Gathers lines into blocks, and reads their inline markup.

    Of a match of `inline`, the group whose name starts with `code` is hidden, `text` is read, and `label` is
    read but never fixed. `space` stands for one, and the rest is markup.
    """

    def __init__(self, source: str, builder: Builder, inline: re.Pattern[str]) -> None:
        self._source, self._builder, self._inline = source, builder, inline
        self.kind: Kind = "paragraph"
        self.lines = 0
        """How many the block in hand has."""
        self.start = self.end = 0

    def begin(self, kind: Kind = "paragraph") -> None:
        """End the block in hand, and start another."""
        if self.lines:
            self._builder.begin(self.kind)
            self.read_inline(self.start, self.end)
            self._builder.begin()
        self.kind, self.lines = kind, 0

    def add(self, start: int, end: int) -> None:
        if start < end:
            if not self.lines:
                self.start = start
            self.end, self.lines = end, self.lines + 1

    def whole(self, kind: Kind, start: int, end: int) -> None:
        """A block of one line."""
        self.begin(kind)
        self.add(start, end)
        self.begin()

    def read_inline(self, start: int, end: int) -> None:
        source, builder = self._source, self._builder
        for markup in self._inline.finditer(source, start, end):
            builder.add_lines(source[start : markup.start()], start)
            builder.include(*markup.span())
            if (part := markup.lastgroup) == "space":
                builder.add(" ", *markup.span())
            elif part:
                builder.add_lines(markup[part], markup.start(part), code=part.startswith("code"))
                if part.startswith("label"):
                    builder.unfixable.append(markup.span())
            start = markup.end()
        builder.add_lines(source[start:end], start)
