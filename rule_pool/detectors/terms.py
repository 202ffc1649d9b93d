"""Finding the terms of every rule in one pass over a document."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from rule_pool.documents import Block, Document, fold
from rule_pool.text.folding import has_han, is_han
from rule_pool.text.lookalikes import simplified, unstarred
from rule_pool.text.offsets import Span, Spans

_JOINT = re.compile("(?<=[A-Za-z0-9])[ ‐‑-](?=[A-Za-z])")


class Hit(NamedTuple):
    """A term, and where it stands in a block's text."""

    term: str
    block: Block
    start: int
    end: int


class TermIndex:
    def __init__(self, document: Document, terms: Iterable[str]) -> None:
        self._document = document
        self._folded, patterns, automaton, chinese = _compile(frozenset(terms))
        self._spans: dict[str, list[Span]] = {}
        if patterns:
            text = simplified(document.folded_prose.text) if chinese else document.folded_prose.text
            for index, start, end in _whole_words(automaton, text):
                self._spans.setdefault(patterns[index], []).append((start, end))
            if "*" in text:
                bare = unstarred(text)
                for index, start, end in _whole_words(automaton, bare.text):
                    self._spans.setdefault(patterns[index], []).append(bare.origin(start, end))

    def find(
        self, terms: Iterable[str], outside: Iterable[str] = (), *, match_case: bool = False
    ) -> Iterator[Hit]:
        """Occurrences within none of the phrases `outside`. Of two that overlap, the first and longest."""
        if not (spans := self._spans):
            return
        # Of terms that differ only in traditional and simplified characters, the text's own comes first.
        hits = [
            (start, -end, self._document.folded_prose.text[start:end] != fold(term), term)
            for term in terms
            if self._folded[term] in spans
            for start, end in spans[self._folded[term]]
        ]
        excepted = Spans(span for phrase in outside for span in spans.get(self._folded[phrase], ()))
        done = 0
        for start, negated_end, _, term in sorted(hits):
            end = -negated_end
            if start >= done and not excepted.cover(start, end):
                hit = Hit(term, *self._document.locate(*self._document.folded_prose.origin(start, end)))
                if not match_case or _capitals(term) == _capitals(hit.block.text[hit.start : hit.end]):
                    done = end
                    yield hit


def _whole_words(automaton: AhoCorasick, text: str) -> Iterator[tuple[int, int, int]]:
    for index, start, end in automaton.find_matches_as_indexes(text, overlapping=True):
        if _is_boundary(text, start) and _is_boundary(text, end):
            yield index, start, end


def with_inflections(terms: Iterable[str]) -> dict[str, str]:
    """Each term and its regular English forms, with the term. A short word's forms are often other words."""
    forms = {term: term for term in terms}
    for term in list(forms):
        if re.fullmatch(r"[a-z][a-z -]{3,}[a-z]", term) and not term.endswith(("ing", "ed", "ly")):
            stem = re.sub(r"(?<![aeiou])y$", "i", term).removesuffix("e")
            plural = f"{stem}es" if re.search(r"(?:[sxzei]|[cs]h|[^aeiou]y)$", term) else f"{term}s"
            for form in (plural, f"{stem}ed", f"{term.removesuffix('e')}ing"):
                forms.setdefault(form, term)
    return forms


def with_other_joints(terms: Iterable[str]) -> dict[str, str]:
    """Each term, also with a hyphen for a space between its words and the reverse, with the term."""
    forms = {term: term for term in terms}
    for term in list(forms):
        *words, last = _JOINT.split(term)
        mixed = product(" -", repeat=len(words)) if len(words) < 4 else (" " * len(words), "-" * len(words))
        for joints in mixed:
            forms.setdefault("".join(map(str.__add__, words, joints)) + last, term)
    return forms


def splits_a_compound(text: str, start: int, end: int) -> bool:
    """As the phrase "off of" does in "sign-off of"."""
    if " " not in text[start:end]:
        return False
    return bool(
        re.fullmatch(r"\w-", text[max(start - 2, 0) : start]) or re.match(r"-\w", text[end : end + 2])
    )


def _capitals(text: str) -> list[bool]:
    return [character.isupper() for character in text if character.isalpha()]


def fold_term(term: str) -> str:
    return simplified(fold(term))


@lru_cache(maxsize=8)
def _compile(terms: frozenset[str]) -> tuple[dict[str, str], list[str], AhoCorasick, bool]:
    folded = {term: fold_term(term) for term in terms}
    patterns = sorted(set(folded.values()))
    return folded, patterns, AhoCorasick(patterns), has_han("".join(patterns))


@cache
def _is_letter(character: str) -> bool:
    """Whether it is part of a word in a script that separates words. Thai and its neighbours do not."""
    if not character or is_han(character) or "\u0e00" <= character <= "\u0eff":
        return False
    return character.isalpha() or character.isdecimal() or unicodedata.category(character)[0] == "M"


def _is_boundary(text: str, at: int) -> bool:
    before, after = text[at - 1 : at], text[at : at + 1]
    if before == "_":  # it joins snake_case, but not _emphasis_
        before = text[max(at - 2, 0) : at - 1]
    elif after == "_":
        after = text[at + 1 : at + 2]
    return not (_is_letter(before) and _is_letter(after))
