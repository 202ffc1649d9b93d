"""Folding away what a reader does not tell apart: case, Unicode form, width, invisible marks and spacing."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from rule_pool.text.offsets import Piece, Trace

HANZI = "\u3400-\u4dbf\u4e00-\u9fff"
"""The Chinese characters in everyday use, for a character class."""
HAN = f"\u3040-\u30ff{HANZI}\uf900-\ufaff\U00020000-\U000323af"
"""With the rare ones and kana: the scripts that put no space between words."""
BREAK = "\0"
"""Stands between blocks, so that nothing matches across them."""
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_SPACE, _EXPANDS, _COMBINES, _INVISIBLE = " \1\2\3"
_UNUSUAL = re.compile("[^\0 -~\ufffc][^\0 -~\ufffc]*")  # spelt so that the engine skips ahead to the first
_IRREGULAR = re.compile(
    """[ \1\2\3](?<![!-~][ ](?=[!-~]))(?:       # not a lone space in ASCII, which most are
        (?<=[ \3])[ \3]+ | (?<=[\1\3]) | (?<=\2)\2* | (?=[^\0-\xff\ufffc]) | (?<=[^\0-\xff\ufffc][ ])
    )""",
    re.VERBOSE,
)
_PLAIN_MARKS = str.maketrans("‘’ʼ“”‐‒⁃−", "'''\"\"----")
_WIDE_MARKS = re.compile("[\u3000-\u303f\uff00-\uffef“”‘’—…]")


@cache
def is_han(character: str) -> bool:
    code = ord(character) if character else 0
    return any(ord(HAN[at]) <= code <= ord(HAN[at + 2]) for at in range(0, len(HAN), 3))


def has_han(text: str) -> bool:
    return not text.isascii() and bool(re.search(f"[{HAN}]", text))


def count_han(text: str) -> int:
    return len(re.findall(f"[{HAN}]", text))


def wrap_between(before: str, after: str) -> str:
    """What a line wrap between two characters reads as: nothing inside Chinese, otherwise a space."""
    if before.isascii() or after.isascii():
        return " "
    chinese = is_han(before) or is_han(after) or "\u3000" <= before <= "\uffef"
    wide = all(is_han(character) or _WIDE_MARKS.match(character) for character in (before, after))
    return "" if chinese and wide else " "


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).translate(
        _PLAIN_MARKS
    )


class _Characters(dict[int, str]):
    """Each character's fold if that is one character, or else a marker of what it needs."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character == BREAK or category in ("So", "No"):  # ™ and ² must not become part of a word
            folded = character
        elif character.isspace():
            folded = _SPACE
        elif category in ("Cf", "Cc") or character == "\u034f" or "\ufe00" <= character <= "\ufe0f":
            folded = _INVISIBLE
        elif category[0] == "M" or "\u1160" <= character <= "\u11ff" or character in "\uff9e\uff9f":
            folded = _COMBINES
        elif len(folded := _normal(character)) != 1:
            folded = _EXPANDS
        self[code] = folded
        return folded


_CHARACTERS = _Characters()


def _irregular(simple: str, unusual: list[int]) -> Iterator[re.Match[str]]:
    """Only a block with an unusual character or a double space has any, and in English few do."""
    end = -1
    for at in sorted([*unusual, *(found.start() for found in re.finditer("  ", simple))]):
        if at > end:
            start, end = simple.rfind(BREAK, 0, at) + 1, simple.find(BREAK, at) % (len(simple) + 1)
            yield from _IRREGULAR.finditer(simple, start, end)


def _pieces(text: str) -> list[Piece]:
    # Bytes are lowered in ASCII only, at many times the speed of looking up each character.
    lowered = text.encode(errors="surrogatepass").lower().decode(errors="surrogatepass")
    unusual: list[int] = []

    def translated(run: re.Match[str]) -> str:
        unusual.append(run.start())
        return run[0].translate(_CHARACTERS)

    simple = _UNUSUAL.sub(translated, lowered)
    pieces: list[Piece] = []
    done = 0
    for found in _irregular(simple, unusual):
        start, end = found.span()
        if simple[start] in (_EXPANDS, _COMBINES):
            start = max(done, start - (simple[start] == _COMBINES))
            folded = _normal(text[start:end])
        else:
            before, after = simple[start - 1 : start], simple[end : end + 1]
            # "AI 模型" and "AI模型" are the same words, and so are Chinese ones split by a wrap.
            joined = is_han(before) != is_han(after) or (is_han(before) and "\n" in text[start:end])
            folded = "" if joined or _SPACE not in found[0] else _SPACE
        pieces += (simple[done:start], done, start), (folded, start, end)
        done = end
    pieces.append((simple[done:], done, len(text)))
    return pieces


def fold(text: str) -> str:
    """The form in which terms, quotes and headings are compared."""
    if text.isascii() and text.isprintable():
        return " ".join(text.lower().split())
    return "".join(folded for folded, _, _ in _pieces(text)).strip()


class Folded(Trace):
    """A folded text that knows where each of its characters came from."""

    def __init__(self, original: str) -> None:
        super().__init__(_pieces(original))
