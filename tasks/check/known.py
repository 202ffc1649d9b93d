"""Telling new findings from those that a file already had. A finding goes by its words, never by its line."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from rule_pool.documents import Document, fold
from rule_pool.records import Evidence, Observation, Row
from rule_pool.system.files import digest

T = TypeVar("T")


class Mark(NamedTuple):
    what: str
    """A digest of the words and their sentence. Findings with the same one are the same finding."""
    near: str
    """A digest of the text around. Where a file now has one more of a finding, it tells which is the new one."""


Marks = Mapping[str, Sequence[Mark]]
"""By rule."""


class Marker:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._near = cache(self._near_to)

    def mark(self, evidence: Evidence) -> Mark:
        if not evidence.quote:  # without its figures, so that a text which was too long may still change
            return Mark(_short(re.sub(r"\d[\d,]*", "", evidence.exact_note) or self._document.source), "")
        index, sentences = self._place(evidence)
        return Mark(_short(fold(evidence.quote), *sentences), self._near(index))

    def marks(self, rows: Iterable[Row]) -> dict[str, list[Mark]]:
        return {row.rule_id: list(map(self.mark, row.evidence)) for row in rows if row.status == "violated"}

    def sentences(self, evidence: Evidence) -> list[str]:
        return self._place(evidence)[1]

    def _place(self, evidence: Evidence) -> tuple[int, list[str]]:
        """The index of its block, and the sentences that it touches. Markup and code go by their line."""
        document, (start, end) = self._document, self._document.span(evidence)
        index = nearest = bisect_right(document.blocks, start, key=lambda block: block.start) - 1
        while index > 0 and document.blocks[index].kind == "alt" and document.blocks[index].end <= start:
            index -= 1  # to the paragraph around the picture
        if index >= 0 and (sentences := document.blocks[index].sentences_at(start, end)):
            return index, [fold(sentence.text) for sentence in sentences]
        return nearest, [fold(document.source[start - min(evidence.column - 1, 80) : end])]

    def _near_to(self, index: int) -> str:
        blocks = self._document.blocks[max(index - 1, 0) : index + 1]
        return _short(*(fold(block.text) for block in blocks))[:6]


def unmatched(findings: Sequence[T], mark_of: Callable[[T], Mark], marks: Iterable[Mark]) -> list[T]:
    """Each mark takes one finding away: first one in the same surroundings, and then any."""
    if not (known := Counter(marks)):
        return list(findings)
    moved = []
    for finding in findings:
        if known[mark := mark_of(finding)]:
            known[mark] -= 1
        else:
            moved.append((finding, mark.what))
    unclaimed, left = Counter(mark.what for mark in known.elements()), []
    for finding, what in moved:
        if unclaimed[what]:
            unclaimed[what] -= 1
        else:
            left.append(finding)
    return left


class Known:
    """What one file already had."""

    def __init__(
        self,
        document: Document,
        marks: Marks,
        sentences: Collection[str] = (),
        new_rules: Collection[str] = (),
    ) -> None:
        """`sentences` are those of an earlier version, which `new_rules` were never held against."""
        self._new_rules = new_rules
        self._marker, self._marks, self._sentences = Marker(document), marks, sentences
        self.excused: Counter[str] = Counter()
        """How many findings of each rule were not new."""

    def new(self, rule_id: str, findings: Sequence[Evidence]) -> list[Evidence]:
        new = unmatched(findings, self._marker.mark, self._marks.get(rule_id, ()))
        self.excused[rule_id] += len(findings) - len(new)
        return new

    def without_old(self, verdict: Observation) -> Observation:
        """No model is paid to judge the earlier version: its finding is old if the sentence is."""
        if verdict.status != "violated" or not verdict.evidence or verdict.rule_id in self._new_rules:
            return verdict
        unexcused = self.new(verdict.rule_id, verdict.evidence)
        new = tuple(
            each
            for each in unexcused
            if not each.quote or any(one not in self._sentences for one in self._marker.sentences(each))
        )
        self.excused[verdict.rule_id] += len(unexcused) - len(new)
        all_old = {"status": "waived", "note": "", "evidence": ()}
        return verdict.model_copy(update={"evidence": new} if new else all_old)


def _short(*parts: str) -> str:
    return digest(*parts)[:16]
