"""A text's findings, each beside the passage that it is about."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from gates.approval import discussion
from gates.approval.repeats import rows_to_show
from rule_pool.documents import Document, parse
from rule_pool.facts import Fact
from rule_pool.ledger.job import Job
from rule_pool.ledger.rule_versions import words_of
from rule_pool.records import Evidence, Row, rule_words
from rule_pool.workspace import Workspace
from ruleproof.web.pictures import Pictures, pictures_of
from ruleproof.web.prose import Mark, passages


@dataclass(frozen=True)
class Note:
    row: Row
    words: Fact
    """The rule's own."""
    evidence: tuple[Evidence, ...]

    @property
    def kind(self) -> str:
        return "waived" if self.row.vouched else self.row.status


@dataclass(frozen=True)
class Remark:
    """A critic's point, and what was said of it."""

    heading: str
    lines: tuple[str | Fact, ...]
    kind: str


@dataclass
class Line:
    """A passage, and the notes in its margin."""

    html: Markup
    notes: list[Note] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


@dataclass
class Annotated:
    lines: list[Line]
    unplaced: list[Note]
    """What was not checked, and what concerns the whole text."""
    remarks: list[Remark]
    """Those on something missing, or on words that have since changed."""
    passed: list[Row]


def annotated_job(workspace: Workspace, job: Job) -> Annotated:
    """Without a contract for this very text, nothing is marked and nothing is said to have passed."""
    rows = rows_to_show(job) if job.contracts and job.contract.revision == job.revision else []
    document = job.document() if job.text else parse("")
    return annotated(
        workspace, rows, document, pictures_of(workspace, job.order), list(_remarks(job, document))
    )


def annotated(
    workspace: Workspace,
    rows: Sequence[Row],
    document: Document,
    pictures: Pictures,
    remarks: Sequence[tuple[Mark | None, Remark]] = (),
) -> Annotated:
    todays = {(rule.id, rule.version): rule.text for rule in workspace.rules}
    noted = [row for row in rows if row.status in ("violated", "unknown", "waived") or row.vouched]
    noted.sort(key=lambda row: (row.status in ("violated", "unknown"), row.risk), reverse=True)
    placed: list[tuple[Mark, Note, Evidence]] = []
    unplaced = []
    for row in noted:
        words = todays.get((row.rule_id, row.version)) or words_of(workspace.ledger, row)
        note = Note(row, rule_words(row.rule_id, words), ())
        spans = {evidence: _span(document, evidence) for evidence in row.evidence}
        placed += [(Mark(*span, note.kind), note, evidence) for evidence, span in spans.items() if span]
        elsewhere = tuple(evidence for evidence, span in spans.items() if not span)
        if elsewhere or not spans or row.status == "unknown":
            unplaced.append(Note(row, note.words, elsewhere))
    marks = [*(mark for mark, _, _ in placed), *(mark for mark, _ in remarks if mark)]
    found = passages(document.source, marks, pictures)
    lines, ends = [Line(passage.html) for passage in found] or [Line(Markup())], [one.end for one in found]

    def line_of(mark: Mark) -> int:
        return min(bisect_right(ends, mark.start), len(lines) - 1)

    by_line: dict[tuple[int, str], tuple[Note, list[Evidence]]] = {}
    for mark, note, evidence in sorted(placed, key=lambda one: one[0]):
        by_line.setdefault((line_of(mark), note.row.rule_id), (note, []))[1].append(evidence)
    for (number, _), (note, quoted) in by_line.items():
        lines[number].notes.append(
            Note(note.row, note.words, tuple({(e.quote, e.note, e.line): e for e in quoted}.values()))
        )
    loose: list[Remark] = []
    for anchor, remark in remarks:
        (lines[line_of(anchor)].remarks if anchor else loose).append(remark)
    shown = {row.rule_id for row in noted}
    return Annotated(lines, unplaced, loose, [row for row in rows if row.rule_id not in shown])


def _remarks(job: Job, document: Document) -> Iterator[tuple[Mark | None, Remark]]:
    for one in discussion.by_urgency(job.thread, job.revision):
        kind = "waived"
        if one.is_open_in(job.revision):
            kind = "violated"
        elif one.is_unchecked_in(job.revision):
            kind = "unknown"
        remark = Remark(discussion.heading(one, job.revision), discussion.thread_of(one), kind)
        span = _span(document, one.remark.evidence)
        yield Mark(*span, kind) if span else None, remark


def _span(document: Document, evidence: Evidence) -> tuple[int, int] | None:
    """Words found in an earlier revision, or in the file before it was converted, are sought again."""
    if not evidence.quote:
        return None
    if evidence.line <= document.source.count("\n") + 1:
        start, end = document.span(evidence)
        if document.source[start:end] == evidence.quote:
            return start, end
    found = document.find(evidence.quote)
    return document.span(found) if found else None
