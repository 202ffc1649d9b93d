"""The links and figures of a text that are in nothing that its writer was given."""

import re
from collections.abc import Container, Iterable, Iterator
from decimal import Decimal
from itertools import product
from urllib.parse import unquote

from rule_pool.documents import Block, Document, fold
from rule_pool.documents.links import Link, links_in
from rule_pool.library.claims import marks_in
from rule_pool.text.quantities import Figure, figures_in

_ADDRESS = r"[^\s<>\[\]()\"'`|\u2018-\u201f\u3000-\u303f\uff00-\uffef]"
_LINK = re.compile(
    rf"(?i)(?:\b(?:https?|ftp)://|\bwww\.|\bdoi: ?)(?:{_ADDRESS}|\({_ADDRESS}*\))+"
    r"|(?<![\w.+-])[a-z\d][a-z\d_.+-]{0,63}@[a-z\d-]+(?:\.[a-z\d-]+)+"
    rf"|(?<=\]\()(?![#<]){_ADDRESS}+"
    rf"|(?<![a-z\d_.@/-])(?:[a-z\d-]+\.){{1,5}}"
    rf"(?:(?:com|org|net|gov|edu|int|io|ai|cn|uk|eu)\b(?:/{_ADDRESS}*)?|[a-z]{{2,6}}/{_ADDRESS}+)",
    re.ASCII,
)
_SIGN = r"[$€£¥]|(?<![a-z])(?:usd|eur|gbp|rmb|cny)(?![a-z])"
_BEFORE = {"share": "百分之", "sum": _SIGN}
_AFTER = {
    "share": r"%|per ?cent(?:age)?|个?百分[点點]|成(?![不员員本功为為立果])",
    "sum": rf"(?:{_SIGN})(?! ?\d)|euros?\b|dollars?|pounds?|yuan|[美欧歐港日]?元(?![素组組])|英[镑鎊]",
}
_STATED_APART = {
    "share": r"(?<![\d ]) ?%|(?:^|[(|,]|\bin) ?percent|\bpercentages?\b|百分[比率]",
    "sum": rf"(?<![\d ]) ?(?:{_SIGN})(?! ?\d)|(?:[(|,]|\bin) ?(?:dollars|euros)|[(:][万亿美]?元",
}
_JOINED = r" ?(?:[-–—~/,、]|to|and|or|至|到|和) ?"
_NUMBERING = re.compile(
    r"\b(?:table|figure|fig\.|section|step|option|phase|part|chapter) \d{1,2}\b(?![.,]?\d|%)"
    r"|(?:(?<![代发發])表|图|圖|方案|步骤|阶段) ?\d{1,2}(?![.,]?\d|[%万亿元人名个倍])|\[\^?\d{1,3}\]"
)
_HEADING_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*(?:[.)、] ?| )")
_SPACED = re.compile(r"(?<![\d.,])\d{1,3}(?: \d{3})+(?!\d)")
"""Thousands set off by spaces."""

Amount = tuple[Decimal, str]
"""A value and its kind of unit, so that 12 users are no source for 12%."""


def unsourced(
    document: Document, given: Iterable[str], sources: Container[str] = ()
) -> tuple[list[str], list[str]]:
    """The links and the figures, each once and with its first line. A sum that the writer worked out is one.

    `sources` are the ids that may be cited. Any other citation is read as part of the text.
    """
    texts = list(dict.fromkeys(given))
    return _links(document, texts), _figures(document, texts, sources)


def _links(document: Document, given: Iterable[str]) -> list[str]:
    known = "\n".join(given)
    addresses = {_plain(link[0]) for link in _LINK.finditer(known)}
    addresses |= {re.split("[/@]", address)[-1 if "@" in address else 0] for address in addresses}
    found = [Link(link[0].rstrip(".,;:!?*_"), *link.span()) for link in _LINK.finditer(document.source)]
    # Only a parser sees that a path in an attribute or a definition is a link.
    found += (one for one in links_in(document) if not _LINK.search(one.target) and one.target not in known)
    links: dict[str, str] = {}
    for link in sorted(found, key=lambda link: link.start):
        if (address := _plain(link.target)) and address not in addresses:
            links.setdefault(address, f"{link.target} (line {document.evidence(link.start, link.end).line})")
    return list(links.values())


