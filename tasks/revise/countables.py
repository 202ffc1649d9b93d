"""What can be counted in a text, and so compared by code before and after a rewrite."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from rule_pool.documents import parse
from rule_pool.text.quantities import figures_in
from rule_pool.text.shorten import clipped
from tasks.editions.outline import Part, outline
from tasks.evidence.unsourced import addresses_in

Kind = Literal["figure", "unit", "link", "citation", "code", "markup", "layout", "denial"]

_DENIAL = re.compile(
    r"(?i)\b(?:not(?! only)|no|never|none|nor|neither|nobody|nothing|nowhere|cannot|without|unable)\b|n['’]t\b"
    r"|不(?![仅僅但同断斷过過少久错錯管论論])|[没沒]|[无無](?![论論数數线線])|未(?!来|來)|(?<!除)非(?![常洲])"
    r"|勿|禁止|[严嚴]禁|(?<![特区區分类類级級个個性识識差告])[别別](?![人的])"
)
_SIGNS = re.compile(r"[*_~]+|#+|[\[|]|(?<!\S)(?:[-+]|\d+[.)])(?!\S)")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LIKE_A_NAME = re.compile(r"[A-Z](?!.*(?:@|\.com/|\.org/))")
_NAMED = re.compile(r"<[^<>]*>|[^\s<>]*[^\W\d_][^\s<>]*")


@dataclass(frozen=True)
class Countable:
    kind: Kind
    value: object
    words: str = field(compare=False)
    is_sure: bool = field(default=True, compare=False)
    """Not so for "one" or 一, which come and go as an article does, yet may stand for a 1. Nor for ASP.NET."""


DENIAL = Countable("denial", "", "not")


def countables(parts: Iterable[Part]) -> list[Countable]:
    return [one for part in parts for one in _in_part(part)]


def countables_of(text: str) -> Counter[Countable]:
    return Counter(countables(outline(parse(text))))


def only_in(ours: Iterable[Countable], theirs: Iterable[Countable]) -> Counter[Countable]:
    return Counter(one for one in ours if one.is_sure) - Counter(theirs)


def in_prose(prose: str) -> Iterator[Countable]:
    """Its figures and denials."""
    for figure in figures_in(prose):
        value = max(figure.values) * (-1 if figure.has_minus else 1)
        is_sure = figure.in_digits or figure.is_count or figure.words in ("two", "两", "兩")
        if is_sure or figure.before or figure.after:
            yield Countable("figure", value, figure.with_unit, is_sure)
            if figure.unit:
                yield Countable("unit", figure.unit.name, figure.with_unit, is_sure)
    yield from (Countable("denial", "", denial[0]) for denial in _DENIAL.finditer(prose))


def _in_part(part: Part) -> Iterator[Countable]:
    yield from in_prose(part.prose)
    yield from (Countable("link", target, target) for target in part.links)
    for written in addresses_in(_NOT_ASCII.sub(" ", part.prose)):  # Chinese runs on after one, with no space
        if not any(written.target in target for target in part.links):
            is_sure = not _LIKE_A_NAME.match(written.target)
            host, slash, path = written.target.partition("/")
            yield Countable("link", f"https://{host.lower()}{slash}{path}", written.target, is_sure)
    yield from (Countable("citation", name, name) for name in (*part.citations, *part.footnotes))
    for code in filter(None, (*part.inline_code, part.code_block)):
        yield Countable("code", " ".join(code.split()), clipped(code, 60))
    rest = _beside_the_words(part)
    yield from (Countable("markup", tag.strip("*_~"), clipped(tag, 60)) for tag in _NAMED.findall(rest))
    for sign in _SIGNS.findall(_NAMED.sub(" ", rest)):
        yield Countable("layout", "1." if sign[0].isdigit() else sign, sign)


def _beside_the_words(part: Part) -> str:
    """Its markup, in whatever format: all that is not prose, code or an address."""
    source, done, rest = part.document.source, part.start, []
    for _, start, end in sorted(
        (piece for block in part.blocks for piece in block.pieces), key=lambda p: p[1]
    ):
        rest.append(source[done:start])
        done = max(done, end)
    markup = " ".join([*rest, source[done : part.end]])
    for counted in filter(None, (part.code_block, *part.links, *(f"[^{one}]" for one in part.footnotes))):
        markup = markup.replace(counted, " ")
    return markup
