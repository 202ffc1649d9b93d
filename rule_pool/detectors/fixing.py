"""Putting preferred terms in place without harming the markup around them."""

import re
from collections.abc import Iterable
from html import escape
from itertools import pairwise

from rule_pool.detectors.articles import article_before
from rule_pool.documents import Block, Document, fold, parse
from rule_pool.documents.links import OWN_ID
from rule_pool.records import Evidence
from rule_pool.text.folding import BREAK
from rule_pool.text.offsets import Piece, with_pieces
from rule_pool.text.sentences import opens_sentence

_WORDS = re.compile(r"(?!\d+\.)[^\W_](?:[^\W_]|[ ,.-])*(?<=[^\W_])|[^\W_]")
_EMPHASIS = re.compile(r"[*_~]+|</?(?:b|i|u|em|strong|span|mark)>")
_LONGEST_REPARSED = 20_000
_PLACEHOLDER = "qxzq"
_ARTICLE = re.compile(r"(?<![\w'’./-])(an?) [\"'“‘(]?\Z", re.IGNORECASE)
_PAUSES = set(",，、")


def apply_fixes(document: Document, evidence: Iterable[Evidence], *, suggested: bool = False) -> str:
    """The source with every safe fix made, or the `suggested` ones too."""
    return with_pieces(document.source, fix_edits(document, evidence, suggested=suggested))


def fix_edits(document: Document, evidence: Iterable[Evidence], *, suggested: bool = False) -> list[Piece]:
    """In order. A fix that overlaps another, or would break markup, is left out."""
    wanted = ((each, each.suggestion if suggested and each.fix is None else each.fix) for each in evidence)
    fixes = sorted(
        ((*document.span(each), fix) for each, fix in wanted if fix is not None and each.quote),
        key=lambda fix: (fix[0], -fix[1]),
    )
    made: list[Piece] = []
    for start, end, fix in fixes:
        if (edits := _edits(document, start, end, fix)) and edits[0][1] >= (made[-1][2] if made else 0):
            made += edits
    return made


def _edits(document: Document, start: int, end: int, fix: str) -> list[Piece]:
    """The fix, after any change that it calls for in the article before it. Nothing, if either is unsafe."""
    if not (blocks := document.blocks_at(start, start + 1)) or not document.may_fix(start, end):
        return []
    block = blocks[-1]
    first, last = block.trace.derived(start), block.trace.derived(end)
    if _moves_an_anchor(document, block, block.text[first:last], fix):
        return []
    if not (edit := _edit(document, block, start, end, fix)):
        return []
    article = _ARTICLE.search(block.prose, max(first - 5, 0), first)
    following = (fix + block.text[last : last + 12]).lstrip(" *_\"'“‘(")
    if not article or following[:3].lower() == block.text[first : first + 3].lower():
        return [edit]
    typed, wanted = article[1], article_before(following)
    if wanted == typed.lower():
        return [edit]
    place = block.trace.origin(*article.span(1))
    if (
        not wanted
        or (typed == "A" and not opens_sentence(block.text, article.start()))
        or not document.may_fix(*place)
    ):
        return []  # the "A" of "plan A" is no article
    if typed[0] == "A":
        wanted = wanted.upper() if following[:3].isupper() and block.text.isupper() else wanted.capitalize()
    return [(wanted, *place), edit]


def _moves_an_anchor(document: Document, block: Block, old: str, new: str) -> bool:
    """Sites make a heading's address from its words, and any page anywhere may link to it."""
    if block.kind != "heading" or document.format == "html" or old.lower() == new.lower():
        return False
    return not OWN_ID.search(document.source[block.start : block.end + 200].splitlines()[0])


def _edit(document: Document, block: Block, start: int, end: int, fix: str) -> Piece | None:
    source = document.source
    if not fix:
        if not (deletion := _deletion(source, start, end)):
            return None
        fix, start, end = deletion
    old = source[start:end]
    if document.format == "text" or (_WORDS.fullmatch(old) and _WORDS.fullmatch(fix)):
        return fix, start, end
    if block.kind in ("title", "description", "alt") and re.search(r"""["'#:\[\]{}\\\n]""", old + fix):
        return None  # it may stand in YAML or in an attribute, where reparsing the block proves nothing
    if document.format in ("rst", "asciidoc"):
        return None  # their markup is not escaped as Markdown's is
    if block.end - block.start > _LONGEST_REPARSED:
        return None
    return _verified(document, block, start, end, fix)


def _deletion(source: str, start: int, end: int) -> Piece | None:
    """Leaving a word out takes a space with it, and hands its capital on. Stray punctuation is not risked."""
    before = source[max(start - 2, 0) : start]
    follows_a_word = bool(re.fullmatch(r".?\w|\w ", before))
    following = re.compile(r"(,? )(\w)").match(source, end)
    if following and source[start].isupper() and not follows_a_word and before != ", ":
        is_a_name = re.compile(r"\w+(?:[A-Z]|[./:@]+\w)").match(
            source, following.start(2)
        )  # iOS, or an address
        return following[2] if is_a_name else following[2].upper(), start, following.end()
    if following and following[1] == " ":
        return "", start, end + 1
    after = source[end : end + 1]
    if after in _PAUSES or not (follows_a_word or after.isalnum()):
        return None  # or nothing would be left of a link's words, an item or a sentence
    return "", start - before.endswith(" "), end


def _verified(document: Document, block: Block, start: int, end: int, fix: str) -> Piece | None:
    """The first spelling of the fix after which the block reads as it should, if there is one."""
    source = document.source
    before, after = source[block.start : start], source[end : block.end]
    inside = [piece for piece in block.pieces if piece[1] < end and piece[2] > start]
    markup = " ".join(source[left[2] : right[1]] for left, right in pairwise(inside))
    if _EMPHASIS.sub("", markup).strip("> \t\r\n\\"):
        return None  # a link or a footnote mark would be lost
    marks = "".join(_EMPHASIS.findall(markup))

    def reads(middle: str) -> str:
        return fold(BREAK.join(each.text for each in parse(before + middle + after, document.format).blocks))

    # A placeholder shows how the rest reads; any emphasis that the term cut through must stay paired.
    escaped = (
        escape(fix, quote=False) if document.format == "html" else re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", fix)
    )
    spellings = [escaped] if block.kind == "cell" and "|" in fix else [fix, escaped]
    original = reads(source[start:end])
    for opening, closing in dict.fromkeys((("", ""), ("", marks), (marks, ""))):
        left, found, right = reads(f"{opening}{_PLACEHOLDER}{closing}").partition(_PLACEHOLDER)
        if not (found and original.startswith(left) and original.endswith(right)):
            continue
        if "<" in marks and not (opening or closing) and marks.count("</") * 2 != marks.count("<"):
            continue
        for spelling in spellings:
            if reads(opening + spelling + closing).replace(" ", "") == (left + fold(fix) + right).replace(
                " ", ""
            ):
                return opening + spelling + closing, start, end
    return None
