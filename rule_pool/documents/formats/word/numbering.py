"""The numbers that Word shows before paragraphs. It stores only how to count them."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rule_pool.documents.formats.formatting import in_font
from rule_pool.documents.formats.list_numbers import spell
from rule_pool.documents.formats.word.package import is_on, value
from rule_pool.documents.formats.word.styles import Styles

BULLET = "-"


class Label(NamedTuple):
    level: int
    text: str
    """Such as `2.`, `(b)`, `第三条` or `BULLET`."""


class Numbering:
    def __init__(self, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get("numId"): each for each in part.iterfind("num")}
        self._schemes = {each.get("abstractNumId"): each for each in part.iterfind("abstractNum")}
        self._shared = {value(each, "styleLink"): each for each in self._schemes.values()}
        self._counts: dict[Element, dict[int, int]] = {}
        self._restarted: set[tuple[str, int]] = set()

    def next_label(self, paragraph: Element) -> Label | None:
        """Count this paragraph, if it is in a list."""
        if (list_id := self._styles.value(paragraph, "pPr/numPr/numId")) in ("", "0"):
            return None
        level = int(self._styles.value(paragraph, "pPr/numPr/ilvl") or 0)
        own = self._lists.get(list_id)
        if own is None or (scheme := self._schemes.get(value(own, "abstractNumId"))) is None:
            return Label(level, BULLET)
        if link := value(scheme, "numStyleLink"):
            scheme = self._shared.get(link, scheme)
        levels = {int(each.get("ilvl", 0)): each for each in (*scheme.iter("lvl"), *own.iter("lvl"))}
        if level not in levels:
            return Label(level, BULLET)
        if value(levels[level], "numFmt") == "bullet":
            return Label(level, _bullet(levels[level]))
        # Lists of one scheme go on from each other, unless one says where it starts.
        counts = self._counts.setdefault(scheme, {})
        counts[level] = counts[level] + 1 if level in counts else _start(levels[level])
        for override in own.iterfind(f"lvlOverride[@ilvl='{level}']/startOverride"):
            if (list_id, level) not in self._restarted:
                self._restarted.add((list_id, level))
                counts[level] = int(override.get("val", 1))
        for other, definition in levels.items():
            if other < level:
                counts.setdefault(other, _start(definition))
            elif other > level and level < int(value(definition, "lvlRestart") or other):
                counts.pop(other, None)

        def shown(place: re.Match[str]) -> str:
            if (at := int(place[1]) - 1) not in counts or at not in levels:
                return ""
            in_digits = is_on(levels[level].find("isLgl"))
            return spell(counts[at], "decimal" if in_digits else value(levels[at], "numFmt"))

        return Label(level, re.sub(r"%(\d)", shown, value(levels[level], "lvlText")).strip())


def _bullet(level: Element) -> str:
    """A box or a cross says something of its item."""
    fonts = level.find("rPr/rFonts")
    shown = in_font(value(level, "lvlText"), "" if fonts is None else fonts.get("ascii", ""))
    return shown if shown in ("☐", "☑", "☒", "✗", "✘", "×") else BULLET


def _start(level: Element) -> int:
    return int(value(level, "start") or 0)
