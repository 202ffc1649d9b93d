"""Artifacts as HTML, in which users' and models' text stays text.

Prefect renders an artifact as Markdown, which leaves a block of HTML alone up to its first blank line. No block here
holds a blank line, so no mark in a text is obeyed and no address becomes a link. Unlike a code block, it wraps.
"""

import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

from rule_pool.text.shorten import clipped

_LONGEST_LINE = 1000
# An address would run off the page, and Prefect strips both <wbr> and styles.
_UNBREAKABLE = re.compile(r"[!-,.-~]{50}(?=[!-,.-~]{10})")


def escaped(value: object) -> Markup:
    """Any value but `Markup` is text, and keeps its line breaks and its spaces."""
    if isinstance(value, Markup):
        return value
    text = _UNBREAKABLE.sub("\\g<0>\n", str(value).replace("\0", ""))
    text = str(escape(text)).replace("[", "&#91;")
    lines = re.split(r"\r\n|[\r\n]", text.expandtabs(4))
    return Markup("<br>".join(re.sub(r"(?<= ) ", "&nbsp;", line) for line in lines))


def joined(parts: Iterable[object]) -> Markup:
    return Markup().join(map(escaped, parts))


def tag(name: str, *children: object) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(name, joined(children))


def page(blocks: Iterable[Markup]) -> Markup:
    return Markup("\n\n").join(filter(None, blocks))


def heading(words: str, level: int = 2) -> Markup:
    return tag(f"h{level}", tag("b", words))  # the older UI leaves a heading in HTML plain


def folded(title: str, content: Markup) -> Markup:
    return tag("details", tag("summary", title), content)


def bullets(lines: Iterable[object]) -> Markup:
    items = [tag("li", _short(line)) for line in lines]
    return tag("ul", *items) if items else Markup()


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    body = (tag("tr", *(tag("td", _short(cell)) for cell in row)) for row in rows)
    return tag("table", tag("thead", tag("tr", *(tag("th", name) for name in headers))), tag("tbody", *body))


def _short(value: object) -> object:
    return value if isinstance(value, Markup) else clipped(str(value), _LONGEST_LINE)
