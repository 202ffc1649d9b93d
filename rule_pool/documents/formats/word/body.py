"""A Word file's paragraphs, lists and tables, as blocks of Markdown."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from rule_pool.documents.formats.losses import Loss, Losses
from rule_pool.documents.formats.word.embedded import embedded_markdown, is_word_file
from rule_pool.documents.formats.word.marking_up import Line, Piece, Run, as_markdown, joined, text_of
from rule_pool.documents.formats.word.numbering import BULLET, Label, Numbering
from rule_pool.documents.formats.word.package import Package, find, is_on, value, words_in
from rule_pool.documents.formats.word.runs import UNSEEN, RunReader, note_mark
from rule_pool.documents.formats.word.styles import Styles
from rule_pool.text.sentences import has_sentence

_MARKDOWN_NUMBER = re.compile(r"(\d{1,9})([.)]?)")
_WIDEST_TABLE = 63
_BETWEEN_CELLS = " | "


class WordFile:
    def __init__(self, package: Package, losses: Losses) -> None:
        self.package, self.losses = package, losses
        self.related = package.related(package.main)
        self.styles = Styles(self._part("styles"))
        self.numbering = Numbering(self._part("numbering"), self.styles)
        self.root = package.xml(package.main)
        self.notes: dict[str, Element] = {}
        """The run that refers to each note, by its mark."""
        self.margins: list[Line] = []
        """Words that a reader sees, though they are no part of the text: headers, footers and charts' labels."""

    def markdown(self, *, margins: bool) -> Line:
        """The body, then the notes that it refers to, and then the `margins` if they are wanted."""
        blocks = list(_Part(self, self.package.main).blocks(self.root))
        for name in self._headers_and_footers():
            for line in _Part(self, name).blocks(self.package.xml(name), flat=True):
                self.set_aside(Loss.MARGINS, _anchored(line, self.root))
        for kind, name in self.related.values():
            if kind in ("footnotes", "endnotes"):
                part = _Part(self, name)
                for note in self.package.xml(name):
                    if (run := self.notes.get(mark := note_mark(note))) is not None:
                        text = joined(" ", part.blocks(note, flat=True))
                        blocks.append(_anchored([Piece(f"{mark}: "), *text], run))
        if margins:
            blocks += {text_of(line): line for line in self.margins}.values()
        return [*joined("\n\n", blocks), Piece("\n")]

    def set_aside(self, loss: Loss, line: Line) -> None:
        self.margins.append(line)
        self.losses.add(loss, text_of(line))

    def _part(self, kind: str) -> Element:
        name = next((each.target for each in self.related.values() if each.kind == kind), "")
        return self.package.xml(name) if self.package.member(name) else Element(kind)

    def _headers_and_footers(self) -> list[str]:
        """Word keeps those for first and even pages after they are switched off."""
        has_even = is_on(self._part("settings").find("evenAndOddHeaders"))
        current: dict[tuple[str, str], str] = {}
        shown: dict[str, None] = {}
        earlier = {old for change in self.root.iter("sectPrChange") for old in change}
        for section in (each for each in self.root.iter("sectPr") if each not in earlier):
            for each in section:
                if each.tag in ("headerReference", "footerReference"):
                    current[each.tag, each.get("type", "default")] = self.related[each.attrib["id"]].target
            switches = {"first": is_on(section.find("titlePg")), "even": has_even}
            shown |= {name: None for (_, pages), name in current.items() if switches.get(pages, True)}
        return list(shown)


