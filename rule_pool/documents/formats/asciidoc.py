"""The text of AsciiDoc. Python has no mature parser for it that gives positions, so this reads by line."""

import re

from rule_pool.documents.blocks import Builder
from rule_pool.documents.formats.lines import Line, Paragraphs, lines_of
from rule_pool.text.folding import is_han

_INLINE = re.compile(
    r"""(?<=")`(?=\w)|`(?=")                                    # the marks of curved quotes
      | ``(?P<code_joined>[^`]++)`` | `(?!['\s])(?P<code>[^`]++)(?<!\s)`
      | (?:stem|latexmath|asciimath|kbd|pass):[a-z,]{0,20}\[(?P<code_macro>[^\[\]]*+)\]
      | (?:image|icon):[^\s\[\]]{1,300}+\[(?P<label_image>[^\[\],=]*+(?!=))?[^\[\]]*+\]
      | (?:link:|xref:|mailto:|https?://|\{[\w-]++\}[/\#])[^\s\[\]]{1,500}+\[(?P<label_link>[^\[\]^]++)?\^?\]
      | (?:anchor|indexterm):[\w-]{0,100}+\[[^\[\]]*+\] | \[\[[^\[\]]++\]\]\]?
      | <<[^<>,]++,\s*+(?P<text_reference>[^<>]++)>> | <<(?P<code_reference>[^<>]++)>>
      | (?P<space>\{(?:nbsp|sp)\}) | \{(?:empty|zwsp|wj)\} | (?P<code_attribute>\{[\w:-]++\}(?:/[\w/.\#-]*+)?)
      | \[[.\#]?[\w.\#-]++\](?=[\#*_`])                          # a role
      | \*\*|__|\#\# | (?<![\w*\#])[*_\#]++(?=\S) | (?<=\S)[*_\#]{1,3}(?!\w) | [ ]\+(?=\r|\n|\Z)
    """,
    re.VERBOSE,
)
_DELIMITER = re.compile(r"(?:([-.+/=*_])\1{3,}+|--|[|,:!]={3,}+)$|```(?=[^`]*+$)")
_CODE_STYLE = re.compile(
    r"\[(?:source|listing|literal|stem|latexmath|asciimath|pass|comment|plantuml|mermaid|ditaa|graphviz|,)"
)
_ATTRIBUTE_LIST = re.compile(r"\[(?:\[[^\[\]]++\]|[^\[\]]*+)\]")
_SHOWN_VALUE = re.compile(r'\b(?:alt|title|caption)="([^"]++)"')
_ATTRIBUTE = re.compile(r":(!?[\w-]++!?):(?:\s++|$)")
_MACRO = re.compile(r"([a-z]++)::(?!\s)[^\[\]]*+\[([^\[\],=]*+(?!=))?.*\]")
_HEADING = re.compile(r"(?:={1,6}|#{1,6})\s++")
_UNDERLINE = re.compile(r"([=~^+-])\1{2,}+")
_CAPTION = re.compile(r"\.(?=[^\s.])")
_ITEM = re.compile(r"(?:[*.]{1,5}|-|\d++\.|<(?:\d++|\.)>)\s++(?:\[[ x*]\]\s++)?")
_LABEL = re.compile(r"(?:NOTE|TIP|IMPORTANT|CAUTION|WARNING):\s++")
_TERM = re.compile(r"(?<=[^:\s])(?::{2,4}|;;)(?:\s++|$)")
_CELL = re.compile(r"(?:(?<!\S)(?:[\d.]{1,7}[+*])?[<^>.]{0,3}[adehlms]?)?(?<!\\)\|")


def read_asciidoc(source: str, builder: Builder) -> None:
    _Reader(source, builder).read()


