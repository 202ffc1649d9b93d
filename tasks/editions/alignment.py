"""Which parts of an edition stand for which of its original, by their kind, their length and what they share."""

import re
from collections.abc import Sequence
from math import inf, log
from typing import NamedTuple

from rule_pool.text.folding import count_han
from tasks.editions.addresses import page_of
from tasks.editions.outline import Part

_WORD = re.compile(r"[a-z]{2,}|[←-⯿\U0001f300-\U0001faff]")
_LETTERS_TO_A_CHARACTER = 3.2
_PROSE = ("paragraph", "item")
_MOVES = ((1, 1), (1, 0), (0, 1), (2, 1), (1, 2), (3, 1), (1, 3))
_GAP, _LONGER_GAP, _JOINING = 2.0, 1.0, 1.1
_NARROWEST, _WIDEST = 30, 300
"""How far from the diagonal a match is sought, in parts."""


class Pair(NamedTuple):
    """Parts that say the same. A side is empty where the other has no counterpart."""

    original: Sequence[Part]
    edition: Sequence[Part]


class _Shape(NamedTuple):
    kind: str
    level: int
    length: float
    marks: frozenset[object]
    """What a translation leaves as it is."""
    hints: frozenset[object]
    """What may answer a mark of the other side."""


def align(original: Sequence[Part], edition: Sequence[Part]) -> list[Pair]:
    """The cheapest way through both, in order, by dynamic programming."""
    ours, theirs = _shapes(original), _shapes(edition)
    rows, columns = len(original), len(edition)
    width = min(_NARROWEST + abs(rows - columns), _WIDEST) + columns // rows
    best: dict[tuple[int, int], tuple[float, tuple[int, int]]] = {(1, 1): (0, (1, 1))}  # the two heads
    for row in range(1, rows + 1):
        middle = row * columns // rows
        for column in range(max(1, middle - width), min(columns, middle + width) + 1):
            for move in _MOVES:
                if not (before := best.get((row - move[0], column - move[1]))):
                    continue
                if 0 in move:
                    cost = _LONGER_GAP if before[1] == move else _GAP
                else:
                    cost = _cost(ours.get((row, move[0])), theirs.get((column, move[1])))
                    cost += _JOINING * (sum(move) - 2)
                if before[0] + cost < best.get((row, column), (inf,))[0]:
                    best[row, column] = before[0] + cost, move
    pairs, row, column = [], rows, columns
    while row:
        back, left = best[row, column][1]
        pairs.append(Pair(original[row - back : row], edition[column - left : column]))
        row, column = row - back, column - left
    return pairs[::-1]


def _shapes(parts: Sequence[Part]) -> dict[tuple[int, int], _Shape]:
    """By where a run of parts ends and how many it has. Only paragraphs are ever split or joined."""
    shapes = {}
    for end, part in enumerate(parts, start=1):
        shapes[end, 1] = own = _shape(part)
        for count in (2, 3) if part.kind == "paragraph" else ():
            if (run := shapes.get((end - 1, count - 1))) and run.kind == "paragraph":
                marks, hints = run.marks | own.marks, run.hints | own.hints
                shapes[end, count] = _Shape("paragraph", 0, run.length + own.length, marks, hints)
    return shapes


def _shape(part: Part) -> _Shape:
    text = part.code_block or part.prose
    chinese, words = count_han(text), _WORD.findall(text.lower())
    marks: set[object] = {*map(page_of, part.links), *part.inline_code, *part.footnotes, *part.citations}
    marks.update(min(figure.values) for figure in part.figures if figure.in_digits)
    if chinese or part.code_block:
        marks.update(words)
    hints = {*marks, *words, *(value for figure in part.figures for value in figure.values)}
    length = len(text) + (_LETTERS_TO_A_CHARACTER - 1) * chinese
    return _Shape(part.kind, part.level, length, frozenset(marks), frozenset(hints))


def _cost(one: _Shape | None, other: _Shape | None) -> float:
    if not one or not other or (one.kind != other.kind and not (one.kind in _PROSE and other.kind in _PROSE)):
        return inf
    cost = min(2 * abs(log((one.length + 20) / (other.length + 20))), 2.5)
    if marks := len(one.marks) + len(other.marks):
        shared = len(one.marks & other.hints) + len(other.marks & one.hints)
        cost += (marks - 2 * shared) / (marks + 1)
    if (one.kind, one.level) != (other.kind, other.level):
        cost += 1
    return cost - 1 if one.kind == "heading" else cost
