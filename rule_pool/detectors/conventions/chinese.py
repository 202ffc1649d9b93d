"""Spacing and punctuation in Chinese text."""

import re
import unicodedata
from collections.abc import Iterator

from rule_pool.detectors.base import Scan
from rule_pool.detectors.conventions.convention import (
    END,
    START,
    Convention,
    Match,
    finding,
    is_typed,
    outside,
    pattern,
)
from rule_pool.documents.blocks import HIDDEN
from rule_pool.records import Evidence
from rule_pool.text.folding import BREAK, HANZI
from rule_pool.text.sentences import count_words

_MARKS = "，。、；：？！（）「」『』《》【】"
_STOP = rf"(?<=[{HANZI}）”」])\.(?: +(?=[{HANZI}])|(?=[{HANZI}])|{END})"
_ELLIPSIS = r"(?:[…⋯]+|\.{3,}|。{2,})"


def _full_width(found: Match) -> str | None:
    return None if "(" in found[0] else found[0].strip().translate(str.maketrans(",;:?!.", "，；：？！。"))


def _space_around(others: str, name: str) -> Convention:
    """It reads code and addresses too, since they need the same space around them."""
    note = f"Put a space between Chinese and {name}."

    def find(scan: Scan, _: int) -> Iterator[Evidence]:
        text = BREAK.join(block.text for block in scan.document.blocks)
        regex = rf"(?<=[{others}])(?P<after>[{HANZI}])(?=(?P<both>[{others}])?)|[{HANZI}](?=[{others}])"
        for found in re.finditer(regex, text):
            if scan.document.prose[found.start()] != HIDDEN:
                fix = f" {found[0]}" if found["after"] else found[0]
                fix += " " if found["both"] or not found["after"] else ""
                yield finding(scan, found, note, fix)

    return Convention(find, note)


def _no_space(regex: str, note: str) -> Convention:
    def find(scan: Scan, _: int) -> Iterator[Evidence]:
        for found in re.finditer(regex, scan.document.prose):
            if is_typed(scan, found):
                yield finding(scan, found, note, found[0].strip())

    return Convention(find, note)


def _beside(others: str) -> str:
    return rf"(?<=[{others}]) +[{HANZI}](?: +(?=[{others}]))?|[{HANZI}] +(?=[{others}])"


def _mixed_digit_spacing(scan: Scan, _: int) -> Iterator[Evidence]:
    """The rarer habit is the fault. A name such as H5 is no number, and nor is a heading's own."""
    number = r"(?<![A-Za-z\d.-])(?<![A-Za-z] )\d[\d.,]*+%?(?![A-Za-z])"
    edges = re.finditer(
        rf"[{HANZI}](?P<a> ?)(?={number})|(?<=[^\0]){number}(?P<b> ?)(?=[{HANZI}])", scan.document.prose
    )
    typed = [found for found in edges if is_typed(scan, found)]
    spaced = [found for found in typed if found["a"] or found["b"]]
    tight = [found for found in typed if not (found["a"] or found["b"])]
    rarer, habit = (tight, "a space") if len(tight) <= len(spaced) else (spaced, "no space")
    for found in rarer:
        yield finding(scan, found, f"Elsewhere this text has {habit} between Chinese and digits.")


def _leading_marks(scan: Scan, _: int) -> Iterator[Evidence]:
    for found in re.finditer("[，。、；：？！]", scan.document.prose):
        evidence = finding(scan, found, "Do not start a line with this mark.")
        start = scan.document.span(evidence)[0]
        if evidence.column < 20 and not scan.document.source[start - evidence.column + 1 : start].strip():
            yield evidence


def _indents(scan: Scan, _: int) -> Iterator[Evidence]:
    source = scan.document.source
    for block in scan.document.blocks:
        line = source.rfind("\n", 0, block.start) + 1
        if block.kind == "paragraph" and (indent := re.compile("(?:\u3000|&emsp;)+.").match(source, line)):
            yield scan.document.evidence(*indent.span(), "Do not indent a paragraph.")


def _long_clauses(scan: Scan, most: int) -> Iterator[Evidence]:
    for found in re.finditer(rf"[^\0{_MARKS},;:?!—…⋯]{{{most},}}", scan.document.prose):
        if (count := count_words(found[0])) > most and re.search(f"[{HANZI}]", found[0]):
            yield finding(
                scan, found, f"{count} characters pass without a pause; the most allowed is {most}."
            )


