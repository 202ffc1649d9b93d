"""What documentation sites add to Markdown: MkDocs, Docusaurus, VitePress, Jekyll, Hugo, Quarto and Obsidian.

Their blocks are respelled as CommonMark of the same length, so every word keeps its offset. Their templates
and math are hidden after parsing, when code can no longer be mistaken for them.
"""

import re

from rule_pool.documents.blocks import HIDDEN, Builder
from rule_pool.text.folding import BREAK

_MARKER_LINE = re.compile(
    r"""\n[ \t]*+(?:
        (?P<admonition>(?:!!!|\?\?\?\+?)[ ]*+[\w-]++|===[+!]{0,2}[ ]++(?="))[^\r\n]*+
      | (?P<container>(?::{3,}+|/{3,}+(?=\s|\Z))[^\r\n]*+)
      | (?P<definition>:[ ]{3}(?=\S))
    )""",
    re.VERBOSE,
)
_TITLE = re.compile(
    r""":{3,}+[ ]*+(?:\{[^{}]*?\btitle=["']((?<=")[^"]*+|[^']*+)|[\w.-]++(?:\[(.*)\]|[ ]++([^{\s].*)))
      | /{3,}+[ ]*+(?!html)[\w-]++[ ]*+\|[ ]*+(.+)
      | [!?=]{3}[^"]*+"(.*)"
      | [!?]{3}\+?+[ ]*+(?![A-Za-z-]++(?:[ ]++inline.*)?$)(?:[a-z-]++[ ]++)?(.+)""",
    re.VERBOSE,
)
_PROSE_DIRECTIVE = re.compile(
    r"(`{3,}+|~{3,}+)[ ]*+(?:\{(?:admonition|attention|caution|danger|dropdown|error|hint|important|note|seealso"
    r"|tip|warning|card|epigraph|margin|sidebar|tab(?:-set|-item)?|topic|grid(?:-item(?:-card)?)?|(?:list-)?table"
    r"|version(?:added|changed)|deprecated|glossary)\}[ ]*+"
    r"|(?:\{figure\}|admonish|ad-\w|mdx-code-block)[^\r\n]*+)"
)
_AS_ITEM = "-   "
_COMPONENT = re.compile(r"<(/?)[A-Z][a-z][^<>]*+(?<!/)>")
_INDENT = re.compile(r"(\r?\n)([ \t]++)")

# The patterns below are compiled on first use, since most documents need none of them.
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_TAG = rf"""</?[A-Z][\w.]*+(?:[^<>{{}}"`\0]|"[^"<\0]*+"|{_BRACES})*+>"""
_HOLDERS = "div|details|section|p|center|aside|figure|figcaption"
_MDX_LINE = rf"(?m)^(?:{_TAG}|</?(?:{_HOLDERS})\b[^<>`]*+>|\{{/\*[^\n]*?\*/\}})(?=[ \t]*+\r?$)"
_TEMPLATE = r"""(?sx)
    \{%-?[ ]*+(?P<liquid>comment|highlight)\b(?:(?!\{%-?[ ]*+(?:end)?(?P=liquid)).)*+\{%-?[ ]*+end[^{}]*+\}
  | \{\{<[ ]*+highlight\b(?:(?!\{\{<[ ]*+/?highlight).)*+\{\{<[ ]*+/[^{}]*+\}\}
  | \{\{[^{}\0]*+\}\} | \{%(?:[^{}\0]|\{\{[^{}\0]*+\}\})*+(?<=%)\}
  | \{/[^{}]*+(?<=/)\} | \{\#[^{}\0]*+\}                       # comments and ids
  | \{:?[ ]*+(?:[\#.][A-Za-z]|[\w-]++=)[^{}\0]*+\}             # attributes
  | \{[\w:-]++\}(?=\ufffc)                                     # a MyST role
  | \]\(\{[{%][^()\0]*+\)                                      # a link's address, made by a template
  | !\[\[[^\[\]\0]*+\]\] | \[\[[^\[\]|\0]*+\|                  # a wiki's embed, or a labelled link's target
  | \$\$(?=[^$]*?[\\^_=])(?:(?<![^\0]\$\$)[^$]++|[^$\0]++)\$\$
  | \$(?<![\w$]\$)(?=[^$\0]*?[\\^_=])(?![\s\d])[ -\#%-~]++(?<!\s)\$(?!\d)
  | \\begin\{(?P<tex>[\w*]++)\}(?:(?!\\(?:begin|end)\{(?P=tex)\}).)*+\\end\{(?P=tex)\}
"""
_IMPORT = r"""(?:import [\w\s,*{}]+ from ["'][^"']++["'];?\s*+)++"""
_STATEMENT = (
    r"""import (?=["'{*]|type |[\w$]++(?:,| from))"""
    r"|export (?=[{*]|(?:const|let|var|function|default|async|class)\b)"
)
_MDX_CODE = rf"(?<![^\0])(?:{_STATEMENT})(?:[^\0{{]|{_BRACES}|\{{)*+|{_TAG}|{_BRACES}"


