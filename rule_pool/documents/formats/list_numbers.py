"""The number of a list's item, in the formats that Word names."""

import re

_ROMAN = dict(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"),
        strict=True,
    )
)
_SERIES = {"decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳", "ideographTraditional": "甲乙丙丁戊己庚辛壬癸"}
_LARGEST_SPELT = 999


def spell(number: int, format: str) -> str:
    """A format that is not known here gives digits, which keep the order."""
    if format == "none":
        return ""
    if not 0 < number <= _LARGEST_SPELT:
        return str(number)
    if format in ("lowerLetter", "upperLetter"):
        laps, letter = divmod(number - 1, 26)
        return chr(ord("a" if format == "lowerLetter" else "A") + letter) * (laps + 1)
    if format in ("lowerRoman", "upperRoman"):
        return _roman(number).lower() if format == "lowerRoman" else _roman(number)
    if re.match("(?:chinese|japanese|taiwanese)Counting", format):
        return _chinese(number)
    if number <= len(series := _SERIES.get(format.removesuffix("Chinese"), "")):
        return series[number - 1]
    return f"{number:02}" if format == "decimalZero" else str(number)


def _roman(number: int) -> str:
    spelt = ""
    for worth, letters in _ROMAN.items():
        times, number = divmod(number, worth)
        spelt += letters * times
    return spelt


def _chinese(number: int) -> str:
    places = zip(f"{number:03}", ("百", "十", ""), strict=True)
    spelt = "".join(
        "零" if digit == "0" else "零一二三四五六七八九"[int(digit)] + unit for digit, unit in places
    )
    return re.sub("^一十", "十", spelt.strip("零"))
