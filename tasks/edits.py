"""The passages that comments are about, and putting the answers back in their place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rule_pool.documents import Document
from rule_pool.records import Comment

_MARKER = re.compile(r"[ \t]*(?:(?:[-*+>]|#+|\d+[.)]) +)?")


@dataclass
class Edit:
    """A span of the text, the comments on it, and the writer's answer to them."""

    start: int
    end: int
    text: str
    comments: list[Comment] = field(default_factory=list)
    decision: Literal["open", "accepted", "declined"] = "open"
    reason: str = "the writer gave no usable answer"
    rewrite: str = ""

    def accept(self, rewrite: str, reason: str) -> None:
        if rewrite.strip() == self.text.strip():
            self.decision, self.reason = "declined", "the writer left the words as they were"
        else:
            self.decision, self.reason, self.rewrite = "accepted", reason, rewrite


def passages(document: Document, comments: Sequence[Comment]) -> list[Edit]:
    """The sentences that the comments quote, in order, merged where they overlap."""
    sentences = iter(sorted(document.sentences(), key=lambda s: s.start) if comments else ())
    sentence = next(sentences, None)
    edits: list[Edit] = []
    for comment in sorted(comments, key=lambda comment: document.span(comment.evidence)):
        start, end = document.span(comment.evidence)
        while sentence and sentence.start < end:
            if sentence.end > start:
                start, end = min(start, sentence.start), max(end, sentence.end)
            sentence = next(sentences, None)
        if not edits or start >= edits[-1].end:
            edits.append(Edit(start, end, ""))
        edit = edits[-1]
        edit.end = max(edit.end, end)
        edit.text = document.source[edit.start : edit.end]
        edit.comments.append(comment)
    return edits


def in_batches(edits: Sequence[Edit], most: int, characters: int) -> list[list[Edit]]:
    """A passage that is too long for any batch is left out."""
    batches: list[list[Edit]] = []
    room = 0
    for edit in edits:
        size = len(edit.text) + sum(len(c.evidence.quote) + len(c.evidence.note) for c in edit.comments)
        if size > characters:
            continue
        if size > room or len(batches[-1]) == most:
            batches.append([])
            room = characters
        batches[-1].append(edit)
        room -= size
    return batches


def spliced(text: str, edits: Sequence[Edit], without: Edit | None = None) -> str:
    """The text with its accepted edits made. The last comes first, so that the others' offsets hold."""
    for edit in reversed(edits):
        if edit.decision == "accepted" or edit is without:
            before, after = text[: edit.start], text[edit.end :]
            text = before + edit.rewrite + after if edit.rewrite else _closed_up(before, after)
    return text


def _closed_up(before: str, after: str) -> str:
    """A deletion takes along the line or paragraph that it empties, or else a space."""
    line = before.rfind("\n") + 1
    left_over, _, below = after.partition("\n")
    if left_over.strip() or not _MARKER.fullmatch(before, line):
        return before + after[1:] if after.startswith(" ") else before.rstrip(" ") + after
    above = before[:line]
    if not below.strip():
        return above.rstrip() + after
    return above + (below.lstrip("\r\n") if not above or above.endswith(("\n\n", "\n\r\n")) else below)
