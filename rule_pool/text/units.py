"""What a figure counts, as English and Chinese write it before or after the number."""

import re
from functools import cache
from typing import Literal, NamedTuple

Kind = Literal["share", "sum", "multiple", "measure", "text"]


class Unit(NamedTuple):
    name: str
    kind: Kind
    after: str
    """A pattern for what follows the number, in lower case."""
    before: str = ""


def _currency(name: str, signs: str, words: str) -> Unit:
    """A sign or code may stand on either side, and belongs to the number that follows it if there is one."""
    return Unit(name, "sum", rf"(?:{signs})(?! ?\d)|{words}", signs)


def _code(letters: str) -> str:
    return f"(?<![a-z])(?:{letters})(?![a-z])"


YEN_OR_YUAN = Unit("yen or yuan", "sum", r"¥(?! ?\d)", "¥")
UNITS = (
    Unit("percentage points", "share", r"percentage points?|(?:pp|ppts?)\b|[个個]?百分[点點]"),
    Unit("percent", "share", r"%|per ?cent(?:age)?\b", "百分之"),
    Unit("per mille", "share", "‰"),
    Unit("tenths", "share", "成(?![不员員本功为為立果])"),
    Unit("times", "multiple", r"(?:times|fold)\b|倍"),
    _currency("dollars", rf"\$|{_code('usd')}", r"dollars?\b|[美港澳加]元|美金"),
    _currency("euros", f"€|{_code('eur')}", r"euros?\b|[欧歐]元"),
    _currency("pounds", f"£|{_code('gbp')}", r"pounds?\b|英[镑鎊]"),
    _currency("yen", _code("jpy"), r"yen\b|日元"),
    _currency("yuan", _code("rmb|cny"), r"yuan\b|人民[币幣]|元(?![素组組])"),
    YEN_OR_YUAN,
    Unit("seconds", "measure", r"(?:seconds?|secs?)\b|秒"),
    Unit("milliseconds", "measure", r"(?:milliseconds?|ms)\b|毫秒"),
    Unit("minutes", "measure", r"(?:minutes?|mins?)\b|分[钟鐘]"),
    Unit("hours", "measure", r"(?:hours?|hrs?|h)\b|[个個]?小[时時]"),
    Unit("days", "measure", r"days?\b|天"),
    Unit("weeks", "measure", r"weeks?\b|[周週](?!年)|[个個]?星期"),
    Unit("months", "measure", r"months?\b|[个個]月"),
    Unit("years", "measure", r"years?\b|年"),
    Unit("am", "measure", r"(?::\d\d ?)?a\.?m\b", "上午|早上|凌晨"),
    Unit("pm", "measure", r"(?::\d\d ?)?p\.?m\b", "下午|晚上"),
    Unit("mm", "measure", r"(?:millimet(?:er|re)s?|mm)\b|毫米"),
    Unit("cm", "measure", r"(?:centimet(?:er|re)s?|cm)\b|厘米"),
    Unit("m", "measure", r"met(?:er|re)s?\b|米"),
    Unit("km", "measure", r"(?:kilomet(?:er|re)s?|km)\b|公里|千米"),
    Unit("miles", "measure", r"miles?\b|英里"),
    Unit("mg", "measure", r"(?:milligrams?|mg)\b|毫克"),
    Unit("g", "measure", r"(?:grams?|(?<= )g)\b|克"),
    Unit("kg", "measure", r"(?:kilograms?|kg)\b|公斤|千克"),
    Unit("tonnes", "measure", r"(?:tonnes?|tons?)\b|[吨噸]"),
    Unit("ml", "measure", r"(?:millilit(?:er|re)s?|ml)\b|毫升"),
    Unit("litres", "measure", r"lit(?:er|re)s?\b|升(?![至到高级級])"),
    Unit("watts", "measure", r"watts?\b|瓦"),
    Unit("kilowatts", "measure", r"(?:kilowatts?|kwh?)\b|千瓦"),
    Unit("celsius", "measure", r"°c\b|degrees celsius|[摄攝]氏度"),
    Unit("fahrenheit", "measure", r"°f\b|degrees fahrenheit|[华華]氏度"),
    *(Unit(size, "measure", rf"{size[0]}i?b\b") for size in ("kb", "mb", "gb", "tb")),
    Unit("characters", "text", r"(?:char(?:acter)?s?|columns?)\b|个?字符"),
    Unit("words", "text", r"words?\b|个?汉?字"),
    Unit("sentences", "text", r"sentences\b|个?句"),
    Unit("levels", "text", r"(?:heading )?levels\b|级"),
)


def unit_between(before: str, after: str) -> tuple[Unit | None, str, str]:
    """The unit of a number that has these words on either side, and what of each is the unit's."""
    leading, trailing = _patterns()
    if found := leading.search(before):
        return _matched(found), found[0], ""
    if found := trailing.match(after):
        return _matched(found), "", found[0]
    return None, "", ""


def currencies_named(text: str) -> list[Unit]:
    """Away from a figure, 元 and "pound" are everyday words."""
    return [
        unit
        for unit in UNITS
        if unit.kind == "sum"
        and set(re.findall(f"{unit.before}|{unit.after}", text)) - {"元", "pound", "pounds"}
    ]


def _matched(found: re.Match[str]) -> Unit:
    return UNITS[(found.lastindex or 0) - 1]


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A group for each unit. Without re.ASCII, a Chinese character after one would hide the end of the word."""
    leading = "|".join(f"({unit.before or '(?!)'})" for unit in UNITS)
    trailing = "|".join(f"({unit.after})" for unit in UNITS)
    return re.compile(f"(?:{leading}) ?$"), re.compile(f"[ -]?(?:{trailing})", re.ASCII)