def _figures(document: Document, given: Iterable[str], sources: Container[str]) -> list[str]:
    known = {amount for text in given for amount in _amounts_given(fold(_LINK.sub(" ", text)))}
    figures: dict[Amount, str] = {}
    for block in document.blocks:
        text = _NUMBERING.sub(" ", fold(_LINK.sub(" ", _without_citations(block, sources))))
        numbered = _HEADING_NUMBER.match(text) if block.kind == "heading" else None
        for figure in filter(_is_a_quantity, figures_in(text[numbered.end() if numbered else 0 :])):
            unit, words = _with_its_unit(figure)
            if known.isdisjoint(product(figure.values, [unit])):
                line = document.evidence(block.start, block.start).line
                figures.setdefault((max(figure.values), unit), f"{words} (line {line})")
    return list(figures.values())


def _without_citations(block: Block, sources: Container[str]) -> str:
    text = block.text
    for mark in reversed(list(marks_in(block, sources))):
        if mark.sources and all(source in sources for source in mark.sources):
            text = text[: mark.start] + text[mark.end :]
    return text


def _plain(address: str) -> str:
    address = unquote(address).lower().partition("#")[0].rstrip(".,;:!?*_/")
    return re.sub(r"^(?:\w+://|mailto:|doi: ?)?(?:www\.|(?:dx\.)?doi\.org/)?", "", address)


def _with_its_unit(figure: Figure) -> tuple[str, str]:
    """The kind of unit, if any, and the figure as it is written with it."""
    for unit in _AFTER:
        if mark := re.search(rf"(?:{_BEFORE[unit]}) ?$", figure.before):
            return unit, mark[0] + figure.words
        if mark := re.match(rf" ?(?:{_AFTER[unit]})", figure.after):
            return unit, figure.words + mark[0]
    return "", figure.words


def _is_a_quantity(figure: Figure) -> bool:
    """Small numbers in words are mostly idioms, or count the text's own points."""
    if figure.in_digits:
        return not figure.in_a_name
    if figure.words == "百" and figure.after.startswith("分"):
        return False
    if _with_its_unit(figure)[0]:
        return figure.is_count or figure.words in ("one", "two", "ten", "二", "两", "兩", "十")
    # A Chinese amount opens with a count and has a scale, unlike the idioms 三三两两, 千万 and 万一.
    has_scale = figure.words.isascii() or re.match("十|[^百千万萬亿億]+[十百千万萬亿億]", figure.words)
    return figure.is_count and min(figure.values) > 12 and bool(has_scale)


def _amounts_given(text: str) -> Iterator[Amount]:
    """A table gives the unit and the scale in its head, and a range gives the unit at one end."""
    text = _SPACED.sub(lambda spaced: f"{spaced[0].replace(' ', '')} {spaced[0]}", text)
    apart = [unit for unit, marks in _STATED_APART.items() if re.search(marks, text)]
    for figure in figures_in(text):
        counts = _is_a_quantity(figure) or figure.is_count or figure.words in ("zero", "one", "two")
        if figure.in_a_name or not counts:
            continue
        unit = _with_its_unit(figure)[0]
        units = [unit] if unit else [*apart, *_units_of_its_range(figure)]
        values = set(figure.values)
        for bare in figures_in(re.split(r"[^\d.,]", figure.words)[0]):
            values |= bare.values
        yield from product(values, ["", *units])


def _units_of_its_range(figure: Figure) -> Iterator[str]:
    for unit in _AFTER:
        opens = re.search(rf"(?:{_BEFORE[unit]}) ?(?:[\w.]+{_JOINED}){{1,3}}$", figure.before)
        if opens or re.match(rf"(?:{_JOINED}[\w.]+){{1,3}} ?(?:{_AFTER[unit]})", figure.after):
            yield unit
