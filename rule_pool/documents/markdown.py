"""The text of Markdown: CommonMark with tables, footnotes and front matter."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import pyromark

from rule_pool.documents.blocks import Builder, Kind
from rule_pool.documents.html import CODE_CLOSES, HtmlReader
from rule_pool.documents.offsets import code_points
from rule_pool.errors import InputError

MARKUP_LIMIT = 1_000_000
"""The parser holds about a kilobyte for each mark. Five megabytes of real prose have a third as many."""

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)
# The parser's own option would also hide any later text between two rules.
_FRONT_MATTER = re.compile(
    r"""\ufeff?\s*+(---|\+\+\+)[ \t]*+\r?\n(?=(?:\s*+\#.*+\n)*+\s*+["']?[\w-]+["']?[ \t]*[:=])
    (?s:.*?)\n(?:\1|\.\.\.)[ \t]*+(?=\r?\n|\Z)""",
    re.VERBOSE,
)
_SHOWN_FIELD = re.compile(
    r"""^["']?(title|description)["']?[ \t]*[:=][ \t]*(?:[|>][+-]?(?=\s))?(.*(?:\n(?:[ \t].*|\r?$))*)""",
    re.IGNORECASE | re.MULTILINE,
)
_LONE_CR = re.compile(r"\r(?!\n)")
_WIDE_SPACE = re.compile(
    r"(?m)^( {0,8}(?:#{1,6}|[-*+]|\d\.))[\xa0\u3000]"
)  # a slip that would hide a heading
_HEADING_ID = re.compile(r"\{#([^\s{}]+)\}\s*\Z")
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

Event = tuple[str, str, Any, int, int]
"""What happens (`Start`, `End`, `Text`...), to which tag, with what details, and from where to where."""


def front_matter(source: str) -> str:
    """The front matter with its fences, or nothing."""
    found = _FRONT_MATTER.match(_LONE_CR.sub("\n", source))
    return found[0] if found else ""


def events(source: str) -> Iterator[Event]:
    """The parser's events after the front matter, with offsets in code points."""
    if sum(map(source.count, "\n>*_[]`<&|\\~-+")) > MARKUP_LIMIT:
        raise InputError(
            f"More than the limit of {MARKUP_LIMIT:,} lines and Markdown marks.", hint="Split it."
        )
    skipped = len(front_matter(source)) or int(source.startswith("\ufeff"))
    body = _WIDE_SPACE.sub(r"\1 ", _LONE_CR.sub("\n", source[skipped:]))
    # Ends of containers lie far ahead of starts, so each keeps a cursor of its own.
    start_of, end_of = code_points(body), code_points(body)
    opened: list[tuple[int, int]] = []
    parsed: Any = pyromark.events_with_range(body, options=_OPTIONS)
    for event, span in parsed:
        name, tag = event, ""
        details: Any = None
        if not isinstance(event, str):
            ((name, details),) = event.items()
        if name == "End":
            start, end = opened.pop()
        else:
            start, end = skipped + start_of(span["start"]), skipped + end_of(span["end"])
        if name in ("Start", "End"):
            ((tag, details),) = ((details, None),) if isinstance(details, str) else details.items()
            if name == "Start":
                opened.append((start, end))
        yield name, tag, details, start, end


def split_heading_id(text: str) -> tuple[str, str]:
    """`Title {#id}` as its title and its id."""
    found = _HEADING_ID.search(text)
    return (text[: found.start()].rstrip(), found[1]) if found else (text, "")


def escape_markdown(text: str) -> str:
    """Escapes only what would be read as markup, so that `[E1]` and `R&D` stay as they were typed."""
    return _MARKUP.sub(r"\\\g<0>", text)


def read_markdown(source: str, builder: Builder) -> None:
    _read_front_matter(source, builder)
    html = HtmlReader()
    kinds: list[Kind] = ["paragraph"]
    outer: list[Builder] = []
    html_lines: list[tuple[int, int]] = []
    in_code_block, last_closing = False, -1
    closings = [found.start() for found in CODE_CLOSES.finditer(source)]
    for name, tag, details, start, end in events(source):
        if name == "Text":
            if builder.kind == "heading" and (title := split_heading_id(details)[0]) != details:
                details, end = title, start + len(title)
            if not in_code_block:
                builder.add(details, start, end, code=html.in_code)
        elif name in ("SoftBreak", "HardBreak"):
            builder.wrap(start, end)
        elif name == "Code":
            builder.add(details, start, end, code=True)
        elif name == "InlineHtml":
            html.read(builder, source[start:end], start)
            html.in_code &= start < last_closing  # "the <code> tag" must not hide the rest of its block
        elif name == "Html":
            html_lines.append((start, end))
        elif name == "FootnoteReference":
            builder.include(start, end)
        elif tag in _INLINE:
            if name == "Start":
                builder.include(start, end)
                if details and details["link_type"] in ("Shortcut", "Collapsed"):
                    builder.labels.append((start, end))
            if tag == "Image" and name == "Start":
                outer.append(builder)
                builder = builder.aside("alt")
            elif tag == "Image":
                builder.begin()
                builder = outer.pop()
        elif tag:
            if html_lines:
                html.read(builder, _without_margins(source, html_lines), html_lines[0][0])
                html_lines = []
            if tag in _CONTAINERS:
                kinds.append(_CONTAINERS[tag]) if name == "Start" else kinds.pop()
            builder.begin(kinds[-1])
            if closings and name == "Start":
                last_closing = closings[before - 1] if (before := bisect_left(closings, end)) else -1
            html.in_code, in_code_block = False, tag == "CodeBlock" and name == "Start"
            if tag in ("Table", "CodeBlock") and name == "Start":
                builder.allow(start, end)


def _without_margins(source: str, lines: list[tuple[int, int]]) -> str:
    """The lines of an HTML block, with blanks in place of the `>` of a quote around it."""
    parts: list[str] = []
    done = lines[0][0]
    for start, end in lines:
        parts += re.sub(r"[^\r\n]", " ", source[done:start]), source[start:end]
        done = end
    return "".join(parts)


def _read_front_matter(source: str, builder: Builder) -> None:
    """Read by line, so that a slip in the YAML hides nothing."""
    for field in _SHOWN_FIELD.finditer(front_matter(source)):
        value = field[2].strip()
        start = field.start(2) + field[2].index(value)
        if len(value) > 1 and value[0] in "\"'" and value[-1] == value[0]:
            value, start = value[1:-1], start + 1
        builder.begin("title" if field[1].lower() == "title" else "description")
        builder.add_lines(value, start)
    builder.begin()