def as_commonmark(text: str) -> str:
    """An admonition becomes a list item, which takes the same indented body. Marker lines become rules."""

    def respell(line: re.Match[str]) -> str:
        part = line.lastgroup or ""
        spelling = {"admonition": f"{_AS_ITEM}___", "container": "___", "definition": _AS_ITEM}[part]
        margin = line[0][: line.start(part) - line.start()]
        room = len(line[0]) - len(margin)
        return margin + spelling.ljust(room) if room >= len(spelling) else line[0]

    return _MARKER_LINE.sub(respell, "\n" + text)[1:]


def mdx_as_markdown(text: str) -> str:
    """MDX has no indented code, and the text inside its tags is Markdown."""

    def as_rule(line: re.Match[str]) -> str:
        return line[0] if "```" in line[0] else "___".ljust(len(line[0]))

    return re.sub(_MDX_LINE, as_rule, unindented("\n" + text))[1:]


def unindented(text: str) -> str:
    """Each indent moves to the end of the line before."""
    return _INDENT.sub(r"\2\1", text)


def directive_prose(fenced: str) -> str:
    """An admonition of MyST, mdBook or Obsidian, with blanks for its fences. Nothing, for any other block."""
    if not (opening := _PROSE_DIRECTIVE.match(fenced)):
        return ""
    body = fenced[opening.end() :].rstrip().removesuffix(opening[1])
    return "\n" * opening.end() + unindented(body)


def components_opened(html: str) -> int:
    """How many more components, such as `<Tabs>`, it opens than closes."""
    return sum(-1 if closing else 1 for closing in _COMPONENT.findall(html))


def read_marker_line(source: str, start: int, end: int, builder: Builder) -> None:
    """The title or comment on a line that was respelled as a rule."""
    if source.startswith(("!!!", "???", "==="), start - len(_AS_ITEM)):
        start -= len(_AS_ITEM)
    line = source[start:end].rstrip()
    if line.startswith("{/*"):
        builder.comment(line[3:].removesuffix("*/}"), start, end)
    elif (title := _TITLE.match(line)) and title.lastindex:
        builder.unfixable.append((start, end))
        inner = builder.aside("title")
        inner.add_lines(title[title.lastindex], start + title.start(title.lastindex))
        inner.begin()


def hide_templates(builder: Builder, *, mdx: bool) -> None:
    """Hide template code, attributes and math, and drop the blocks that hold nothing else."""

    def hidden(code: re.Match[str]) -> str:
        return BREAK.join(HIDDEN * len(part) for part in code[0].split(BREAK))

    joined = shown = BREAK.join([block.prose.replace(BREAK, HIDDEN) for block in builder.blocks])
    if mdx:
        shown = re.sub(_MDX_CODE, hidden, shown)
    if "{" in shown or "$" in shown or "[[" in shown:
        shown = re.sub(_TEMPLATE, hidden, shown)
    if shown == joined and "import " not in shown:
        return
    kept = []
    for block, prose in zip(builder.blocks, shown.split(BREAK), strict=True):
        is_code = prose != block.prose and not prose.strip(HIDDEN + " ")
        if is_code or (prose.startswith("import ") and re.fullmatch(_IMPORT, block.prose)):
            builder.skipped.append((block.start, block.end, "a template or formula"))
        else:
            block.prose = prose
            kept.append(block)
    builder.blocks[:] = kept
