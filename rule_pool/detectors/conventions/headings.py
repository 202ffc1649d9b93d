"""The letter case and punctuation of headings."""

import re
from collections.abc import Callable, Iterator

from rule_pool.detectors.base import HEADINGS, Scan
from rule_pool.detectors.conventions.convention import END, Convention, pattern
from rule_pool.documents import Block
from rule_pool.records import Evidence
from rule_pool.text.language import language_of
from rule_pool.text.vocabulary import FUNCTION, MINOR, PREPOSITIONS, is_everyday

_WORD = re.compile(r"(?<![\w.@/'’-])[A-Za-z][\w'’]*+(?![./]\w)")
_FRESH_START = re.compile(r"(?:^[\W\d]*+|[:.?!—–|(\"“]\s*| - )\Z")

Judge = Callable[[Scan, list[Block]], Iterator[Evidence]]


def _inner_words(heading: Block) -> list[str]:
    """Those that take no capital just for standing first."""
    prose = heading.prose[:300]
    return [
        found[0]
        for found in _WORD.finditer(prose)
        if "\ufffc" in prose[max(found.start() - 2, 0) : found.start()]
        or not _FRESH_START.search(prose[: found.start()].replace("\ufffc", "x"))
    ]


def _not_sentence_case(scan: Scan, headings: list[Block]) -> Iterator[Evidence]:
    """The running text shows which capitals belong to names."""
    body = "\0".join(block.prose for block in scan.document.blocks if block.kind not in (*HEADINGS, "cell"))
    names = set(re.findall(r"(?<=[\w,] )[A-Z][a-z]+", body))
    ordinary = set(re.findall(r"(?<![\w./-])[a-z]+\b(?![./-]\w)", body))

    def is_needless(word: str, heading: Block) -> bool:
        lower = word.lower()
        if not re.fullmatch("[A-Z][a-z]+", word) or lower == "may":
            return False
        if word in names:
            phrases = re.findall(rf"(?=\b(\w+ {word}|{word} \w+)\b)", heading.prose)
            if lower not in ordinary or any(phrase in body for phrase in phrases):
                return False
        return lower in ordinary or is_everyday(word)

    for heading in headings:
        words = _inner_words(heading)
        # "Deploy an app to Cloud Run" is in sentence case, so its capitals are meant.
        if any(word.islower() and word not in FUNCTION for word in words):
            words = [word for word in words if word.lower() in FUNCTION]
        if needless := [word for word in words if is_needless(word, heading)]:
            note = f'Use sentence case: "{needless[0]}" needs no capital.'
            yield scan.document.evidence(heading.start, heading.end, note)


def _not_title_case(scan: Scan, headings: list[Block]) -> Iterator[Evidence]:
    for heading in headings:
        small = (word for word in _WORD.findall(heading.prose) if re.fullmatch("[a-z'’]{2,}", word))
        if word := next((word for word in small if word not in MINOR | PREPOSITIONS), None):
            note = f'Use title case: "{word}" needs a capital.'
            yield scan.document.evidence(heading.start, heading.end, note)


def _is_a_callout(heading: Block, source: str) -> bool:
    return source.startswith((":::", "!!!", "???"), source.rfind("\n", 0, heading.start) + 1)


def _case(judge: Judge, note: str, *, title: bool = True, others: bool = True) -> Convention:
    def find(scan: Scan, _: int) -> Iterator[Evidence]:
        blocks = scan.document.blocks
        first = next((block for block in blocks if block.kind != "description"), None)
        chosen = [
            block
            for block in blocks
            if block.kind in HEADINGS
            and not _is_a_callout(block, scan.document.source)
            and (title if block is first or block.kind == "title" else others)
            and language_of(block.prose) == "en"
        ]
        return judge(scan, chosen)

    return Convention(find, note, partial=True)


CONVENTIONS = {
    "sentence-case-headings": _case(_not_sentence_case, "Use sentence case in headings."),
    "sentence-case-subheadings": _case(_not_sentence_case, "Use sentence case below the title.", title=False),
    "title-case-headings": _case(_not_title_case, "Use title case in headings."),
    "title-case-title": _case(_not_title_case, "Use title case in the title.", others=False),
    "no-heading-punctuation": pattern(
        rf"(?:(?<!\.)(?<!\betc)(?<!\bInc)(?<!\.\w)\.|[,;:。，、；：]){END}",
        "End a heading without this mark.",
        only=lambda _, block: block.kind in HEADINGS,
    ),
}
