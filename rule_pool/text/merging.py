"""Merging two changes to one text, sentence by sentence.

Changes to the same sentence are not merged. Nor is any with a move, or with a change to the headings, lead-ins,
columns, numbering, notes or comments, since those give the sentences around them their meaning.
"""

import re
from difflib import SequenceMatcher
from itertools import pairwise, product
from typing import NamedTuple

from rule_pool.text.line_endings import with_endings_of
from rule_pool.text.sentences import sentence_spans

_FRAME = re.compile(
    r"""^[ ]*(?:(?:\#+|=+)[ ].*            # a heading
    |\[[^\]\n]+\]:                       # the label of a note or a link
    |```|~~~|\d+[.)][ ]
    |.*[:：][ \r]*$                        # what leads into a list
    |.*\S.*\n(?=.*[-=~^]{3})[-=~^|: \r]+$)  # an underlined heading, or a table's head
    |<!--|-->""",
    re.MULTILINE | re.VERBOSE,
)


class _Edit(NamedTuple):
    start: int
    end: int
    pieces: tuple[str, ...]


def merged(base: str, ours: str, theirs: str) -> str | None:
    """Our text with their changes to the base, or None if the two conflict. It keeps our line endings."""
    before, own, other = map(_pieces, (base, ours, theirs))
    own_edits, other_edits = _edits(before, own), _edits(before, other)
    if not other_edits:
        return ours
    is_reframed = not _frame(base) == _frame(ours) == _frame(theirs)
    is_reordered = any(_moves(edit, before) for edit in own_edits ^ other_edits)
    if (is_reframed or is_reordered) and own_edits and own_edits != other_edits:
        return None
    if any(_clash(*pair) for pair in product(own_edits - other_edits, other_edits - own_edits)):
        return None
    for start, end, pieces in sorted(own_edits | other_edits, reverse=True):
        before[start:end] = pieces
    text = "".join(before)
    if undone(base, text, theirs) or undone(base, text, ours):  # one moved what the other took out
        return None
    return with_endings_of(ours, text)


def undone(base: str, text: str, theirs: str) -> list[str]:
    """The sentences that they put in and the text lacks, then those that they took out and it has."""
    before, now, other = (
        dict.fromkeys(filter(None, map(str.strip, _pieces(one)))) for one in (base, text, theirs)
    )
    lacking = [one for one in other if one not in before and one not in now]
    return lacking + [one for one in before if one not in other and one in now]


def _frame(text: str) -> list[list[str]]:
    return [part.split() for part in _FRAME.findall(text)]


def _pieces(text: str) -> list[str]:
    """Each sentence, however it is wrapped, with the white space before it."""
    text = text.replace("\r\n", "\n")
    cuts = {0, *(end for _, end in sentence_spans(text)), len(text)}
    return [text[start:end] for start, end in pairwise(sorted(cuts))]


def _edits(before: list[str], after: list[str]) -> set[_Edit]:
    found = set()
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        pieces = tuple(after[new_start:new_end])
        if tag == "replace" and len(pieces) == end - start:
            found |= {_Edit(at, at + 1, (piece,)) for at, piece in enumerate(pieces, start)}
        elif tag != "equal":
            found.add(_Edit(start, end, pieces))
    return found


def _moves(edit: _Edit, before: list[str]) -> bool:
    """It brings in a sentence that stood elsewhere, so the other's change may be matched to the wrong one."""
    added = set(map(str.strip, edit.pieces)) - set(map(str.strip, before[edit.start : edit.end])) - {""}
    return bool(added) and not added.isdisjoint(map(str.strip, before))


def _clash(one: _Edit, other: _Edit) -> bool:
    """They overlap, both add at one place, or both add the same sentence, which would then stand twice."""
    overlap = one.start < other.end and other.start < one.end
    added = [set(filter(None, map(str.strip, edit.pieces))) for edit in (one, other)]
    stranded = _strands(one, other) or _strands(other, one)
    return overlap or stranded or one[:2] == other[:2] or not added[0].isdisjoint(added[1])


def _strands(first: _Edit, second: _Edit) -> bool:
    """The second adds to a line whose end the first cuts or extends, so its words would land in another."""
    goes_on = bool(second.pieces) and not second.pieces[0].lstrip(" \t").startswith("\n")
    return goes_on and first.end == second.start and len(first.pieces) != first.end - first.start
