"""A document's links, and the places in it that a link can lead to."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rule_pool.documents.blocks import HIDDEN
from rule_pool.documents.document import Document
from rule_pool.text.offsets import Spans
from rule_pool.text.urls import URL

_ATTRIBUTE = re.compile(
    r"""(?i)(?<![\w:@.-])(href|src|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>{]+))"""
)
_TAG = re.compile(r"<[A-Za-z][^<>]*>")
_BARE = re.compile(rf"{HIDDEN}+")
OWN_ID = re.compile(r"\{:? *#([^\s{}]+)[^{}\n]*\}")


class Link(NamedTuple):
    target: str
    start: int
    end: int


def links_in(document: Document) -> list[Link]:
    """Links, images and bare addresses, in order. Those in code are examples, and are left out."""
    links = [link for name, link in _attributes(document) if name in ("href", "src")]
    links += map(Link._make, document.links)
    taken = Spans([*document.inline_code, *((link.start, link.end) for link in links)])
    for block in document.blocks:
        for run in _BARE.finditer(block.prose):
            words = block.text[run.start() : run.end()]
            if URL.match(words) and len(words.split()) == 1:
                span = block.trace.origin(*run.span())
                if not taken.overlap(*span):
                    # Only a bare www. is read as a web address. In a link's brackets it names a file.
                    scheme = "http://" if words.lower().startswith("www.") else ""
                    links.append(Link(scheme + words, *span))
    return sorted(links, key=lambda link: link.start)


def anchors_in(document: Document) -> set[str]:
    """Each as `anchor_key` gives it."""
    anchors = {link.target for name, link in _attributes(document) if name in ("id", "name")}
    anchors.update(OWN_ID.findall(document.source))
    seen: Counter[str] = Counter()
    for heading in (block.text for block in document.blocks if block.kind in ("heading", "title")):
        key = anchor_key(heading)
        anchors.add(f"{key}-{seen[key]}" if seen[key] else key)  # sites number the headings that repeat
        seen[key] += 1
    return set(map(anchor_key, anchors))


def anchor_key(words: str) -> str:
    """Only letters and digits count, since each site has its own way with a heading's other characters."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", words).casefold()))


def _attributes(document: Document) -> Iterator[tuple[str, Link]]:
    source = document.source
    if document.format == "text" or "<" not in source:
        return
    unread = [(start, end) for start, end, what in document.skipped if what in ("code", "a comment")]
    examples = Spans([*unread, *document.inline_code])
    for tag in _TAG.finditer(source):
        for found in () if examples.overlap(*tag.span()) else _ATTRIBUTE.finditer(source, *tag.span()):
            yield found[1].lower(), Link(html.unescape(found[2] or found[3] or found[4] or ""), *found.span())
