"""The text of reStructuredText, with Sphinx's directives and roles.

Docutils gives no columns, drops the directives that it does not know and is too slow for the size limit. So
this reads by line.
"""

import re
from collections import defaultdict

from rule_pool.documents.blocks import Builder
from rule_pool.documents.formats.lines import Line, Paragraphs, lines_of
from rule_pool.text.offsets import Span

_INLINE = re.compile(
    r"""(?=[`:\\*\[|_])(?:
        ``(?P<code>(?:[^`]|`(?!`)|`(?=``))++)``
      | :(?:abbr|dfn|emphasis|guilabel|menuselection|strong|sub|sup|term|title):`(?P<label_role>[^`<]++)[^`]*+`
      | :(?:ref|doc|any|download|numref):`(?P<text_role>[^`<]*[^`<\s])\s*+<[^`]*+`
      | :(?<![\w:]:)[\w.+-]++(?::[\w.+-]++){0,3}:`(?P<code_role>[^`]++)`
      | `(?P<label_link>[^`<]*[^`<\s])\s*+<[^`<]*+`__?
      | `(?P<label>[^`]++)`_{0,2}
      | \[(?<!\w\[)[\w#*.-]++\]_
      | \|(?<![\w|]\|)(?P<code_name>[^|\s][^|\n]{0,80}+)(?<!\s)\|_{0,2}(?!\w)
      | \|(?<![^\r\n ]\|)(?<!\S[ ]\|)(?=[ ])                       # a line block's margin
      | \\(?:\s|(?P<text_escaped>.))
      | (?<![^\s"'(\[{<“‘（，。：-])\*{1,2}(?=[^\s*]) | (?<=[^\s*])\*{1,2}(?![A-Za-z\d])
    )""",
    re.VERBOSE,
)
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1++")
_EXPLICIT = re.compile(
    r"""\.\.(?:\s++|$)(?:
        (?P<footnote>\[[\w#*.-]++\]\s*+)
      | (?:\|[^|]++\|\s++)?(?P<directive>[\w.+-]++(?::[\w.+-]++)*+)[ ]?::(?:\s++|$)
    )?""",
    re.VERBOSE,
)
_BULLETS = re.compile(r"(?:(?:[-*+•]|\(?(?:\d++|[a-zA-Z#])[.)])(?:\s++|$))++")
_FIELD = re.compile(r":([^:`\s][^:`]*+):(?:\s++|$)")
_GRID_BORDER = re.compile(r"\+[-=+]++")
_SIMPLE_BORDER = re.compile(r"=++(?: ++=++)++")
_CODE_DIRECTIVE = re.compile(
    r"code(?:-block|-cell|-tab)?|sourcecode|(?:literal)?include|parsed-literal|math|raw|highlight|toctree|doctest"
    r"|test(?:code|setup|cleanup|output)|autosummary|productionlist|index|graphviz|(?:di)?graph|mermaid|uml|plot"
    r"|ipython|jupyter-execute|prompt|console"
)
_OPENS_WITH_PROSE = re.compile(
    r"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|todo|warning|replace|rubric|topic"
    r"|sidebar|centered|contents|epigraph|highlights|pull-quote|(?:list-|csv-)?table|dropdown|card|tab(?:-item)?"
    r"|grid-item-card|group-tab"
    r"|version(?:added|changed|removed)|deprecated|title"
)
_HOLDS_PROSE = re.compile(
    r"figure|container|only|compound|(?:\w+:)?(?:function|class|method|attribute|option)"
)


def read_rst(source: str, builder: Builder) -> None:
    _Reader(source, builder).read()


