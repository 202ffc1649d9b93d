"""The links and figures of a text that are in nothing that its writer was given."""

import re
from collections.abc import Container, Iterable, Iterator
from decimal import Decimal
from itertools import product
from urllib.parse import unquote

from rule_pool.documents import Block, Document, fold
from rule_pool.documents.links import Link, links_in
from rule_pool.library.claims import marks_in
from rule_pool.text.offsets import with_pieces
from rule_pool.text.quantities import Figure, figures_in
from rule_pool.text.units import SIGNS, Unit, units_between

_ADDRESS = r"[^\s<>\[\]()\"'`|\u2018-\u201f\u3000-\u303f\uff00-\uffef]"
_LINK = re.compile(
    rf"(?i)(?:\b(?:https?|ftp)://|\bwww\.|\bdoi: ?)(?:{_ADDRESS}|\({_ADDRESS}*\))+"
    r"|(?<![\w.+-])[a-z\d][a-z\d_.+-]{0,63}@[a-z\d-]+(?:\.[a-z\d-]+)+"
    rf"|(?<=\]\()(?![#<]){_ADDRESS}+"
    rf"|(?<![a-z\d_.@/-])(?:[a-z\d-]+\.){{1,5}}"
    rf"(?:(?:com|org|net|gov|edu|int|io|ai|cn|uk|eu)\b(?:/{_ADDRESS}*)?|[a-z]{{2,6}}/{_ADDRESS}+)",
    re.ASCII,
)
_STATED_APART = {
    "share": r"(?<![\d ]) ?%|(?:^|[(|,]|\bin) ?percent|\bpercentages?\b|百分[比率]",
    "sum": rf"(?<![\d ]) ?(?:{SIGNS})(?! ?\d)|(?:[(|,]|\bin) ?(?:dollars|euros)|[(:][万亿美]?元",
}
_JOINED = r" ?(?:[-–—~/,、]|to|and|or|至|到|和) ?"
_IN_A_RANGE = (
    r"(?:[\d.]+[kmb千万亿]?|[一二两三四五六七八九十百千万亿]+|(?<![a-z])(?!usd|eur|gbp|rmb|cny)[a-z]+)"
)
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


def addresses_in(text: str) -> list[Link]:
    """Also those that are only written out, such as example.com/help."""
    return [Link(link[0].rstrip(".,;:!?*_"), *link.span()) for link in _LINK.finditer(text)]


def _links(document: Document, given: Iterable[str]) -> list[str]:
    known = unquote("\n".join(given)).lower().replace("\\", "")
    found = addresses_in(document.source)
    # Only a parser sees that a path in an attribute or a definition is a link.
    found += (one for one in links_in(document) if not _LINK.search(one.target))
    links: dict[str, str] = {}
    for link in sorted(found, key=lambda link: link.start):
        if (address := _plain(link.target)) and not _is_given(address, known):
            links.setdefault(address, f"{link.target} (line {document.evidence(link.start, link.end).line})")
    return list(links.values())


def _is_given(address: str, known: str) -> bool:
    """It is sought in the given words, since nothing can tell every way in which people write an address."""
    address = re.sub(r"^(?:\.\./)+", "/", address.removeprefix("./"))
    host, slash, path = address.partition("/")
    start = r"(?:(?<![\w./-])|(?<=\./)|(?<=www\.)|(?<=//)|(?<=doi\.org/))"
    end = r"/?(?![\w/@-]|\.\w)"

    def has(pattern: str) -> bool:
        return bool(re.search(pattern, known, re.ASCII))

    if not slash:
        return has(rf"{start}{re.escape(host)}(?![\w@-]|\.\w)")
    # A lone word needs its slash to be a path.
    on_its_site = rf"(?<![\w./-])\.*/{'?' * ('/' in path)}{re.escape(path)}{end}"
    if not host:
        return has(on_its_site) or has(
            rf"(?<![\w/-])(?://)?[\w-]+(?:\.[\w-]+)+(?::\d+)?/{re.escape(path)}{end}"
        )
    return has(start + re.escape(address) + end) or (_is_given(host, known) and has(on_its_site))


def _figures(document: Document, given: Iterable[str], sources: Container[str]) -> list[str]:
    known = {amount for text in given for amount in _amounts_given(fold(_LINK.sub(" ", text)))}
    figures: dict[Amount, str] = {}
    for block in document.blocks:
        text = _NUMBERING.sub(" ", fold(_LINK.sub(" ", _without_citations(block, sources))))
        numbered = _HEADING_NUMBER.match(text) if block.kind == "heading" else None
        for figure in filter(_is_a_quantity, figures_in(text[numbered.end() if numbered else 0 :])):
            unit = _kind(figure.unit)
            words = figure.with_unit if unit else figure.words
            if known.isdisjoint(product(figure.values, [unit])):
                line = document.evidence(block.start, block.start).line
                figures.setdefault((max(figure.values), unit), f"{words} (line {line})")
    return list(figures.values())


def _without_citations(block: Block, sources: Container[str]) -> str:
    cited = (
        one for one in marks_in(block, sources) if one.sources and all(id in sources for id in one.sources)
    )
    return with_pieces(block.text, (("", mark.start, mark.end) for mark in cited))


def _plain(address: str) -> str:
    address = unquote(address).lower().replace("\\", "").partition("#")[0].rstrip(".,;:!?*_/")
    return re.sub(r"^(?:\w+://|mailto:|doi: ?)?(?:www\.|(?:dx\.)?doi\.org/)?", "", address)


def _kind(unit: Unit | None) -> str:
    """Only shares and sums are told from bare numbers: a source's 12 may well be the text's 12 days."""
    return unit.kind if unit and unit.kind in ("share", "sum") else ""


def _is_a_quantity(figure: Figure) -> bool:
    """Small numbers in words are mostly idioms, or count the text's own points."""
    if figure.in_digits:
        return not figure.in_a_name
    if figure.words == "百" and figure.after.startswith("分"):
        return False
    if _kind(figure.unit):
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
        unit = _kind(figure.unit)
        units = [unit] if unit else [*apart, *_units_of_its_range(figure)]
        values = set(figure.values)
        for bare in figures_in(re.split(r"[^\d.,]", figure.words)[0]):
            values |= bare.values
        yield from product(values, ["", *units])


def _units_of_its_range(figure: Figure) -> Iterator[str]:
    """Those that it would have without the one to three figures that are joined to it on either side."""
    before, after = figure.before, figure.after
    for _ in range(3):
        before = re.sub(f"{_IN_A_RANGE}{_JOINED}$", "", before)
        after = re.sub(f"^{_JOINED}{_IN_A_RANGE}", "", after)
        yield from (_kind(one) for beside in ((before, ""), ("", after)) for one in units_between(*beside)[0])