class _Reader:
    def __init__(self, source: str, builder: Builder) -> None:
        self._builder, self._lines = builder, lines_of(source)
        self._blocks = Paragraphs(source, builder, _INLINE)
        self._code_follows = self._in_literal = self._in_table = self._after_term = False

    def read(self) -> None:
        blocks = self._blocks
        for line in self._lines:
            text = line.text
            if self._in_literal and text not in ("", "+") and (line.indent or not _DELIMITER.match(text)):
                self._builder.code_block(line.start, line.end)
                continue
            self._in_literal = False
            if not text or text == "+":
                blocks.begin("cell" if self._in_table else "paragraph")
            elif self._underlines_a_title(line):
                blocks.kind = "heading"
                self._builder.unfixable.append((blocks.start, blocks.end))
                blocks.begin()
            elif not line.indent and (delimiter := _DELIMITER.match(text)):
                self._read_delimiter(line, delimiter[0])
            elif not line.indent and text.startswith("//"):
                blocks.begin(blocks.kind)
                self._builder.comment(text[2:], line.start, line.end)
            elif not line.indent and _ATTRIBUTE_LIST.fullmatch(text):
                blocks.begin()
                self._read_shown_values(line)
                self._code_follows |= bool(_CODE_STYLE.match(text))
            elif macro := _MACRO.fullmatch(text):
                blocks.begin()
                self._read_shown_values(line)
                if macro[2] and macro[1] in ("image", "ifdef", "ifndef"):
                    self._read_unfixable(line, *macro.span(2))
            elif attribute := _ATTRIBUTE.match(text):
                blocks.begin()
                if attribute[1] in ("description", "doctitle", "navtitle"):
                    self._read_unfixable(line, attribute.end(), len(text))
            elif blocks.lines or not self._read_opening(line):
                self._read_text(line)
        blocks.begin()

    def _underlines_a_title(self, line: Line) -> bool:
        """The older kind of heading. Its length, give or take one, tells it from the edge of a block."""
        blocks = self._blocks
        if blocks.lines != 1 or blocks.kind != "paragraph" or line.indent:
            return False
        return abs(len(line.text) - (blocks.end - blocks.start)) < 2 and bool(_UNDERLINE.fullmatch(line.text))

    def _read_delimiter(self, line: Line, mark: str) -> None:
        self._blocks.begin()
        if mark[0] in "|,:!":
            self._in_table = not self._in_table
        elif self._code_follows or (mark[0] in "-.+/`" and mark != "--"):
            self._skip_until(mark, line)
        self._code_follows = False

    def _read_opening(self, line: Line) -> bool:
        """Read a line that means something only at a block's start. False, if it is ordinary text."""
        text = line.text
        if heading := _HEADING.match(text):
            self._builder.unfixable.append((line.start, line.end))  # its id is made from its words
            self._blocks.whole("heading", line.start + heading.end(), line.end)
        elif _CAPTION.match(text):
            self._blocks.whole("title", line.start + 1, line.end)
        elif self._code_follows or (line.indent and self._is_literal(text)):
            self._builder.code_block(line.start, line.end)
            self._code_follows, self._in_literal = False, True
        else:
            return False
        return True

    def _is_literal(self, text: str) -> bool:
        """An indented paragraph is code, unless it is a list's, a table's or indented as Chinese is."""
        return not (self._in_table or self._after_term or _ITEM.match(text) or is_han(text[0]))

    def _read_text(self, line: Line) -> None:
        blocks, text, column = self._blocks, line.text, 0
        if line.indent and not blocks.lines:
            self._builder.unfixable.append((line.start, line.end))
        self._after_term = False
        if self._in_table and "|" in text:
            for cell in _CELL.finditer(text):
                blocks.add(line.start + column, line.start + cell.start())
                blocks.begin("cell")
                column = cell.end()
        elif marker := _ITEM.match(text) or _LABEL.match(text):
            blocks.begin("item" if marker.re is _ITEM else "paragraph")
            column = marker.end()
        elif term := _TERM.search(text):
            blocks.whole("cell", line.start, line.start + term.start())
            self._after_term, column = term.end() == len(text), term.end()
        blocks.add(line.start + column, line.end)

    def _read_shown_values(self, line: Line) -> None:
        for value in _SHOWN_VALUE.finditer(line.text):
            self._read_unfixable(line, *value.span(1))

    def _read_unfixable(self, line: Line, start: int, end: int) -> None:
        self._builder.unfixable.append((line.start, line.end))
        self._blocks.whole("description", line.start + start, line.start + end)

    def _skip_until(self, closing: str, first: Line) -> None:
        last = first
        for last in self._lines:
            if last.text == closing and not last.indent:
                break
        if closing.startswith("/"):
            self._builder.comment("", first.start, last.end)
        else:
            self._builder.code_block(first.start, last.end)
