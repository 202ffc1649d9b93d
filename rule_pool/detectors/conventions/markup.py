"""A document's structure, and how its Markdown is typed."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from rule_pool.detectors.base import LABELS, CannotCheckError, Scan
from rule_pool.detectors.conventions.convention import START, Convention, pattern
from rule_pool.documents.formats.markdown import front_matter
from rule_pool.records import Evidence
from rule_pool.text.folding import HAN
from rule_pool.text.offsets import Span, Spans

Finder = Callable[[Scan, int], Iterator[Span]]

_LINE = re.compile(r"[^\r\n]*")
_NEXT_LINE = re.compile(r"[ \t]*\r?\n[ \t>]*[^\s>]")
_DEFINITION = re.compile(r"\s*\[[^\]]+\]:")
_VAGUE_LINK = re.compile(
    r"\[[*_]*(?:(?:click |see )?here|this(?: link| page)?|link|(?:read )?more|(?:点击)?(?:这里|此处))[*_]*\]",
    re.I,
)


def _markdown(finder: Finder, note: str, *, syntax: bool = True, has_limit: bool = False) -> Convention:
    """In another format a rule of syntax has nothing to say, and one of structure cannot be checked."""

    def find(scan: Scan, most: int) -> Iterator[Evidence]:
        if scan.document.format in ("markdown", "mdx"):
            for start, end in finder(scan, most):
                yield scan.document.evidence(start, end, note.format(most))
        elif not syntax:
            raise CannotCheckError("This convention is checked only in Markdown and Word files.")

    return Convention(find, note, has_limit=has_limit, reads_markup=True, syntax=syntax)


def _first_line(scan: Scan, start: int, end: int) -> Span:
    line = _LINE.match(scan.document.source, start, end)
    return line.span() if line else (start, end)


def _each(tag: str, is_wrong: Callable[[str, Any], object]) -> Finder:
    """The elements of one kind whose source, or whose details from the parser, are wrong."""

    def finder(scan: Scan, _: int) -> Iterator[Span]:
        for details, start, end in scan.elements[tag]:
            if is_wrong(scan.document.source[start:end], details):
                yield _first_line(scan, start, end)

    return finder


def _typed(tag: str, regex: str) -> Finder:
    return _each(tag, lambda source, _: re.match(regex, source))


def _links(*types: str) -> Finder:
    return _each("Link", lambda _, details: details["link_type"] in types)


def _headings(scan: Scan) -> list[tuple[int, Span]]:
    return [
        (int(details["level"][1]), _first_line(scan, *span)) for details, *span in scan.elements["Heading"]
    ]


def _later_titles(scan: Scan, _: int) -> Iterator[Span]:
    yield from [span for level, span in _headings(scan) if level == 1][1:]


def _skipped_levels(scan: Scan, _: int) -> Iterator[Span]:
    return (span for (previous, _), (level, span) in pairwise(_headings(scan)) if level > previous + 1)


def _too_deep(scan: Scan, most: int) -> Iterator[Span]:
    return (span for level, span in _headings(scan) if level > most)


def _unspaced(tag: str) -> Finder:
    """Elements with no blank line after them. A list inside a list needs none."""

    def finder(scan: Scan, _: int) -> Iterator[Span]:
        source, done = scan.document.source, 0
        for _, start, end in scan.elements[tag]:
            if start >= done:
                done, last = end, start + len(source[start:end].rstrip())
                line = max(source.rfind("\n", start, last) + 1, start)
                if _NEXT_LINE.match(source, last) and not _DEFINITION.match(source, line):
                    yield line, last

    return finder


def _prose_lines(scan: Scan) -> Iterator[re.Match[str]]:
    """The lines outside front matter, code, tables and HTML."""
    source = scan.document.source
    apart = sorted(span for tag in ("CodeBlock", "Table", "HtmlBlock") for _, *span in scan.elements[tag])
    done = len(front_matter(source))
    for start, end in [*apart, [len(source), len(source)]]:
        stop = start if start == len(source) else source.rfind("\n", 0, start) + 1
        yield from re.compile(r"[^\r\n]+").finditer(source, done, stop)
        done = max(done, end)


def _long_lines(scan: Scan, most: int) -> Iterator[Span]:
    """A line that cannot be wrapped past the limit, such as one that ends in an address, may run over."""
    for line in _prose_lines(scan):
        wraps = re.search(rf"\s\S|[{HAN}]", line[0][most:])
        if wraps and not line[0].startswith("#") and not _DEFINITION.match(line[0]):
            yield line.start() + most, line.end()


def _trailing_spaces(scan: Scan, _: int) -> Iterator[Span]:
    for line in _prose_lines(scan):
        if (kept := len(line[0].rstrip(" \t"))) < len(line[0]):
            yield line.start() + max(kept - 1, 0), line.end()


def _in_headings(*tags: str) -> Finder:
    def finder(scan: Scan, _: int) -> Iterator[Span]:
        headings = Spans([(start, end) for _, start, end in scan.elements["Heading"]])
        return (
            (start, end)
            for tag in tags
            for _, start, end in scan.elements[tag]
            if headings.overlap(start, end)
        )

    return finder


def _bare_urls(scan: Scan, _: int) -> Iterator[Span]:
    linked = Spans([(start, end) for tag in ("Link", "Image") for _, start, end in scan.elements[tag]])
    source = scan.document.source
    for block in scan.document.blocks:
        for url in re.compile(r"(?<![`\"'=])https?://[!#-;=?-_a-~]+").finditer(
            source, block.start, block.end
        ):
            if not linked.overlap(*url.span()) and source.count("`", block.start, url.start()) % 2 == 0:
                yield url.span()


def _shared_lines(scan: Scan, _: int) -> Iterator[Span]:
    for block in scan.document.blocks:
        for first, second in pairwise(block.sentences if block.kind not in LABELS else ()):
            if "\n" not in scan.document.source[first.end : second.start]:
                yield _first_line(scan, second.start, second.end)


def _starred_italics(scan: Scan, _: int) -> Iterator[Span]:
    """Inside a word, and so in most Chinese, an underscore would not work."""
    source = scan.document.source
    for _, start, end in scan.elements["Emphasis"]:
        if source[start] == "*" and not (
            source[start - 1 : start].isalnum() or source[end : end + 1].isalnum()
        ):
            yield start, end


def _untitled(scan: Scan, _: int) -> Iterator[Span]:
    head = front_matter(scan.document.source)
    if head and not any(block.kind == "title" for block in scan.document.blocks):
        yield _first_line(scan, 0, len(head))


CONVENTIONS = {
    "one-title": _markdown(_later_titles, "Use one top-level heading.", syntax=False),
    "no-skipped-heading-levels": _markdown(_skipped_levels, "Skip no level of heading.", syntax=False),
    "heading-depth": _markdown(_too_deep, "Use no heading below level {}.", syntax=False, has_limit=True),
    "no-links-in-headings": _markdown(_in_headings("Link"), "Put no link in a heading.", syntax=False),
    "no-emphasis-in-headings": _markdown(
        _in_headings("Strong", "Emphasis"), "Put no bold or italics in a heading."
    ),
    "no-bare-urls": _markdown(_bare_urls, "Make the address a link."),
    "one-sentence-per-line": _markdown(_shared_lines, "Start each sentence on a new line."),
    "descriptive-links": _markdown(
        _each("Link", lambda source, _: _VAGUE_LINK.match(source)), "Say where the link leads.", syntax=False
    ),
    "alt-text": _markdown(_typed("Image", r"!\[\s*\]"), "Give the image alt text.", syntax=False),
    "capitalised-list-items": pattern(
        rf"{START}[a-z]+(?= [a-z]+\b|\0|\Z)",
        "Start a list item with a capital.",
        only=lambda _, block: block.kind == "item",
    ),
    "code-block-language": _markdown(
        _each("CodeBlock", lambda _, details: details == {"Fenced": ""}), "Name the code block's language."
    ),
    "no-shell-prompts": _markdown(
        # With output in the block, the prompt is what tells the two apart.
        _typed("CodeBlock", r"[`~]{3}.*\n(?:\s*\$ .*\n)+\s*[`~]{3}"),
        "Leave out the $ before a command.",
    ),
    "asterisk-bold": _markdown(_typed("Strong", "_"), "Mark bold with **."),
    "asterisk-italics": _markdown(_typed("Emphasis", "_"), "Mark italics with *."),
    "underscore-italics": _markdown(_starred_italics, "Mark italics with _."),
    "double-tildes": _markdown(_typed("Strikethrough", "~[^~]"), "Mark struck text with ~~."),
    "dash-bullets": _markdown(_typed("List", r"\s*[*+]"), "Mark list items with -."),
    "asterisk-bullets": _markdown(_typed("List", r"\s*[-+]"), "Mark list items with *."),
    "dash-rules": _markdown(_typed("Rule", r"(?!\s*---\s*\Z)"), "Draw a rule with ---."),
    "hash-headings": _markdown(_typed("Heading", r"\s*[^#\s]"), "Mark a heading with #."),
    "blank-line-after-headings": _markdown(_unspaced("Heading"), "Leave a blank line after a heading."),
    "blank-line-after-lists": _markdown(_unspaced("List"), "Leave a blank line after a list."),
    "reference-links": _markdown(_links("Inline"), "Use a reference link."),
    "inline-links": _markdown(_links("Reference", "Collapsed", "Shortcut"), "Use an inline link."),
    "no-shortcut-links": _markdown(_links("Shortcut"), "Add [] after a link that is its own reference."),
    "line-length": _markdown(_long_lines, "Keep a line within {} characters.", has_limit=True),
    "no-trailing-spaces": _markdown(_trailing_spaces, "Remove the space at the end of the line."),
    "front-matter-title": _markdown(_untitled, "Give the front matter a title."),
}
