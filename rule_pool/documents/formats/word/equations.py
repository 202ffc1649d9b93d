"""Word's equations on one line. Read as plain text, a half would be 12."""

import re
from xml.etree.ElementTree import Element

from rule_pool.documents.formats.formatting import shifted
from rule_pool.documents.formats.word.package import find, value


def on_one_line(element: Element | None) -> str:
    if element is None or element.tag == "del":
        return ""

    def part(tag: str) -> str:
        return on_one_line(element.find(tag))

    match element.tag:
        case "t":
            return element.text or ""
        case "f":
            return f"{_grouped(part('num'))}/{_grouped(part('den'))}"
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + _scripts(part("sub"), part("sup"))
        case "sPre":
            return _scripts(part("sub"), part("sup")) + part("e")
        case "limLow":
            return f"{part('e')}{_scripts(part('lim'), '')} "
        case "rad":
            return f"{_scripts('', part('deg'))}√{_grouped(part('e'))}"
        case "nary":
            return f"{value(element, 'naryPr/chr') or '∫'}{_scripts(part('sub'), part('sup'))} {part('e')}"
        case "acc" | "bar":
            accent = value(element, "accPr/chr") or "\u0302"
            return part("e") + (accent if element.tag == "acc" else "\u0305")
        case "d":
            opening, between, closing = (
                usual if find(element, f"dPr/{tag}") is None else value(element, f"dPr/{tag}")
                for tag, usual in (("begChr", "("), ("sepChr", "|"), ("endChr", ")"))
            )
            return opening + between.join(map(on_one_line, element.iterfind("e"))) + closing
    separator = {"m": "; ", "eqArr": "; ", "mr": ", ", "func": " "}.get(element.tag, "")
    return separator.join(filter(None, map(on_one_line, element)))


def _scripts(lower: str, upper: str) -> str:
    below = shifted(lower, "sub") or f"_{_grouped(lower)}" if lower else ""
    above = shifted(upper, "sup") or f"^{_grouped(upper)}" if upper else ""
    return below + above


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|.", text) else f"({text})"