class _Reader:
    def __init__(self, source: str, builder: Builder) -> None:
        self._source, self._builder = source, builder
        self._lines, self._at = list(lines_of(source)), 0
        self._blocks = Paragraphs(source, builder, _INLINE)
        self._margin = 0
        """The column at which the text of the block in hand starts."""
        self._doubt_ends = 0

    def read(self) -> None:
        while self._at < len(self._lines):
            line = self._lines[self._at]
            self._at += 1
            if line.text:
                self._read_line(line)
            else:
                self._end_paragraph()
        self._blocks.begin()

    def _read_line(self, line: Line) -> None:
        blocks, text = self._blocks, line.text
        if blocks.lines and line.indent < self._margin:
            blocks.begin()
        if _ADORNMENT.fullmatch(text) and text not in ("::", ".."):
            if blocks.lines == 1:
                blocks.kind = "heading"  # its underline and the links to it depend on its words
                self._builder.unfixable.append((blocks.start, blocks.end))
            blocks.begin()
        elif _GRID_BORDER.fullmatch(text):
            self._read_grid(line)
        elif _SIMPLE_BORDER.fullmatch(text):
            self._read_simple_table(line)
        elif blocks.lines and line.indent == self._margin:
            blocks.add(line.start, line.end)
        elif explicit := _EXPLICIT.match(text):
            self._read_explicit(line, explicit)
        elif text.startswith(">>>"):
            self._builder.code_block(line.start, self._take_while_text(line)[-1].end)
        elif bullets := _BULLETS.match(text):
            blocks.begin("item")
            self._margin = line.indent + bullets.end()
            rest = Line(text[bullets.end() :], self._margin, line.start + bullets.end(), line.end)
            self._read_line(rest)
        elif field := _FIELD.match(text):
            self._builder.unfixable.append((line.start, line.start + field.end()))
            blocks.whole("cell", line.start + 1, line.start + field.end(1))
            self._start(line, field.end())
        else:  # a paragraph, or more of one at a deeper indent
            self._margin = line.indent
            blocks.add(line.start, line.end)

    def _start(self, line: Line, column: int) -> None:
        """Text that follows a marker on its line, and goes on at any deeper indent."""
        self._margin = line.indent + 1
        self._blocks.add(line.start + column, line.end)

    def _end_paragraph(self) -> None:
        blocks = self._blocks
        if opens_code := blocks.lines and self._source.endswith("::", blocks.start, blocks.end):
            keeps_colon = self._source[blocks.start : blocks.end - 2][-1:].strip()
            blocks.end -= 1 if keeps_colon else 2
        blocks.begin()
        if opens_code:
            self._builder.code_block(blocks.end, self._skip_deeper(self._margin))

    def _read_explicit(self, line: Line, explicit: re.Match[str]) -> None:
        """A footnote, a directive, a link's target or a comment."""
        blocks, name = self._blocks, (explicit["directive"] or "").lower()
        blocks.begin("footnote" if explicit["footnote"] else "paragraph")
        if explicit["footnote"]:
            self._start(line, explicit.end())
        elif _CODE_DIRECTIVE.fullmatch(name):
            self._read_options(line)
            self._builder.code_block(line.start, self._skip_deeper(line.indent))
        elif _OPENS_WITH_PROSE.fullmatch(name):
            self._start(line, explicit.end())
            self._read_options(line)
        elif name:
            self._read_options(line)
            if not _HOLDS_PROSE.fullmatch(name) and line.start >= self._doubt_ends:
                resume, self._doubt_ends = self._at, self._skip_deeper(line.indent)
                self._builder.unfixable.append((line.start, self._doubt_ends))  # it may be code
                self._at = resume
        elif line.text != ".." or self._lines[self._at].text:  # a bare `..` only ends the block before it
            self._builder.comment(line.text[2:], line.start, self._skip_deeper(line.indent))

    def _read_options(self, directive: Line) -> None:
        blocks, shown = self._blocks, None
        while (line := self._lines[self._at]).text and line.indent > directive.indent:
            if option := _FIELD.match(line.text):
                blocks.begin("alt")
                shown = option[1] in ("alt", "caption", "description", "header", "synopsis")
            elif shown is None:
                return
            if shown:
                blocks.add(line.start + (option.end() if option else 0), line.end)
            self._at += 1
        if shown is not None:
            blocks.begin()

    def _skip_deeper(self, indent: int) -> int:
        """Go past the lines that are indented further, and return where they end."""
        lines = self._lines
        while self._at < len(lines) and (not lines[self._at].text or lines[self._at].indent > indent):
            self._at += 1
        return lines[self._at - 1].end

    def _take_while_text(self, first: Line) -> list[Line]:
        taken = [first]
        while self._lines[self._at].text:
            taken.append(self._lines[self._at])
            self._at += 1
        return taken

    def _read_grid(self, border: Line) -> None:
        """A cell's lines lie between those of its neighbours. No fix is made, as it would shift the columns."""
        self._blocks.begin()
        lines = self._take_while_text(border)
        self._builder.unfixable.append((border.start, lines[-1].end))
        self._builder.allow(border.start, lines[-1].end)
        columns: dict[int, list[Span]] = defaultdict(list)
        for line in [*lines, border]:
            if not _GRID_BORDER.fullmatch(line.text):
                for column, cell in enumerate(re.finditer(r"[^|]+", line.text)):
                    columns[column].append((line.start + cell.start(), line.start + cell.end()))
                continue
            for spans in columns.values():
                self._builder.begin("cell")
                for start, end in spans:
                    self._builder.wrap(start, start)
                    self._blocks.read_inline(start, end)
            self._builder.begin()
            columns.clear()

    def _read_simple_table(self, border: Line) -> None:
        """Each row is one block. The table ends at a border that a blank line follows."""
        blocks, line = self._blocks, border
        blocks.begin("cell")
        while self._at + 1 < len(self._lines):
            line = self._lines[self._at]
            self._at += 1
            if not line.text.strip("=- "):
                blocks.begin("cell")
                if line.text.startswith("=") and not self._lines[self._at].text:
                    break
                continue
            if line.indent == border.indent:
                blocks.begin("cell")
            blocks.add(line.start, line.end)
        blocks.begin()
        self._builder.unfixable.append((border.start, line.end))
