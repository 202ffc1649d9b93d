"""Finding a model's quote in a text. It may leave things out, but every word that it gives must be there."""

import re
from itertools import pairwise

from rule_pool.documents import Document, fold
from rule_pool.records import Evidence
from rule_pool.text.folding import Folded
from rule_pool.text.sentences import count_words

LONGEST_GAP = 1500
"""Characters that an ellipsis may stand for."""

_ELLIPSIS = re.compile(r"[\[(（]?(?:\.(?: ?\.){2,}|…+|⋯+|。{3,})[\])）]?")
_OFTEN_LEFT_OUT = re.compile(
    r"\]\([^()\n]*\)|\[(?=[^\[\]\n]*\]\()"  # what makes words a link
    r"| ?[\[【［][^\[\]【】［］\n]{1,200}[\]】］](?!\()"  # a citation or footnote mark
    r"| ?[(（](?i:sources?|derived|来源|來源|推导|推導)[:：][^()（）\n]{1,200}[)）]"
    r"|[*_~`]"
)
_IN_A_NUMBER = re.compile(r"(?<=\d)[.,]?\d|(?<=\d[.,])\d")
_IN_A_WORD = re.compile(rf"(?i)(?<=[a-z])[a-z]|{_IN_A_NUMBER.pattern}")
_EDGES = " .,;:!?。、\"'「」『』"


def find_quote(document: Document, quote: str) -> Evidence | None:
    """The words as the text has them, with any citation marks or passage that the quote skipped."""
    exact = document.find(quote)
    return exact if exact and not _cuts_into_a_word(document, exact) else _piece_by_piece(document, quote)


def _cuts_into_a_word(document: Document, found: Evidence) -> bool:
    """A quote may drop a word's ending. But "safe" is not in "unsafe", nor "costs 1" in "costs 15"."""
    start, end = document.span(found)
    return bool(_IN_A_WORD.match(document.source, start) or _IN_A_NUMBER.match(document.source, end))


def _piece_by_piece(document: Document, quote: str) -> Evidence | None:
    pieces = [piece for part in _ELLIPSIS.split(quote) if (piece := fold(_bare(part)).strip(_EDGES))]
    if not pieces:
        return None
    text = Folded(_bare(document.source))
    spans = []
    for opening in _whole_words(pieces[0]).finditer(text.text):
        end = opening.end()
        for before, piece in pairwise(pieces):
            found = _whole_words(piece).search(text.text, end, end + LONGEST_GAP + len(quote))
            # Single words can be picked from any few sentences, and made to say anything.
            is_scrap = min(count_words(before), count_words(piece)) < 2
            if not found or (is_scrap and _parts_sentences(text, document, end, found.start())):
                break
            end = found.end()
        else:
            spans.append((opening.start(), end))
    if not spans:
        return None
    return document.evidence(*text.origin(*min(spans, key=lambda span: span[1] - span[0])))


def _parts_sentences(text: Folded, document: Document, start: int, end: int) -> bool:
    """Whether the words on either side of a gap in the folded source stand in different sentences."""
    return len(document.sentences_at(*text.origin(start - 1, end + 1))) > 1


def _bare(text: str) -> str:
    """Marks become zero-width spaces, which folding drops. So every other character keeps its place."""
    return _OFTEN_LEFT_OUT.sub(lambda mark: "\u200b" * len(mark[0]), text)


def _whole_words(piece: str) -> re.Pattern[str]:
    """Without its full stop, "It costs 1." must still not be found in "It costs 15" or "It costs 1.5"."""
    before = r"(?<![a-z\d])(?!(?<=\d[.,])\d)" if piece[0].isascii() else ""
    after = r"(?![a-z\d]|(?<=\d)[.,]\d)" if piece[-1].isascii() else ""
    return re.compile(before + re.escape(piece) + after)
