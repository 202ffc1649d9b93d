"""Turning violations into comments, and comments into the smallest edits that answer them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rule_pool.detectors import apply_fixes
from rule_pool.documents import Document, parse
from rule_pool.ledger.events.jobs import Author
from rule_pool.ledger.job import Job
from rule_pool.records import Comment, Evidence, Format, Row
from rule_pool.rules.detection import detect
from rule_pool.rules.rule import Rule
from rule_pool.rules.selection import BRIEF, EDITOR
from tasks.models.model import Model
from tasks.revise.answering import Revised, answer_all
from tasks.revise.edits import Edit, passages, spliced
from tasks.revise.rewriting import Assignment, as_document, mend_passages, rewrite


class Mended(NamedTuple):
    text: str
    author: Author
    comments: list[Comment]
    """Each with its answer."""


def open_comments(rows: Iterable[Row]) -> list[Comment]:
    """A comment for each finding. A tie gets none: mending it would be picking a side."""
    violated = (row for row in rows if row.status == "violated" and not row.tied)
    return [
        Comment(rule_id=row.rule_id, evidence=evidence)
        for row in violated
        for evidence in row.evidence or [Evidence(note=row.note)]
    ]


def request_for_changes(job: Job) -> list[Comment]:
    if not job.instruction:
        return []
    comment = Comment(rule_id="", evidence=Evidence(note=job.instruction.reason))
    return [
        _answered(comment, "accepted", "the person supplied the text")
        if job.instruction.revision
        else comment
    ]


def mend(
    document: Document, comments: Sequence[Comment], writer: Model | None, assignment: Assignment
) -> Mended:
    """The writer's changes, then code's fixes."""
    pending = [comment for comment in comments if comment.decision == "open"]
    by_code = [c for c in pending if c.evidence.fix is not None and c.evidence.quote]
    if by_code and apply_fixes(document, [c.evidence for c in by_code]) == document.source:
        by_code = []  # code found them unsafe, so they are the writer's
    fixable = set(by_code)
    theirs = [comment for comment in pending if comment not in fixable]
    revised = None
    if writer and any(comment.point for comment in theirs):
        revised = answer_all(writer, document.source, theirs, assignment)
    text, answers = revised or _passages_then_whole(document, theirs, writer, assignment)
    author: Author = "detector" if text == document.source else "writer"
    answers |= {comment: _answered(comment, "accepted", "replaced by code") for comment in by_code}
    text = _fixed(text, document.format, by_code, assignment.rules)
    return Mended(text, author, [answers.get(c, c) for c in comments])


def _passages_then_whole(
    document: Document, comments: Sequence[Comment], writer: Model | None, assignment: Assignment
) -> Revised:
    edits = passages(document, [comment for comment in comments if _is_about_a_passage(comment)])
    text = document.source
    if writer:
        mend_passages(writer, edits, assignment)
    if edits and not spliced(text, edits).strip():
        for edit in edits:
            edit.decision, edit.reason = "open", "the writer's edits would leave no text"
    text = spliced(text, edits)
    if general := [comment for comment in comments if not _is_about_a_passage(comment)]:
        edits.append(whole := Edit(0, len(text), text, general))
        if writer:
            rewrite(writer, whole, assignment)
        text = as_document(whole.rewrite, text) if whole.decision == "accepted" else text
    return text, {
        comment: _answered(comment, edit.decision, edit.reason if writer else "no writer is set")
        for edit in edits
        for comment in edit.comments
    }


def _is_about_a_passage(comment: Comment) -> bool:
    """What a brief or an editor asks is seldom met by rewording the words that a judge quotes."""
    return bool(comment.evidence.quote) and comment.rule_id not in (BRIEF, EDITOR)


def _answered(comment: Comment, decision: str, reason: str) -> Comment:
    return comment.model_copy(update={"decision": decision, "reason": reason})


def _fixed(text: str, format: Format, comments: Sequence[Comment], rules: Mapping[str, Rule]) -> str:
    """The writer's edits moved the words, so the detectors find them again."""
    if not comments:
        return text
    document, asked = parse(text, format), {(comment.rule_id, comment.evidence.quote) for comment in comments}
    named = [rules[rule_id] for rule_id in sorted({rule_id for rule_id, _ in asked})]
    found = (seen for seen in detect(document, named) if seen.status == "violated")
    return apply_fixes(
        document, [e for seen in found for e in seen.evidence if (seen.rule_id, e.quote) in asked]
    )