_CONVENTIONS = {
    "space-around-latin": _space_around("A-Za-z", "Latin letters"),
    "space-around-digits": _space_around("0-9", "digits"),
    "no-space-around-latin": _no_space(_beside("A-Za-z"), "Put no space between Chinese and Latin letters."),
    "no-space-around-digits": _no_space(_beside("0-9"), "Put no space between Chinese and digits."),
    "consistent-space-around-digits": Convention(
        _mixed_digit_spacing, "Put a space between Chinese and digits always, or never."
    ),
    "no-space-around-full-width": _no_space(
        rf" +[{_MARKS}] *|[{_MARKS}] +", "Put no space beside a full-width mark."
    ),
    "full-width-punctuation": pattern(
        rf"(?<=[{HANZI}）”」])(?:[,;?!]|:(?![:/]))+ *|(?<=[A-Za-z\d){HIDDEN}])[,;:?!] *(?=[{HANZI}])"
        rf"|{_STOP}|\((?=[^\0()]*[{HANZI}][^\0()]*\))",
        "Use a full-width mark in Chinese.",
        _full_width,
        partial=True,  # guides differ on the marks around Latin words
    ),
    "full-width-stop": pattern(_STOP, "End a Chinese sentence with 。", _full_width, partial=True),
    "full-width-brackets": pattern(
        rf"\([^\0()]*[{HANZI}][^\0()]*\)|(?:(?<=[{HANZI}])|(?<=[{HANZI}] ))\([^\0()]+\)",
        "Use full-width brackets in Chinese: （ ）",
    ),
    "full-width-quotes": pattern(
        r'"[^\0"]+"',
        "Use full-width quotation marks in Chinese.",
        only=lambda found, _: re.search(
            f"[{HANZI}]", found.string[max(found.start() - 2, 0) : found.end() + 2]
        ),
    ),
    "corner-quotes": pattern(rf"“[^\0“”]*[{HANZI}][^\0“”]*”", "Use corner brackets for a quotation: 「 」"),
    "no-corner-quotes": pattern(r"「[^\0「」]*」|『[^\0『』]*』", "Use “ ” for a quotation."),
    "nested-quotes": pattern(
        r"“[^\0“”]*“[^\0“”]*”(?=[^\0“]*”)", "Use ‘ ’ for a quotation inside a quotation."
    ),
    "half-width-digits": pattern(
        "[０-９Ａ-Ｚａ-ｚ]+",
        "Use half-width digits and letters.",
        lambda found: unicodedata.normalize("NFKC", found[0]),
    ),
    "half-width-in-english": pattern(
        rf"(?:{START}|(?<=[。？！「“]))[A-Z][A-Za-z'’]*(?:[ ，,；]+[A-Za-z'’]+){{3,}}[。？！.?!]",
        "Use half-width marks in an English sentence.",
        only=lambda found, _: re.search("[，；。？！]", found[0]) and len(re.findall(" [a-z]", found[0])) > 1,
        partial=True,
    ),
    "half-width-time-colon": pattern(
        r"(?<![\d.])[012]?\d：[0-5]\d(?!\d)",
        "Use a half-width colon in a time.",
        lambda found: found[0].replace("：", ":"),
    ),
    "no-leading-punctuation": Convention(_leading_marks, "Start no line with a Chinese stop or comma."),
    "stop-outside-brackets": pattern(
        r"(?<=[^\0。？！])（[^\0（）。]*。）", "Put the full stop after the closing bracket."
    ),
    "chinese-ellipsis": pattern(
        rf"。{{2,}}|(?<=[{HANZI}、，])(?:\.{{3,}}|[…⋯](?![…⋯]))|\.{{3,}}(?=[{HANZI}])",
        "A Chinese ellipsis has six dots: ……",
    ),
    "no-ellipsis-with-deng": pattern(
        rf"{_ELLIPSIS} ?等(?![待到候于级])|等{_ELLIPSIS}", "Use …… or 等, not both."
    ),
    "chinese-dash": pattern(
        rf"(?<=[{HANZI}])(?<![年月日时])(?:—|--+)(?=[{HANZI}])", "A Chinese dash is two characters wide: ——"
    ),
    "chinese-range": pattern(
        r"(?<![A-Za-z\d.图表-])(?<![图表A-Za-z] )\d+(?:\.\d+)?[%年月日]? ?[-~] ?\d+(?:\.\d+)?"
        r"(?= ?[%年月日天周个次人元倍岁秒分小万])",
        "Join a range with ～ or —.",
        partial=True,
    ),
    "enumeration-comma": pattern(
        rf"(?:[{HANZI}] ?[A-Za-z][A-Za-z\d.+-]*|、[^\0{_MARKS},]{{1,8}})"
        r"[，,] ?[A-Za-z][A-Za-z\d.+-]*(?=[，,、]| ?[和等])",
        "Part the items of a series with 、",
        partial=True,
    ),
    "no-indented-paragraphs": Convention(_indents, "Do not indent a paragraph."),
    "clause-length": Convention(_long_clauses, "Pause within {} characters.", has_limit=True),
}
_RIGHT_IN_ENGLISH_TOO = ("space-around-", "half-width-", "no-leading-", "no-indented-")
CONVENTIONS = {
    name: convention if name.startswith(_RIGHT_IN_ENGLISH_TOO) else outside("en", convention)
    for name, convention in _CONVENTIONS.items()
}
