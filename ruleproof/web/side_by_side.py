"""An edition in rows beside its original, so that a missing passage leaves a gap and shifts nothing."""

from collections import deque
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from rule_pool.documents import Document
from ruleproof.web.prose import passages
from tasks.editions.differences import paired
from tasks.editions.outline import Part


class _Column:
    def __init__(self, document: Document) -> None:
        self._source, self._waiting = document.source, deque(passages(document.source))
        self._cell: list[Markup] = []
        self._drawn = self._read = 0

    def read(self, parts: Sequence[Part]) -> None:
        self._read = parts[-1].end if parts else self._read
        while self._waiting and self._waiting[0].end <= self._read:
            self._drawn, html = self._waiting.popleft()
            self._cell.append(html)

    @property
    def is_inside_a_block(self) -> bool:
        """A list or a table is compared by the line, and drawn whole."""
        return bool(self._waiting and self._source[self._drawn : self._read].strip())

    def take(self) -> Markup:
        cell, self._cell = Markup().join(self._cell), []
        return cell


def side_by_side(original: Document, edition: Document) -> Iterator[tuple[Markup, Markup]]:
    left, right = _Column(original), _Column(edition)
    for pair in paired(original, edition):
        left.read(pair.original)
        right.read(pair.edition)
        if not (left.is_inside_a_block or right.is_inside_a_block) and any(
            row := (left.take(), right.take())
        ):
            yield row
