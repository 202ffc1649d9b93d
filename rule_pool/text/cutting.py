"""Cutting a long text into parts of a size, where a reader would."""

import re
from collections.abc import Iterator

from rule_pool.text.sentences import sentence_spans

_BLOCK_BREAKS = (r"\n(?=#{1,2} )", r"\n(?=#{3,6} )", r"\n\s*\n")


def cut(text: str, most: int, least: int) -> Iterator[str]:
    """Parts that add up to the whole. All but the last have from `least` to `most` characters."""
    start = 0
    while len(text) - start > most:
        window = text[start + least : start + most]
        end = start + least + next((places[-1] for places in _breaks(window) if places), len(window))
        yield text[start:end]
        start = end
    yield text[start:]


def _breaks(text: str) -> Iterator[list[int]]:
    """The best kind first: at a heading, a paragraph, a sentence, a line or a word."""
    yield from ([found.end() for found in re.finditer(mark, text)] for mark in _BLOCK_BREAKS)
    yield [start for start, _ in sentence_spans(text)][1:]
    yield from ([found.end() for found in re.finditer(mark, text)] for mark in (r"\n", r"\s"))
