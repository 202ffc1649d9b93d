"""Word's styles, each of which takes from the one that it is based on."""

import re
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rule_pool.documents.formats.formatting import Position
from rule_pool.documents.formats.word.package import find, is_on, value

# The whole name, since text in a style called "Code of Conduct" or "Verbatim Quote" is prose.
_CODE = re.compile(
    r"(?:source|inline|html)? ?(?:code|preformatted|verbatim(?= ?char))(?: ?(?:block|char|text|sample|\d))*"
)
_POSITIONS: dict[str, Position] = {"superscript": "sup", "subscript": "sub"}
_BODY_LEVEL = 10


class Look(NamedTuple):
    """How a run of text is set. The marks for each field go around those for the later ones."""

    link: str = ""
    struck: bool = False
    bold: bool = False
    italic: bool = False
    position: Position | None = None
    code: bool = False


class Setting(NamedTuple):
    look: Look = Look()
    font: str = ""
    hidden: bool = False


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in part.iter("style")}
        self.lineage, self._inherited = cache(self._lineage), cache(self._inherit)

    def name(self, style: str) -> str:
        """Its built-in name, which is English in every edition of Word."""
        return value(self._styles[style], "name").lower() if style in self._styles else ""

    def is_code(self, style: str) -> bool:
        return bool(_CODE.fullmatch(self.name(style)))

    def value(self, paragraph: Element, path: str) -> str:
        """A paragraph's own property, or else its style's."""
        owners = (paragraph, *self.lineage(value(paragraph, "pPr/pStyle")))
        return next(filter(None, (value(owner, path) for owner in owners)), "")

    def heading_level(self, paragraph: Element) -> int:
        """0 for body text."""
        for owner in (paragraph, *self.lineage(value(paragraph, "pPr/pStyle"))):
            if named := re.fullmatch(r"heading (\d)|title", value(owner, "name").lower()):
                return int(named[1] or 1)
            if outline := value(owner, "pPr/outlineLvl"):
                return (int(outline) + 1) % _BODY_LEVEL
        return 0

    def setting(self, run: Element, paragraph_style: str) -> Setting:
        if (own := run.find("rPr")) is None:
            return self._inherited(paragraph_style, "")
        return _with(self._inherited(paragraph_style, value(own, "rStyle")), own)

    def _lineage(self, style: str) -> tuple[Element, ...]:
        found: dict[str, Element] = {}
        while style in self._styles and style not in found:
            found[style] = self._styles[style]
            style = value(found[style], "basedOn")
        return tuple(found.values())

    def _inherit(self, paragraph_style: str, run_style: str) -> Setting:
        setting = Setting()
        for style in reversed(self.lineage(paragraph_style)):
            setting = _with(setting, find(style, "rPr"))
        # A heading's bold and a quotation's italics are not emphasis.
        look = setting.look._replace(bold=False, italic=False, code=self.is_code(run_style))
        setting = setting._replace(look=look)
        for style in reversed(self.lineage(run_style)):
            setting = _with(setting, find(style, "rPr"))
        return setting


def _with(setting: Setting, properties: Element | None) -> Setting:
    (link, _, bold, italic, position, code), font, hidden = setting
    lines: list[bool] = []
    for each in () if properties is None else properties:
        match each.tag:
            case "b":
                bold = is_on(each)
            case "i":
                italic = is_on(each)
            case "strike" | "dstrike":
                lines.append(is_on(each))
            case "vertAlign":
                position = _POSITIONS.get(each.get("val", ""))
            case "vanish":
                hidden = is_on(each)
            case "rFonts":
                font = each.get("asciiTheme") or each.get("ascii") or font or each.get("hAnsi", "")
    struck = any(lines) if lines else setting.look.struck
    return Setting(Look(link, struck, bold, italic, position, code), font, hidden)
