"""What equal figures can hide: another unit or currency, another day, a tick for a cross."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rule_pool.text.quantities import Figure, figures_in
from rule_pool.text.units import YEN_OR_YUAN


class Measure(NamedTuple):
    about: object
    """A figure's value, or a sort of thing such as a date. Two measures about the same must say the same."""
    says: object
    words: str


_SHARE = re.compile(r"(?i)[%％]|per ?cent|百分")

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)}|June|July|Sept)(?:r?uary|ch|il|ust|ember|ober)?\b"
_COUNT = r"(?<![\d一二三四五六七八九十])(?:\d\d?|[一二三四五六七八九十]{1,3})"
_DATES = (
    r"(?<![\d.])(?:19|20)\d\d[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
    rf"(?P<month>{_COUNT}) ?月(?: ?(?P<day>{_COUNT}) ?[-–至到日号號])?",
    rf"\b(?P<month>{_MONTH})(?:\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b)?",
    rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)?(?: ?(?:[-–]|to|and) ?\d\w{{0,3}})? (?:of )?(?P<month>{_MONTH})",
)
_WEEKDAYS = ("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun")
_NAMED = [
    *(
        (
            "weekday",
            day,
            re.compile(rf"{day}day|(?<![一两兩几幾\d])(?:[周週]|星期|[礼禮]拜)[{chinese}](?!次)"),
        )
        for day, chinese in zip(_WEEKDAYS, [*"一二三四五六", "日天"], strict=True)
    ),
    ("tick", "yes", re.compile("[✅✓✔☑]")),
    ("tick", "no", re.compile("[❌✗✘✖❎]")),
]


def conflicts(original: str, edition: str) -> Iterator[tuple[str, str]]:
    """The words of each. One that the other text merely lacks is let be, since it may be said another way."""
    ours, theirs = list(_measures(original)), list(_measures(edition))
    lacking, extra = _only_in(ours, theirs), _only_in(theirs, ours)
    for one in lacking:
        yield from ((one.words, other.words) for other in extra if one.about == other.about)
    yield from _bare_shares(lacking, edition)
    yield from (both[::-1] for both in _bare_shares(extra, original))


def _only_in(ours: list[Measure], theirs: list[Measure]) -> list[Measure]:
    said = {other[:2] for other in theirs}
    return [one for one in ours if one[:2] not in said]


def _bare_shares(measures: list[Measure], other: str) -> Iterator[tuple[str, str]]:
    """12% is not 12 of something."""
    shares = [one for one in measures if one.says == "percent"]
    for figure in figures_in(other) if shares and not _SHARE.search(other) else ():
        if figure.in_digits and len(figure.values) == 1 and not _with_unit(figure):
            yield from ((one.words, figure.words) for one in shares if one.about in figure.values)


def _measures(text: str) -> Iterator[Measure]:
    for figure in figures_in(text):
        if (figure.in_digits or figure.is_count) and not figure.in_a_name:
            if figure.unit != YEN_OR_YUAN and (measure := _with_unit(figure)):
                yield measure
            if figure.has_minus:
                yield Measure("below zero", min(figure.values), f"-{figure.words}")
    for found in (found for pattern in _DATES for found in re.finditer(pattern, text, re.ASCII)):
        month = _number(found["month"])
        yield Measure("month", month, found[0])
        if found["day"]:
            yield Measure("date", (month, _number(found["day"])), found[0])
    for about, says, pattern in _NAMED:
        yield from (Measure(about, says, found[0]) for found in pattern.finditer(text))


def _with_unit(figure: Figure) -> Measure | None:
    """Each language counts a text's length in its own way."""
    if not (unit := figure.unit) or unit.kind == "text":
        return None
    return Measure(min(figure.values), unit.name, figure.with_unit)


def _number(words: str) -> int:
    return _MONTHS.index(words[:3]) + 1 if words[:3] in _MONTHS else int(min(figures_in(words)[0].values))
