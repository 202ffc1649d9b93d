"""The text of Markdown: CommonMark with tables, footnotes and front matter."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import pyromark

from rule_pool.documents.blocks import Builder, Kind
from rule_pool.documents.formats import site_syntax
from rule_pool.documents.formats.html import CODE_CLOSES, HtmlReader
from rule_pool.system.errors import InputError
from rule_pool.text.folding import HANZI
from rule_pool.text.offsets import Span, continuation_bytes

MARKUP_LIMIT = 1_000_000
"""The parser holds about a kilobyte for each mark. Five megabytes of real prose have a third as many."""
CITATION = re.compile(r"\[\^(?:source|derived)(?:--\w+(?:-\w+)*)+\]")
"""A citation that has been made a footnote, as in `[^derived--budget--pilot-2026]`."""

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)
# The parser's own option would also hide any later text between two rules.
_FRONT_MATTER = re.compile(
    r"""\ufeff?\s*+(---|\+\+\+)[ \t]*+\r?\n(?=(?:\s*+\#.*+\n)*+\s*+["']?[\w$.-]+["']?[ \t]*[:=])
    (?s:.*?)\n(?:\1|\.\.\.)[ \t]*+(?=\r?\n|\Z)""",
    re.VERBOSE,
)
_SHOWN_FIELD = re.compile(
    r"""^["']?(title|description)["']?[ \t]*[:=][ \t]*(?:[|>][+-]?(?=\s))?(.*(?:\n(?:[ \t].*|\r?$))*)""",
    re.IGNORECASE | re.MULTILINE,
)
_WIDE_SPACE = re.compile(r"(\n {0,8}(?:#{1,6}|[-*+]|\d\.))[\xa0\u3000]")  # a slip that would hide a heading
_HEADING_ID = re.compile(r"\{#([^\s{}]+)\}\s*\Z")
_HEADING_ATTRIBUTES = re.compile(r"\{:? *+[#.][^\s{}][^{}]*+\}\s*\Z")
# Left uncompiled, since few documents have indented code.
_CHINESE_PARAGRAPH = (
    rf"\s*+(?:[“「（《【]?[\d.、 ]{{0,8}}[{HANZI}]|[^\n#/=;\"'{{<]*?[{HANZI}][*”）]*+[。！？，])"
)
_NOT_YAML = re.compile(r"^[^\W\d][^:\n]*+$", re.MULTILINE)
_MARKUP = re.compile(
    r"[\\`*|~]|(?<![^\W_])_|_(?![^\W_])|<(?=[\w/!?])|&(?=#?\w+;)|\](?=[(:])|^[#>]|^[-+=](?=[-=\s])"
)
_CONTAINERS: dict[str, Kind] = {
    "Item": "item",
    "BlockQuote": "quote",
    "FootnoteDefinition": "footnote",
    "Heading": "heading",
    "TableCell": "cell",
}
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_SELF_REFERRING = ("Shortcut", "Collapsed", "Autolink", "Email")
_DEEPEST = 4

Event = tuple[str, str, Any, int, int]
"""What happens (`Start`, `End`, `Text`...), to which tag, with what details, and from where to where."""


def front_matter(source: str) -> str:
    """The front matter with its fences, or nothing."""
    found = _FRONT_MATTER.match(_without_lone_returns(source))
    return found[0] if found else ""


def events(source: str) -> Iterator[Event]:
    """The parser's events after the front matter, with offsets in code points."""
    start = len(front_matter(source)) or int(source.startswith("\ufeff"))
    return _events(_body(source, start), start)


def _without_lone_returns(text: str) -> str:
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


def _body(source: str, start: int) -> str:
    if len(source) > MARKUP_LIMIT and sum(map(source.count, "\n>*_[]`<&|\\~-+")) > MARKUP_LIMIT:
        raise InputError(
            f"More than the limit of {MARKUP_LIMIT:,} lines and Markdown marks.", hint="Split it."
        )
    body = _without_lone_returns(source[start:])
    return _WIDE_SPACE.sub(r"\g<1> ", f"\n{body}")[1:] if "\xa0" in body or "\u3000" in body else body


def _events(body: str, offset: int) -> Iterator[Event]:
    extra = continuation_bytes(body)
    parsed: Any = pyromark.events_with_range(body, options=_OPTIONS)
    for event, span in parsed:
        start, end = span["start"], span["end"]
        if extra:
            start, end = start - bisect_left(extra, start), end - bisect_left(extra, end)
        if type(event) is str:
            yield event, "", None, offset + start, offset + end
        elif "Text" in event:
            yield "Text", "", event["Text"], offset + start, offset + end
        else:
            ((name, details),) = event.items()
            tag = ""
            if name in ("Start", "End"):
                ((tag, details),) = details.items() if type(details) is dict else ((details, None),)
            yield name, tag, details, offset + start, offset + end


def split_heading_id(text: str) -> tuple[str, str]:
    """`Title {#id}` as its title and its id."""
    found = _HEADING_ID.search(text)
    return (text[: found.start()].rstrip(), found[1]) if found else (text, "")


def escape_markdown(text: str) -> str:
    """Escapes only what would be read as markup, so that `[E1]` and `R&D` stay as they were typed."""
    return _MARKUP.sub(r"\\\g<0>", text)


def read_markdown(source: str, builder: Builder, *, mdx: bool = False) -> None:
    head = front_matter(source)
    if _is_a_letter(head):
        builder.unfixable.append((0, len(head)))  # or it is front matter with a slip in it
        head = ""
    _read_front_matter(head, builder)
    start = len(head) or int(source.startswith("\ufeff"))
    body = _body(source, start)
    _Reader(source, builder).read(
        site_syntax.as_commonmark(site_syntax.mdx_as_markdown(body) if mdx else body), start
    )
    builder.begin()
    site_syntax.hide_templates(builder, mdx=mdx)


class _Reader:
    def __init__(self, source: str, builder: Builder) -> None:
        self._source, self._builder = source, builder
        self._closings = [found.start() for found in CODE_CLOSES.finditer(source)]
        self._open_components = 0

    def read(self, body: str, offset: int, depth: int = 0) -> None:
        """`body` is as long as the source that it stands for, from `offset` on."""
        source, builder, closings = self._source, self._builder, self._closings
        html = HtmlReader()
        kinds: list[Kind] = ["paragraph"]
        outer: list[Builder] = []
        html_lines: list[Span] = []
        in_code_block, last_closing = False, -1
        for name, tag, details, start, end in _events(body, offset):
            if name == "Text":
                if builder.kind == "heading" and (attributes := _HEADING_ATTRIBUTES.search(details)):
                    details = details[: attributes.start()].rstrip()
                    end = start + len(details)
                if html.raised:
                    details = html.as_mark(builder, details, start)
                if not in_code_block:
                    builder.add(details, start, end, code=html.in_code)
            elif name in ("SoftBreak", "HardBreak"):
                builder.wrap(start, end)
            elif name == "Code":
                builder.add(details, start, end, code=True)
                builder.inline_code.append((start, end))
            elif name == "InlineHtml":
                html.read(builder, source[start:end], start)
                html.in_code &= start < last_closing  # "the <code> tag" must not hide the rest of its block
            elif name == "Html":
                html_lines.append((start, end))
            elif name == "FootnoteReference" and CITATION.fullmatch(source, start, end):
                builder.add("[", start, start + 1)  # read as the mark that it was made from
                builder.add(source[start + 1 : end - 1], start + 1, end - 1, code=True)
                builder.add("]", end - 1, end)
            elif name == "FootnoteReference":
                builder.include(start, end)
            elif name == "Rule":
                builder.begin(kinds[-1])
                site_syntax.read_marker_line(source, start, end, builder)
            elif tag in _INLINE:
                if name == "Start":
                    builder.include(start, end)
                    if details:
                        scheme = "mailto:" if details["link_type"] == "Email" else ""
                        builder.links.append((scheme + details["dest_url"], start, end))
                    if details and details["link_type"] in _SELF_REFERRING:
                        builder.unfixable.append((start, end))
                if tag == "Image" and name == "Start":
                    outer.append(builder)
                    builder = builder.aside("alt")
                elif tag == "Image":
                    builder.begin()
                    builder = outer.pop()
            elif tag:
                if html_lines:
                    self._read_html_block(html, html_lines)
                    html_lines = []
                if tag in _CONTAINERS and name == "End":
                    kinds.pop()
                elif tag in _CONTAINERS:
                    is_admonition = tag == "Item" and source[start] in "!?="
                    kinds.append("paragraph" if is_admonition else _CONTAINERS[tag])
                builder.begin(kinds[-1])
                html.in_code = html.raised = in_code_block = False
                if name == "End":
                    continue
                if closings:
                    last_closing = closings[before - 1] if (before := bisect_left(closings, end)) else -1
                if tag == "Table":
                    builder.allow(start, end)
                elif tag == "CodeBlock":
                    in_code_block = True
                    self._read_code_block(body[start - offset : end - offset], start, details, depth)

    def _read_html_block(self, html: HtmlReader, lines: list[Span]) -> None:
        text = _without_margins(self._source, lines)
        html.read(self._builder, text, lines[0][0])
        self._open_components = max(0, self._open_components + site_syntax.components_opened(text))
        if "`" in text or "~~~" in text:  # some sites read Markdown here, and then this is code
            self._builder.unfixable.append((lines[0][0], lines[-1][1]))

    def _read_code_block(self, text: str, start: int, details: Any, depth: int) -> None:
        """Some of what CommonMark calls code is prose to its writer."""
        builder, end = self._builder, start + len(text)
        prose = ""
        if details != "Indented":
            prose = site_syntax.directive_prose(text)
        elif self._open_components or re.match(_CHINESE_PARAGRAPH, text):
            prose = site_syntax.unindented(text)
        if prose and depth < _DEEPEST:
            builder.unfixable.append((start, end))
            self.read(prose, start, depth + 1)
        else:
            builder.code_block(start, end)


def _without_margins(source: str, lines: list[Span]) -> str:
    """The lines of an HTML block, with blanks in place of the `>` of a quote around it."""
    parts: list[str] = []
    done = lines[0][0]
    for start, end in lines:
        if done < start:
            parts.append(re.sub(r"[^\r\n]", " ", source[done:start]))
        parts.append(source[start:end])
        done = end
    return "".join(parts)


def _is_a_letter(head: str) -> bool:
    """Whether what stands between the two rules has sentences that belong to no field."""
    return head.lstrip("\ufeff").lstrip().startswith("---") and bool(_NOT_YAML.search(head))


def _read_front_matter(head: str, builder: Builder) -> None:
    """Read by line, so that a slip in the YAML hides nothing."""
    builder.skipped.append((0, len(head), "the front matter"))
    for field in _SHOWN_FIELD.finditer(head):
        value = field[2].strip()
        start = field.start(2) + field[2].index(value)
        if len(value) > 1 and value[0] in "\"'" and value[-1] == value[0]:
            value, start = value[1:-1], start + 1
        builder.begin("title" if field[1].lower() == "title" else "description")
        builder.add_lines(value, start)
    builder.begin()
