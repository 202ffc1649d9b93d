"""Evening out characters that look alike, for patterns, which get none of the folding that terms do."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from rule_pool.text.folding import is_han
from rule_pool.text.offsets import Trace, substituted

_INVISIBLE = "\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
_ODD_SPACES = "\t\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
_HYPHENS = "\u2010\u2011\u2012\u2043\u2212\ufe63\uff0d"
_UNEVEN = re.compile(
    f"(?P<gap>[ {_ODD_SPACES}{_INVISIBLE}]{{2,}}|[{_ODD_SPACES}{_INVISIBLE}])"
    f"|(?P<hyphen>[{_HYPHENS}])|[０-９Ａ-Ｚａ-ｚ]"
)
_WIDENED_BY = ord("Ａ") - ord("A")
_STRAY_MARKS = re.compile(r"(?<= )\*\*++ |\*\*++|\*(?<![A-Za-z\d]\*(?=[A-Za-z\d]))(?<! \*(?= ))")
_RADICALS = dict(
    zip(
        "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰",
        "民西见角贝车长门青页风飞食马骨鬼鱼鸟麦黄齐齿龙",
        strict=True,
    )
)
"""Text copied from a PDF has radicals for whole characters. Unicode gives these ones no normal form."""


def unstarred(text: str) -> Trace:
    """Without the stars of emphasis that did not take, as in `**第一。**好`. That of `2*3` stays."""
    return substituted(text, _STRAY_MARKS, lambda _: "")


def _plain(found: re.Match[str]) -> str:
    if found["gap"]:
        return " " if any(map(str.isspace, found[0])) else ""
    return "-" if found["hyphen"] else chr(ord(found[0]) - _WIDENED_BY)


@lru_cache(maxsize=2048)  # every pattern asks about the same blocks
def evened(text: str, *, simplify: bool) -> Trace | None:
    """With one plain space for each gap, plain hyphens, letters and digits, and nothing invisible.

    Nothing, if the text is even already.
    """
    if text.isascii() and "  " not in text and "\t" not in text:
        return None
    result = substituted(simplified(text) if simplify else text, _UNEVEN, _plain)
    return None if result.text == text else result


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


class _Simplified(dict[int, str]):
    """Character by character, so that offsets hold and a term reads the same wherever it stands."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if "\u2e80" <= character <= "\u2fdf":
            character = _RADICALS.get(character) or unicodedata.normalize("NFKC", character)
        self[code] = _converter().convert(character) if is_han(character) else character
        return self[code]


_SIMPLIFIED = _Simplified()


def simplified(text: str) -> str:
    """With each traditional Chinese character in its simplified form."""
    return text if text.isascii() else text.translate(_SIMPLIFIED)
