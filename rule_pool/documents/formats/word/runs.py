"""What a reader sees of one paragraph: its text, links, note marks and whatever is anchored in it."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rule_pool.documents.formats.formatting import UNKNOWN, in_font, is_a_mark
from rule_pool.documents.formats.losses import Loss, Losses
from rule_pool.documents.formats.markdown import escape_markdown
from rule_pool.documents.formats.word.equations import on_one_line
from rule_pool.documents.formats.word.marking_up import Run
from rule_pool.documents.formats.word.package import Relation, is_on, value, words_in
from rule_pool.documents.formats.word.styles import Look, Setting, Styles

UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_CHANGES = {"ins", "del", "moveFrom", "moveTo"}
_ANCHORED = {"txbxContent", "relIds", "chart", "textpath", "footnoteReference", "endnoteReference"}
_FAR = re.compile(r"-?(?:[4-9]|[1-9]\d)")
"""Two points or more off the line, in half points."""
_FIELD_WORD = re.compile(r'"([^"]*)"|(\S+)')


class RunReader:
    """Reads one part's paragraphs in order, since a field may span several."""

    def __init__(self, styles: Styles, related: dict[str, Relation], losses: Losses) -> None:
        self._styles, self._related, self._losses = styles, related, losses
        self._fields: list[str] = []
        """The instructions of the fields that are open."""
        self._is_shown = False
        """Whether the field in hand has stored what it shows."""
        self._style = ""
        self.anchored: list[tuple[Element, Element]] = []
        """Text boxes, diagrams, notes and the like, each with the run that holds it."""

    def read(self, paragraph: Element) -> list[Run]:
        self._style = value(paragraph, "pPr/pStyle")
        return [run for run in self._within(paragraph, "") if run.text]

    def _within(self, parent: Element, link: str) -> Iterator[Run]:
        for element in parent:
            if element.tag == "r":
                yield from self._run(element, link)
            elif element.tag == "oMath":
                self._losses.add(Loss.EQUATIONS, equation := on_one_line(element))
                yield Run(equation, element=element)
            elif element.tag == "hyperlink" and (target := self._related.get(element.get("id", ""))):
                yield from self._within(element, _address(target.target, element.get("anchor", "")))
            elif element.tag == "fldSimple":
                yield from self._within(element, _link_in(element.get("instr", "")) or link)
            else:
                if element.tag in _CHANGES:
                    self._losses.add(Loss.CHANGES)
                if element.tag not in UNSEEN:
                    yield from self._within(element, link)

    def _run(self, run: Element, link: str) -> Iterator[Run]:
        setting = self._styles.setting(run, self._style)
        if (moved := value(run, "rPr/position")) and _FAR.match(moved) and is_a_mark(words_in(run)):
            setting = setting._replace(
                look=setting.look._replace(position="sub" if moved[0] == "-" else "sup")
            )
        for element in run:
            if element.tag in ("fldChar", "instrText"):
                yield from self._follow_field(element)
            elif element.tag == "rPr":
                continue
            elif setting.hidden:
                if hidden := words_in(element).strip():
                    self._losses.add(Loss.HIDDEN, hidden)
            else:
                if self._fields:
                    link = _link_in(self._fields[-1]) or link
                if not link and _is_marked(run) and (marked := words_in(element).strip()):
                    self._losses.add(Loss.MARKING, marked)
                linked = setting._replace(look=setting.look._replace(link=link)) if link else setting
                yield from self._content(element, run, linked)
                if element.get("customMarkFollows") in ("1", "true"):
                    return

    def _content(self, element: Element, run: Element, setting: Setting) -> Iterator[Run]:
        tag, look = element.tag, setting.look
        if tag == "t":
            yield Run(self._shown((element.text or "").replace("\n", " "), setting.font), look, element)
        elif tag in ("sym", "symEx"):
            yield Run(self._shown(chr(int(element.get("char", ""), 16)), element.get("font", "")), look, run)
        elif tag in _CHARACTERS:
            yield Run(_CHARACTERS[tag], look._replace(code=False), run)
        elif tag == "r":
            yield from self._run(element, look.link)
        elif tag == "commentReference":
            self._losses.add(Loss.COMMENTS)
        elif tag in _ANCHORED:
            self.anchored.append((element, run))
            if tag.endswith("Reference"):
                yield Run(note_mark(element), Look(), run, is_markup=True)
        elif tag not in UNSEEN and not _is_hidden_drawing(element):
            if alt := self._describe(element):
                yield Run(f"![{escape_markdown(alt)}]()", Look(look.link), run, is_markup=True)
            for child in element:
                yield from self._content(child, run, setting)

    def _describe(self, element: Element) -> str:
        """A drawing's alt text. What cannot be carried over is noted on the way."""
        if element.tag == "object":
            self._losses.add(Loss.OBJECTS, "".join(each.get("ProgID", "") for each in element))
        if (about := element.find("docPr")) is not None:
            alt = " ".join(about.get("descr", "").split())
            is_text = any(each.tag in _ANCHORED for each in element.iter())
            if not is_text or element.find(".//blip") is not None:
                self._losses.add(Loss.PICTURES, alt or about.get("name", ""))
            return alt
        if element.find("imagedata") is not None:
            self._losses.add(Loss.PICTURES, alt := " ".join(element.get("alt", "").split()))
            return alt
        return ""

    def _shown(self, text: str, font: str) -> str:
        shown = in_font(text, font)
        if shown != text and UNKNOWN in shown:
            self._losses.add(Loss.SYMBOLS, font)
        return shown

    def _follow_field(self, element: Element) -> Iterator[Run]:
        """A field is `begin`, its instruction, `separate`, what it shows, and `end`."""
        step = element.get("fldCharType")
        if step == "begin":
            self._fields.append("")
            self._is_shown = False
            yield Run(_form_answer(element))
        elif self._fields and step == "end":
            instruction = self._fields.pop()
            if not self._is_shown:
                yield Run(self._drawn_by(instruction))
            self._is_shown = True
        elif self._fields:
            self._is_shown |= step == "separate"
            self._fields[-1] += element.text or ""

    def _drawn_by(self, instruction: str) -> str:
        """Some fields store no result, and Word draws them from their instruction."""
        if symbol := re.match(r'(?i)\s*SYMBOL (\d{1,4})\b(?:.*\\f "([^"]*)")?', instruction):
            return self._shown(chr(max(int(symbol[1]), ord(" "))), symbol[2] or "")
        if button := re.match(r"(?i)\s*(?:MACROBUTTON|GOTOBUTTON) +\S+ (.*)", instruction):
            return button[1].strip()
        if equation := re.match(r"(?i)\s*EQ (.*)", instruction):
            written = re.sub(r"\\[fF]\(([^(),]*),([^(),]*)\)", r"(\1)/(\2)", equation[1].strip())
            self._losses.add(Loss.EQUATIONS, written)
            return written
        return ""


