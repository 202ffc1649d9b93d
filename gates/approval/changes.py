"""What changed between two texts, word by word."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from rule_pool.text.folding import HAN

_MOST_ALIGNED = 3000  # lines or words; aligning takes quadratic time
_CONTEXT = 60
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+|\s+|.")


class Piece(NamedTuple):
    kind: Literal["kept", "removed", "added"]
    text: str


Change = tuple[Piece, ...]
"""Neighbouring lines that changed, with the words that stayed in them."""


def changes(old: str, new: str) -> list[Change]:
    before, after = old.splitlines(), new.splitlines()
    if max(len(before), len(after)) > _MOST_ALIGNED:
        return _lines_that_went_and_came(before, after)
    found = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        went, came = "\n".join(before[start:end]), "\n".join(after[new_start:new_end])
        if tag != "equal":
            found.append(tuple(_pieces(went, came)) or (Piece("kept", "(a blank line)"),))
    return found


def pieces(old: str, new: str) -> Iterator[Piece]:
    """The whole of both texts, in order."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        went, came = "".join(before[start:end]), "".join(after[new_start:new_end])
        yield from [Piece("kept", went)] if tag == "equal" else _pieces(went, came)


def shortened(change: Change) -> Change:
    """With only the ends of each long stretch that stayed."""
    return tuple(
        Piece(kind, _ends(text) if kind == "kept" and len(text) > 3 * _CONTEXT else text)
        for kind, text in change
    )


def _ends(text: str) -> str:
    """Cut between words, where there is a space near by."""
    start, end = re.sub(r" \S{0,15}\Z", "", text[:_CONTEXT]), re.sub(r"\A\S{0,15} ", "", text[-_CONTEXT:])
    return f"{start} … {end}"


def marked(change: Change) -> str:
    """As plain text, in the marks of `git diff --word-diff`."""
    marks = {"kept": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
    return "".join(marks[kind].format(text) for kind, text in shortened(change))


def _pieces(went: str, came: str) -> Iterator[Piece]:
    before, after = _WORD.findall(went), _WORD.findall(came)
    kept: list[tuple[int, int, int]] = []
    if max(len(before), len(after)) <= _MOST_ALIGNED:
        runs = SequenceMatcher(lambda word: word == " ", before, after, autojunk=False).get_matching_blocks()
        # A lone space between two changed words would break one change into crumbs.
        kept = [run for run in runs if "".join(before[run.a : run.a + run.size]).strip()]
    start = new_start = 0
    for at, new_at, size in [*kept, (len(before), len(after), 0)]:
        pieces = (
            Piece("removed", "".join(before[start:at])),
            Piece("added", "".join(after[new_start:new_at])),
            Piece("kept", "".join(before[at : at + size])),
        )
        yield from (piece for piece in pieces if piece.text)
        start, new_start = at + size, new_at + size


def _lines_that_went_and_came(before: Sequence[str], after: Sequence[str]) -> list[Change]:
    kept = set(before) & set(after)
    found: list[Change] = [(Piece("removed", line),) for line in before if line not in kept]
    found += [(Piece("added", line),) for line in after if line not in kept]
    if not found and before != after:
        return [(Piece("kept", "(lines were only moved or repeated)"),)]
    return found
