"""Formatting that carries meaning, as Markdown. Word files and HTML share it."""

import re
from typing import Literal

Emphasis = Literal["strong", "em", "del"]
Position = Literal["sup", "sub"]

_MARKS: dict[Emphasis, str] = {"strong": "**", "em": "*", "del": "~~"}
_SHIFTED: dict[Position, dict[int, int]] = {
    "sup": str.maketrans("0123456789+-−–=() ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ "),
    "sub": str.maketrans("0123456789+-−–=() ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ "),
}
_SAME_ON_THE_LINE = ("st", "nd", "rd", "th", "®", "™", "©")

_NUMBERED_OR_NOT = re.compile(r"(?m)^( *+)(?:(`{3,}+)|(\d{1,9}+)([.)])(?= |$)|\S)")

UNKNOWN = "\ufffd"
_FONTS = {
    "symbol": dict(
        enumerate(
            " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
            0x20,
        )
    )
    | dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑", 0xA0))
    | {0xF1: "⟩", 0xF2: "∫"},
    "wingdings": dict(
        zip(
            b" (*JLlnoq\xa7\xa8\xab\xd8\xdf\xe0\xe7\xe8\xfb\xfc\xfd\xfe", " ☎✉☺☹●■□❑▪☐★➢←→←→✗✓☒☑", strict=True
        )
    ),
    "wingdings 2": dict(zip(b" OPRST\xa3", " ✗✓☑☒☒☐", strict=True)),
    "wingdings 3": {0x20: " "},
    "webdings": {0x20: " "},
}


def in_font(text: str, font: str) -> str:
    """What a symbol font shows for these characters: its "m" is a µ. One that is not listed is `UNKNOWN`."""
    if not (glyphs := _FONTS.get(font.lower().removesuffix("mt").strip())):
        return text if text.isascii() else re.sub("[\uf020-\uf0ff]", UNKNOWN, text)  # some symbol font's
    return "".join(
        glyphs.get(ord(each) & 0xFF, UNKNOWN) if ord(each) >> 8 in (0, 0xF0) and not each.isspace() else each
        for each in text
    )


def shifted(text: str, position: Position) -> str | None:
    """Raised or lowered text in characters of its own, as in 10⁶ and H₂O. `None` if it needs a tag."""
    if text.strip() in _SAME_ON_THE_LINE:
        return text
    table = _SHIFTED[position]
    return text.translate(table) if all(ord(each) in table for each in text) else None


def is_a_mark(text: str) -> bool:
    """Whether text that was moved off the line by hand is a power or the like. Longer text is only aligned."""
    return bool(re.fullmatch(r"[-−+]?(?:\d{1,2}|[a-z])[-+]?", text.strip()))


def with_numbers_kept(markdown: str) -> str:
    """Markdown counts a list on from its first item. Where the numbers jump, the other mark starts a new list."""
    last: dict[int, tuple[int, str]] = {}  # the number and mark of the open item, by indent
    fence = ""

    def respell(line: re.Match[str]) -> str:
        nonlocal last, fence
        margin, ticks, number, mark = line.groups()
        if fence:
            fence = "" if ticks == fence else fence
            return line[0]
        fence, previous = ticks, last.get(len(margin))
        last = {indent: item for indent, item in last.items() if indent < len(margin)}
        if not number:
            return line[0]
        if previous:
            mark = previous[1] if int(number) == previous[0] + 1 else ".)".replace(previous[1], "")
        last[len(margin)] = int(number), mark
        return f"{margin}{number}{mark}"

    return _NUMBERED_OR_NOT.sub(respell, markdown)


def marks_for(emphasis: Emphasis, before: str, inner: str, after: str) -> tuple[str, str]:
    """Markdown's marks where they will be read as marks, and otherwise tags: `**注：**见` shows its stars."""
    opens = not before.strip() or (inner[0].isalnum() and before not in "*~\\")
    closes = not after.strip() or (inner[-1].isalnum() and after not in "*~")
    if opens and closes and not {inner[0], inner[-1]} & {"*", "~"}:
        return _MARKS[emphasis], _MARKS[emphasis]
    return f"<{emphasis}>", f"</{emphasis}>"