def _is_marked(run: Element) -> bool:
    """By hand, as an author marks what is new. A style's colour is only the document's look."""
    marks = (value(run, f"rPr/{name}") for name in ("u", "highlight", "color"))
    return any(mark not in ("", "none", "auto", "000000") for mark in marks)


def note_mark(note: Element) -> str:
    """For a footnote or an endnote, or for a reference to one."""
    return f"[^{note.tag[0]}{note.get('id')}]"


def _is_hidden_drawing(element: Element) -> bool:
    about = element.find("docPr")
    return about is not None and about.get("hidden") in ("1", "true")


def _form_answer(start: Element) -> str:
    """A form's tick boxes and lists keep their answer in their settings."""
    for box in start.iter("checkBox"):
        ticked = box.find("checked")
        return "☒" if is_on(box.find("default") if ticked is None else ticked) else "☐"
    for menu in start.iter("ddList"):
        entries = [entry.get("val", "") for entry in menu.iter("listEntry")]
        return "".join(entries[int(value(menu, "result") or value(menu, "default") or 0) :][:1])
    return ""


def _link_in(instruction: str) -> str:
    """The address in `HYPERLINK "https://…" \\l "part"`. A link to a place in the file has none."""
    words = iter([quoted or bare for quoted, bare in _FIELD_WORD.findall(instruction)])
    if next(words, "").upper() != "HYPERLINK":
        return ""
    address, switches = "", {}
    for word in words:
        if word in (r"\l", r"\o", r"\t"):
            switches[word] = next(words, "")
        elif not word.startswith("\\"):
            address = address or word
    return address and _address(address, switches.get(r"\l", ""))


def _address(target: str, anchor: str) -> str:
    return f"{target}#{anchor}" if anchor else target
