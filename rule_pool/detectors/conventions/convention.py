"""What a convention is, and the commonest way to write one: a pattern in the prose."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from rule_pool.detectors.base import Scan
from rule_pool.documents import Block
from rule_pool.documents.blocks import HIDDEN
from rule_pool.records import Evidence
from rule_pool.text.folding import has_han
from rule_pool.text.language import Language, language_of
from rule_pool.text.vocabulary import FUNCTION

Match = re.Match[str]

START, END = r"(?<![^\0])", r"(?![^\0])"
"""A block's edges, in the blocks joined as one text."""


@dataclass(frozen=True)
class Convention:
    find: Callable[[Scan, int], Iterator[Evidence]]
    """It is given the detector's `max`."""
    note: str
    """What it asks for. `{}` stands for the `max`."""
    partial: bool = False
    """It reports only what it is sure of, so a rule needs the judge for the rest."""
    has_limit: bool = False
    reads_markup: bool = False
    syntax: bool = False
    """It is about how Markdown is typed, and says nothing of other formats."""


def pattern(
    regex: str,
    note: str,
    fix: Callable[[Match], str | None] | None = None,
    *,
    only: Callable[[Match, Block], object] | None = None,
    partial: bool = False,
) -> Convention:
    """Each match is a finding, or each that `only` accepts."""

    def find(scan: Scan, _: int) -> Iterator[Evidence]:
        for found in re.finditer(regex, scan.document.prose):
            if not only or only(found, scan.document.locate(*found.span())[0]):
                yield finding(scan, found, note, fix(found) if fix else None)

    return Convention(find, note, partial)


def outside(language: Language, convention: Convention) -> Convention:
    """Silent in that language's sentences. Both have curly quotes, and each borrows the other's words."""

    def find(scan: Scan, most: int) -> Iterator[Evidence]:
        for found in convention.find(scan, most):
            sentences = scan.document.sentences_at(*scan.document.span(found))
            if not sentences or _language_of(sentences[0].prose) != language:
                yield found

    return replace(convention, find=find)


def _language_of(sentence: str) -> Language | None:
    """A Chinese one may be mostly Latin names, but then it has no "the" or "of", or is Chinese at both ends."""
    only_names = FUNCTION.isdisjoint(re.findall("[a-z]+", sentence.lower()))
    is_framed = has_han(sentence[:1]) and sentence.endswith(tuple("。？！："))
    return "zh" if is_framed or (only_names and has_han(sentence)) else language_of(sentence)


def finding(scan: Scan, found: Match, note: str, fix: str | None = None) -> Evidence:
    """Beside markup or code there is no fix: a space could end up on the wrong side of it."""
    document = scan.document
    block, first, last = document.locate(*found.span())
    start, end = block.trace.origin(first, last)
    before, after = block.prose[max(first - 1, 0) : first], block.prose[last : last + 1]
    around = before + found[0] + after
    plain = HIDDEN not in around and document.source[start - len(before) : end + len(after)] == around
    return document.evidence(start, end, note, fix if plain else None)


def is_typed(scan: Scan, found: Match) -> bool:
    """Whether the writer typed it so. A line wrap reads as a space, and Markdown needs one after `**注：**`."""
    block, start, end = scan.document.locate(*found.span())
    return scan.document.source[slice(*block.trace.origin(start, end))] == found[0]