class _Part:
    """Where blocks are `flat`, as in a cell or a note, each is one line with no headings or tables."""

    def __init__(self, file: WordFile, name: str) -> None:
        self._file, self._losses = file, file.losses
        self._related = file.related if name == file.package.main else file.package.related(name)
        self._reader = RunReader(file.styles, self._related, self._losses)
        self._list = _List()

    def blocks(self, parent: Element, *, flat: bool = False) -> Iterator[Line]:
        elements = [each for each in _within(parent, "p", "tbl", "altChunk") if len(each) or each.tag != "p"]
        runs: list[Run] = []
        for element, following in zip(elements, [*elements[1:], None], strict=False):
            if element.tag == "p":
                runs += self._reader.read(element)
                if following is not None and following.tag == "p" and _runs_on(element):
                    continue
                if line := self._paragraph(element, runs, flat):
                    yield line
                runs = []
                anchored, self._reader.anchored = self._reader.anchored, []
                for aside, run in anchored:
                    yield from (_anchored(line, run) for line in self._aside(aside, run, flat))
            elif element.tag == "tbl":
                yield from self._table(element, flat)
                self._list = _List()
            else:
                text = self._embedded(self._related[element.attrib["id"]].target)
                yield [Piece(re.sub(r"\s*\n\s*", "<p>", text) if flat else text, element)]
                self._list = _List()

    def _embedded(self, name: str) -> str:
        """Another file that Word shows in this place, as programs that export to Word often leave it."""
        package = self._file.package
        if not is_word_file(data := package.read(name)):
            package.count_text(len(data))
            return embedded_markdown(name, data, package.path, self._losses)
        inner = WordFile(Package(package.path, package.limit, data, package), self._losses)
        text = text_of(inner.markdown(margins=False)).rstrip()
        self._file.margins += (_anchored(line, self._file.root) for line in inner.margins)
        own = re.sub(r"\W", "", Path(name).stem)
        return re.sub(r"\[\^([ef]\d+)\]", rf"[^{own}-\1]", text)  # its notes are numbered from 1 again

    def _paragraph(self, paragraph: Element, runs: list[Run], flat: bool) -> Line:
        if paragraph.find("pPr") is None:  # most are plain, and need no look at styles or numbers
            if (line := as_markdown(runs)) and not flat:
                self._list = _List()
            return line
        styles, style = self._file.styles, value(paragraph, "pPr/pStyle")
        is_blank = not text_of(runs).strip()
        if is_blank and (_runs_on(paragraph) or styles.setting(Element("r"), style).hidden):
            return []
        label = self._file.numbering.next_label(paragraph)
        if is_blank:
            return []
        # Word gives the preformatted style to prose that is pasted from many web pages.
        if styles.is_code(style) and not (
            "preformatted" in styles.name(style) and has_sentence(text_of(runs))
        ):
            if flat:
                return as_markdown(
                    [run._replace(look=run.look._replace(code=run.text != "\n")) for run in runs]
                )
            fence = "`" * max(4, *(len(ticks) + 1 for ticks in re.findall("`*", text_of(runs))))
            self._list = _List()
            code = (Piece(run.text, run.element) for run in runs)
            return [Piece(f"{fence}\n"), *code, Piece(f"\n{fence}")]
        if level := styles.heading_level(paragraph):
            runs = [run._replace(look=run.look._replace(bold=False)) for run in runs]
        if label and not level and not flat:
            marker, shown = self._list.add(label)
            return [Piece(marker), *as_markdown([Run(f"{shown} "), *runs])]
        line = as_markdown([Run(f"{label.text} "), *runs] if label and label.text != BULLET else runs)
        if flat:
            return line
        self._list = _List()
        if level:
            return [Piece(f"{'#' * min(level, 6)} "), *line]
        return [Piece("> "), *line] if "quote" in styles.name(style) else line

    def _aside(self, element: Element, run: Element, flat: bool) -> Iterator[Line]:
        if element.tag == "txbxContent":
            yield from self.blocks(element, flat=flat)
        elif element.tag == "textpath":
            if words := as_markdown([Run(element.get("string", ""), element=run)]):
                yield words
        elif element.tag == "relIds":
            for words in self._labels(element.attrib["dm"], "p"):
                self._losses.add(Loss.DIAGRAMS, text_of(words))
                yield words if flat else [Piece("- "), *words]
        elif element.tag == "chart":
            self._losses.add(Loss.CHARTS)
            for words in self._labels(element.attrib["id"], "p", "strCache"):
                self._file.set_aside(Loss.CHARTS, _anchored(words, run))
        else:
            self._file.notes[note_mark(element)] = run

    def _labels(self, relation: str, *tags: str) -> Iterator[Line]:
        """The words in a drawing's own part."""
        for holder in _within(self._file.package.xml(self._related[relation].target), *tags):
            for text in [words_in(holder), *(each.text or "" for each in holder.iter("v"))]:
                if line := as_markdown([Run(text)]):
                    yield line

    def _table(self, table: Element, flat: bool) -> Iterator[Line]:
        rows = [row for row in _within(table, "tr") if find(row, "trPr/del") is None]
        if flat:
            for row in rows:
                yield from filter(None, self._row(row))
            return
        grid = [self._row(row) for row in rows]
        if any(map(any, grid)):
            width = max(map(len, grid))
            grid[:1] = grid[0] + [[]] * (width - len(grid[0])), [[Piece("---")]] * width
            yield joined("\n", ([Piece("| "), *joined(_BETWEEN_CELLS, cells), Piece(" |")] for cells in grid))

    def _row(self, row: Element) -> list[Line]:
        """A cell for each column, so that nothing moves under another heading."""
        cells: list[Line] = [[]] * _columns(row, "trPr/gridBefore", 0)
        for cell in _within(row, "tc"):
            merged, spare = find(cell, "tcPr/vMerge"), _columns(cell, "tcPr/gridSpan", 1) - 1
            is_covered = merged is not None and merged.get("val") != "restart"
            # A Markdown cell is one line, so its paragraphs are parted by a tag.
            line = [] if is_covered else joined("<p>", self.blocks(cell, flat=True))
            if spare or merged is not None or cell.find("tbl") is not None:
                self._losses.add(Loss.TABLES, text_of(line).replace("<p>", " "))
            cells += [[_in_cell(piece) for piece in line], *[[]] * spare]
        self._file.package.count_text(len(_BETWEEN_CELLS) * len(cells))
        return cells


class _List:
    """The items that are open, to indent the next one by."""

    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []

    def add(self, label: Label) -> tuple[str, str]:
        """The Markdown before an item, and any label that must stay text because Markdown has no such list."""
        self._open = [item for item in self._open if item[0] < label.level]
        indent = " " * sum(len(marker) + 1 for _, marker in self._open)
        if number := _MARKDOWN_NUMBER.fullmatch(label.text):
            marker = number[1] + (number[2] or ".")
        elif label.text == BULLET:
            marker = BULLET
        else:
            return indent, label.text
        self._open.append((label.level, marker))
        return f"{indent}{marker} ", ""


def _runs_on(paragraph: Element) -> bool:
    """A drop cap is a paragraph of its own, and so is one whose end was deleted."""
    if (properties := paragraph.find("pPr")) is None:
        return False
    if (frame := properties.find("framePr")) is not None and frame.get("dropCap", "none") != "none":
        return True
    return any(is_on(find(properties, f"rPr/{tag}")) for tag in ("del", "moveFrom"))


def _columns(element: Element, path: str, least: int) -> int:
    return max(least, min(int(value(element, path) or least), _WIDEST_TABLE))


def _in_cell(piece: Piece) -> Piece:
    return piece._replace(text=re.sub(r"(?<!\\)\|", r"\\|", piece.text)) if "|" in piece.text else piece


def _anchored(line: Line, element: Element) -> Line:
    return [Piece(text_of(line), element)]


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """Children with these tags, also where a content control wraps them."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in UNSEEN:
            yield from _within(child, *tags)
