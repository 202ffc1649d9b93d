"""Text that is read as prose, but may be a program's to some site or extension. It is checked and never fixed.

Each pattern stops at its next opening, so that one left unclosed costs no more than the text is long.
"""

import re
from collections.abc import Iterator

from rule_pool.records import Format
from rule_pool.text.offsets import Span


def _between(opening: str, closing: str) -> str:
    return rf"{opening}(?s:(?!{opening}|{closing}).)*+{closing}"


_CODE_TAGS = "(?i:pre|script|style|code|codeblock|mermaid|textarea|math|var|xmp|xml)"
_CODE_TEMPLATES = r"(?:code|codeblock|mermaid|katex|math|plantuml)[ %>]"
_MORE_LINES = r"(?:\r?\n[ \t]++\S.*+)*+"

_ANYWHERE = (
    *(_between(*marks) for marks in ((r"\{\{", r"\}\}"), (r"\{%", r"%\}"), ("<%", "%>"))),
    r"^[ \t]*+(?:\$|>>>) .*+",  # a command
    r"\b(?:npm (?:i|install)|pip3? install|apt(?:-get)? install|brew install) \S++",
)
_IN_PAGES = (
    *(_between(*marks) for marks in ((r"<\?", r"\?>"), ("(?<!`)<!--", "-->"))),
    _between(r"\\\(", r"\\\)"),
    _between(r"\\\[", r"\\\]"),
    r"\$\$[^$]++\$\$",
    _between(rf"(?<!`)<{_CODE_TAGS}(?=[\s>])", rf"</{_CODE_TAGS}>"),
    _between(r"""<div class=["']?(?:mermaid|highlight|math)\b""", "</div>"),
    r"<option>[^<]*+",  # its words are also the value that a form sends
)
_IN_MARKDOWN = (
    _between(rf"\{{(?:\{{[<%]|%)-? *+{_CODE_TEMPLATES}", rf"(?:/|end){_CODE_TEMPLATES}"),
    _between(r"^:{3,}+ *+\{(?:code|literalinclude|math|mermaid|toctree|raw|eval-rst)", "^:::"),
    _between(r"^-+8<-+\r?$", r"^-+8<-"),
    # Settings between rules: a later slide's, or front matter after a licence.
    r"(?<!\A)(?<!\A\ufeff)^---\r?\n(?=\S)(?:[^\s:#*>][^:\n]{0,30}:\s.*+\n|(?:[ \t]|- ).*+\n|\r?\n)++(?=---)",
    r"\]\([^()\n]*+\)|\]\[[^\[\]\n]*+\]",  # an address with a space in it, or a reference defined elsewhere
    r"\[(?:![^\[]|\^|TOC)[^\[\]\n]*+(?:\[[^\[\]\n]*+\])?",
    r"\+\+\w[\w+-]{0,80}+(?<=\+\+)|(?<![\w:]):[a-z][\w-]*+:| \^[\w-]++\r?$",  # keys, icons and block ids
    r"^[ \t]*+(?:-+8<-|<<< |@include |::\w|:[\w-]++: |\*\[|\([\w-]++\)=).*+",
    r"""^(?:import [^\n"']*+["']|export (?:const|let|function|default) ).*+(?:\s*?\n[ \t)\]}].*+)*+""",
    r"^\+[-=:+]++\r?\n(?:[|+].*+\n?)++",  # a grid table, whose columns would shift
    r"""<[A-Z]\w*+\s[^<>{]*+\{[^<{}]*+\}""",
)
_IN_RST = (
    r"(?<![\w.-])[\w.-]*_(?!\w)",  # a link's name
    r"^[ \t]*+(?:__ |:(?:r?type|vartype|template|orphan)\b|\w++ : ).*+",
    rf"^[ \t]*+\.\. (?:\w++:)?(?:function|class|method|option)::.*+{_MORE_LINES}",  # a signature
)
_IN_ASCIIDOC = (
    r"(?<![\w+])\+{1,3}+[^\s+][^+\n]*+\+",
    r"\b(?!footnote)[a-z]++:\[[^\[\]]*+\]",  # an extension's macro
    r"(?<!\S)(?:[ml]\||a\|\[source).*+(?:\n[^|\r\n]++(?=\r?\n))*+",
    r"""^\[[^\]\n]{0,80}cols="[^"\n]{0,80}[ml][,"].*+\n\|===(?:(?!\|===)(?s:.))*+""",
    rf"(?<=\n)\r?\n[ \t]++[^\s*.-].*+{_MORE_LINES}",  # an indented paragraph
)
_PATTERNS: dict[Format, tuple[str, ...]] = {
    "markdown": (*_ANYWHERE, *_IN_PAGES, *_IN_MARKDOWN),
    "mdx": (*_ANYWHERE, *_IN_PAGES, *_IN_MARKDOWN),
    "html": (*_ANYWHERE, *_IN_PAGES),
    "rst": (*_ANYWHERE, *_IN_RST),
    "asciidoc": (*_ANYWHERE, *_IN_ASCIIDOC),
    "text": _ANYWHERE,
}


def possible_code_spans(source: str, format: Format) -> Iterator[Span]:
    for pattern in _PATTERNS[format]:
        for found in re.finditer(pattern, source, re.MULTILINE):
            yield found.span()
