"""An edition in rows beside its original, so that a missing passage leaves a gap and shifts nothing."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from gates.approval.replacing import live_text
from rule_pool.documents import Document, parse
from rule_pool.facts import Fact
from rule_pool.ledger.events.jobs import Submitted
from rule_pool.ledger.job import load_job
from rule_pool.ledger.versions import PublishedDocument, find_document
from rule_pool.text.changes import added_spans
from rule_pool.workspace import Workspace
from ruleproof.web.prose import Mark, passages
from tasks.editions.alignment import Pair
from tasks.editions.differences import differences, paired
from tasks.editions.outline import Part


class _Column:
    def __init__(self, document: Document, marks: Sequence[Mark]) -> None:
        self._source, self._waiting = document.source, deque(passages(document.source, marks))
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


class Beside(NamedTuple):
    original: str
    is_stale: bool
    rows: list[tuple[Markup, Markup]]
    differences: list[Fact | str]


def live_document(workspace: Workspace, document: PublishedDocument) -> Document:
    job = load_job(workspace.ledger, document.latest.job.id)
    return parse(live_text(workspace, document), job.formats[job.revision])


def beside_its_original(workspace: Workspace, order: Submitted, edition: Document) -> Beside | None:
    """The original as it is live today. What differs is marked on both sides, and so is what has changed in it."""
    ledger, tie = workspace.ledger, order.edition
    if not tie or not (document := find_document(ledger, tie.of)) or not document.live:
        return None
    original = live_document(workspace, document)
    pairs = paired(original, edition)
    found = differences(pairs, workspace.settings.glossary)
    ours = [Mark(*original.span(one.original), "differs") for one in found if one.original]
    theirs = [Mark(*edition.span(one.edition), "differs") for one in found if one.edition]
    translated = next(
        (one.text(ledger) for one in document.versions if one.published.revision == tie.revision),
        original.source,
    )
    ours += (Mark(one.start, one.stop, "new") for one in added_spans(translated, original.source))
    rows = list(_rows(pairs, _Column(original, ours), _Column(edition, theirs)))
    return Beside(tie.of, translated != original.source, rows, list(dict.fromkeys(one.note for one in found)))


def _rows(pairs: Sequence[Pair], left: _Column, right: _Column) -> Iterator[tuple[Markup, Markup]]:
    for pair in pairs:
        left.read(pair.original)
        right.read(pair.edition)
        if not (left.is_inside_a_block or right.is_inside_a_block) and any(
            row := (left.take(), right.take())
        ):
            yield row
