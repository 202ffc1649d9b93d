"""When two links are the same link: each may lead to its own language's copy of one page."""

import re
from urllib.parse import unquote

_LANGUAGE = r"(?:en|zh|cn)(?:[-_](?:us|gb|cn|tw|hk|hans|hant))*"
_OF_A_LANGUAGE = re.compile(
    rf"(?i)(?<![^/]){_LANGUAGE}(?:/|\.(?=\w+\.\w)|$)|[._-]{_LANGUAGE}(?=\.\w+$|/|$)|(?<=[?&])(?:lang|hl|locale)=[\w-]+&?"
)
_HOST = re.compile(r"(?i)^(?:https?://|mailto:)[^/?]*")
_START = re.compile(r"^(?:https?://)?(?:www\.)?(?:\.{0,2}/)*")
_NUMBERED_ANCHOR = re.compile(r"_\d+")  # what MkDocs makes of a Chinese heading
_END = re.compile(r"(?i)(?:(?<![^/])(?:index|readme))?(?:\.md|\.html?)?[/?&]*$")


def page_of(target: str) -> str:
    """Only a host's letters may be of either case: two short links can differ in nothing else."""
    address = _HOST.sub(lambda host: host[0].lower(), unquote(target.partition("#")[0]))
    page = _OF_A_LANGUAGE.sub("", _START.sub("", address))
    return _END.sub("", page).rstrip("/")


def same_link(one: str, other: str) -> bool:
    """Anchors and an encyclopedia's titles are translated with the page, so Chinese ones match any."""
    pages = page_of(one), page_of(other)
    if all(page.startswith("wikipedia.org/") for page in pages) and not "".join(pages).isascii():
        return True
    anchors = [unquote(target.partition("#")[2]).lower() for target in (one, other)]
    translated = not "".join(anchors).isascii() or any(map(_NUMBERED_ANCHOR.fullmatch, anchors))
    return pages[0] == pages[1] and (anchors[0] == anchors[1] or translated)
