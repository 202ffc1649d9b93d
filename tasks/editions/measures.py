"""What equal figures can hide: another unit or currency, another day, a tick for a cross."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rule_pool.text.quantities import Figure, figures_in


class Measure(NamedTuple):
    about: object
    """A figure's value, or a sort of thing such as a date. Two measures about the same must say the same."""
    says: object
    words: str


_AFTER = {
    "percentage points": r"percentage points?|(?:pp|ppts?)\b|[个個]?百分[点點]",
    "percent": r"%|per ?cent\b",
    "per mille": r"‰",
    "tenths": r"成(?![不员員本功为為立果])",
    "times": r"(?:times|fold)\b|倍",
    "seconds": r"(?:seconds?|secs?)\b|秒",
    "milliseconds": r"(?:milliseconds?|ms)\b|毫秒",
    "minutes": r"(?:minutes?|mins?)\b|分[钟鐘]",
    "hours": r"(?:hours?|hrs?|h)\b|[个個]?小[时時]",
    "days": r"days?\b|天",
    "weeks": r"weeks?\b|[周週](?!年)|[个個]?星期",
    "months": r"months?\b|[个個]月",
    "years": r"years?\b|年",
    "am": r"(?::\d\d ?)?a\.?m\b",
    "pm": r"(?::\d\d ?)?p\.?m\b",
    "mm": r"(?:millimet(?:er|re)s?|mm)\b|毫米",
    "cm": r"(?:centimet(?:er|re)s?|cm)\b|厘米",
    "m": r"met(?:er|re)s?\b|米",
    "km": r"(?:kilomet(?:er|re)s?|km)\b|公里|千米",
    "miles": r"miles?\b|英里",
    "mg": r"(?:milligrams?|mg)\b|毫克",
    "g": r"(?:grams?|(?<= )g)\b|克",
    "kg": r"(?:kilograms?|kg)\b|公斤|千克",
    "tonnes": r"(?:tonnes?|tons?)\b|[吨噸]",
    "ml": r"(?:millilit(?:er|re)s?|ml)\b|毫升",
    "litres": r"lit(?:er|re)s?\b|升(?![至到高级級])",
    "watts": r"watts?\b|瓦",
    "kilowatts": r"(?:kilowatts?|kwh?)\b|千瓦",
    "celsius": r"°c\b|degrees celsius|[摄攝]氏度",
    "fahrenheit": r"°f\b|degrees fahrenheit|[华華]氏度",
    **{size: rf"{size[0]}i?b\b" for size in ("kb", "mb", "gb", "tb")},
    "dollars": r"(?:dollars?|usd)\b|[美港澳加]元",
    "euros": r"(?:euros?|eur)\b|[欧歐]元",
    "yen": r"(?:yen|jpy)\b|日元",
    "yuan": r"(?:yuan|rmb|cny)\b|元(?![素组組])",
}
_BEFORE = {
    "percent": "百分之",
    "am": "上午|早上|凌晨",
    "pm": "下午|晚上",
    "dollars": r"\$|usd",
    "euros": "€|eur",
}
# Without re.ASCII, a Chinese character after a unit would hide the end of the word.
_UNITS_AFTER = {unit: re.compile(f"[ -]?(?:{marks})", re.ASCII) for unit, marks in _AFTER.items()}
_UNITS_BEFORE = {unit: re.compile(f"(?:{marks}) ?$") for unit, marks in _BEFORE.items()}
_MINUS = re.compile(r"(?<![a-z\d%])(?<![\d%] )[-−]$")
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
            if measure := _with_unit(figure):
                yield measure
            if _MINUS.search(figure.before):
                yield Measure("below zero", min(figure.values), f"-{figure.words}")
    for found in (found for pattern in _DATES for found in re.finditer(pattern, text, re.ASCII)):
        month = _number(found["month"])
        yield Measure("month", month, found[0])
        if found["day"]:
            yield Measure("date", (month, _number(found["day"])), found[0])
    for about, says, pattern in _NAMED:
        yield from (Measure(about, says, found[0]) for found in pattern.finditer(text))


def _with_unit(figure: Figure) -> Measure | None:
    for unit, pattern in _UNITS_BEFORE.items():
        if mark := pattern.search(figure.before):
            return Measure(min(figure.values), unit, mark[0] + figure.words)
    for unit, pattern in _UNITS_AFTER.items():
        if mark := pattern.match(figure.after):
            return Measure(min(figure.values), unit, figure.words + mark[0])
    return None


def _number(words: str) -> int:
    return _MONTHS.index(words[:3]) + 1 if words[:3] in _MONTHS else int(min(figures_in(words)[0].values))
