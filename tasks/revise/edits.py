"""The passages that comments are about, and putting the answers back in their place."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

from prompts import is_echo
from rule_pool.documents import Document
from rule_pool.records import Comment
from rule_pool.text.line_endings import with_endings_of

_PAIRED = re.compile(r'\*\*|__|~~|[*`"\[(“（「]|\b_|_\b')
_AS_OPENED = str.maketrans("])”）」", "[(“（「")
_CLOSING = re.compile(r"(?:[*_~]|\]\([^()\n]*\)|\]\[[^\]\n]*\])*")
_MARKER = re.compile(r"[ \t]*(?:(?:[-*+>]|#+|\d+[.)]) +)?")

_STAND_IN = re.compile(
    r"(?im)^[ \t*_>.…]*[\[(（【<]"
    r"(?=[^\n]{0,80}(?:rest|remain(?:der|ing)|sections?|paragraphs?|content|text|其[余餘他它]|以下|后文|内容))"
    r"[^\n]{0,100}(?:unchanged|the same|as before|as above|omitted|continues|不[变變]|同上|同前|省略)"
    r"[^\n]{0,40}[\])）】>][ \t\r*_.…]*$"
)
_TALK = re.compile(
    r"(?im)(?:^|(?<=[.!?] )|(?<=[(（。]))(?:(?:here is |here['’]s )?(?:the|this) )?"
    r"(?:(?:original|revised|rewritten) (?:sentence|passage|text)\b(?! of)|(?:修改|改写)后的(?:句子|段落|文本))"
)


@dataclass
class Edit:
    """A span of the text, the comments on it, and the writer's answer to them."""

    start: int
    end: int
    text: str
    comments: list[Comment] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)
    """The quotes that point at words, not at a whole sentence."""
    decision: Literal["open", "accepted", "declined"] = "open"
    reason: str = "the writer gave no usable answer"
    rewrite: str = ""

    def accept(self, rewrite: str, reason: str, fault: str = "") -> None:
        """Unless something is wrong with the rewrite, such as a `fault` that the caller found."""
        if rewrite.strip() == self.text.strip():
            self.decision, self.reason = "declined", "the writer left the words as they were"
        elif unfit := why_unfit(rewrite, self.text):
            self.reason = unfit
        elif fault:
            self.reason = f"the writer's rewrite {fault}"
        else:
            self.decision, self.reason, self.rewrite = "accepted", reason, rewrite


def why_unfit(rewrite: str, before: str) -> str:
    """What rules out a rewrite of any size, from any writer."""
    if is_echo(rewrite, before):
        return "the writer's rewrite copied part of its prompt"
    if is_abridged(rewrite, before):
        return "the writer left out part of the text as unchanged"
    if _TALK.search(rewrite) and not _TALK.search(before):
        return "the writer's rewrite held a remark on itself"
    return ""


def is_abridged(rewrite: str, before: str) -> bool:
    """Whether a line such as "[rest unchanged]" stands in for text that the writer did not care to repeat."""
    return any(line[0].strip() not in before for line in _STAND_IN.finditer(rewrite))


def passages(document: Document, comments: Sequence[Comment]) -> list[Edit]:
    """The sentences that the comments quote, in order, merged where they overlap."""
    edits: list[Edit] = []
    for comment in sorted(comments, key=lambda comment: document.span(comment.evidence)):
        start, end = document.span(comment.evidence)
        touched = document.sentences_at(start, end)
        is_phrase = not any(start <= s.start and s.end <= end for s in touched)
        start, end = min([start, *(s.start for s in touched)]), max([end, *(s.end for s in touched)])
        start, end = _with_its_markup(document.source, start, end)
        if not edits or start >= edits[-1].end:
            edits.append(Edit(start, end, ""))
        edit = edits[-1]
        edit.end = max(edit.end, end)
        edit.text = document.source[edit.start : edit.end]
        edit.comments.append(comment)
        if is_phrase:
            edit.phrases.append(comment.evidence.quote)
    return edits


def unpaired(text: str) -> set[str]:
    """The marks of emphasis, code, brackets and quotation whose partner lies outside a text."""
    return {mark for mark, count in Counter(_PAIRED.findall(text.translate(_AS_OPENED))).items() if count % 2}


def _with_its_markup(source: str, start: int, end: int) -> tuple[int, int]:
    """A sentence runs from word to word, which would part `**Date:** today` from its opening mark."""
    opened, closed = _marks_around(source, start, end)
    spans = product((start, opened), (end, closed))
    return min(spans, key=lambda span: len(unpaired(source[span[0] : span[1]])))


def _marks_around(source: str, start: int, end: int) -> tuple[int, int]:
    closing = _CLOSING.match(source, end)
    return len(source[:start].rstrip("*_~[")), closing.end() if closing else end


def spliced(text: str, edits: Sequence[Edit]) -> str:
    """The text with its accepted edits made. The last comes first, so that the others' offsets hold."""
    for edit in reversed(edits):
        if edit.decision == "accepted":
            start, end, words = edit.start, edit.end, with_endings_of(text, edit.rewrite)
            text = text[:start] + words + text[end:] if words else _deleted(text, start, end)
    return text


def _deleted(text: str, start: int, end: int) -> str:
    """Markup that would be left empty goes too, and the mark of a quotation that goes on in its line stays."""
    words, (opened, closed) = text[start:end], _marks_around(text, start, end)
    before, after = text[:start].rstrip(" "), text[end:].lstrip(" ")
    if words.count('"') == 1 and words.startswith('"') and after[:1].strip():
        return f'{text[:start]}"{after}'
    if words.count('"') == 1 and words.endswith('"') and before.rpartition("\n")[2].count('"') % 2:
        return f'{before}"{text[end:]}'
    if opened < start and closed > end and not text.endswith("![", 0, start):
        start, end = opened, closed
    return _joined_after_deletion(text[:start], text[end:])


def _joined_after_deletion(before: str, after: str) -> str:
    """A deletion takes along the line or paragraph that it empties, or else a space."""
    line = before.rfind("\n") + 1
    left_over, _, below = after.partition("\n")
    if left_over.strip() or not _MARKER.fullmatch(before, line):
        return before + after[1:] if after.startswith(" ") else before.rstrip(" ") + after
    above = before[:line]
    if not below.strip():
        return above.rstrip() + after
    return above + (below.lstrip("\r\n") if not above or above.endswith(("\n\n", "\n\r\n")) else below)
