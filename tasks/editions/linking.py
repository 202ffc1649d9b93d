"""A translation's links lead to pages in its own language, where such a page is known to exist."""

import os
import re
from collections.abc import Callable, Iterator
from os.path import normpath, relpath
from urllib.parse import quote, unquote, urlsplit

from rule_pool.documents import parse
from rule_pool.documents.links import links_in
from rule_pool.ledger.versions import list_documents
from rule_pool.text.language import NAMES, Language
from rule_pool.text.offsets import Span, Spans, with_pieces
from rule_pool.workspace import Workspace
from tasks.evidence.library import open_library

_LANGUAGE = re.compile(rf"(?<![^/])(?:{'|'.join(NAMES)})(?=/)")
_DEFINITION = re.compile(r"(?m)^[ >]*\[(?!\^)[^\]\n]+\]:\s*<?((?<=<)[^<>\n]+|\S+)")
_ENDING = re.compile(r"(?:(?:^|/)index)?(?:\.mdx?|\.html?)?/?$")


def with_own_links(
    text: str, language: Language, exists: Callable[[str], bool], moved: Callable[[str], str]
) -> str:
    """A link to a heading stays, since the other page's headings have other anchors."""

    def own(target: str) -> str:
        translated = _LANGUAGE.sub(language, target, count=1)
        return (
            translated if translated != target and "#" not in target and exists(translated) else moved(target)
        )

    return with_pieces(
        text, ((own(text[start:end]), start, end) for start, end in sorted(set(_addresses(text))))
    )


def _addresses(text: str) -> Iterator[Span]:
    """Where each is typed. A definition counts by itself, since its links may be in another passage."""
    document = parse(text)
    for target, start, end in links_in(document):
        typed = re.finditer(
            rf"""(?:\]\(\s*<?|=\s*["']?|\A<?)({re.escape(target)})(?![^\s"')>])""", text[start:end]
        )
        for found in list(typed)[-1:]:  # a picture inside the link comes first
            yield start + found.start(1), start + found.end(1)
    shown = Spans(
        [*(one[:2] for one in document.skipped), *((one.start, one.end) for one in document.blocks)]
    )
    yield from (found.span(1) for found in _DEFINITION.finditer(text) if not shown.overlap(*found.span()))


def from_the_edition(workspace: Workspace, original: str, edition: str, target: str) -> str:
    """A picture or a page beside the original is still found from the edition's folder, unless that has its own."""
    path = re.split("[?#]", target)[0]
    there, here = ((workspace.live(workspace.site) / name).parent for name in (original, edition))
    is_there, is_here = (os.access(normpath(folder / unquote(path)), os.F_OK) for folder in (there, here))
    if not path or path.startswith("/") or is_here or not is_there:
        return target
    return normpath(f"{quote(relpath(there, here))}/{path}") + target[len(path) :]


def known_pages(workspace: Workspace) -> Callable[[str], bool]:
    """Whether an address is a source's, or is a path on the site to a live document or a file."""
    sources = open_library(workspace).sources.values() if workspace.has_library else ()
    addresses = {_ENDING.sub("", source.about.url) for source in sources}
    hosts = {"", *(urlsplit(address).netloc for address in addresses)}
    live = {_ENDING.sub("", name) for name, one in list_documents(workspace.ledger).items() if one.live}

    def exists(address: str) -> bool:
        host, _, path = address.partition("//")[2].partition("/") if "//" in address else ("", "", address)
        name = _ENDING.sub("", path.lstrip("./"))
        files = (workspace.live(workspace.site) / (name + end) for end in (".md", "/index.md"))
        is_on_the_site = host in hosts and (name in live or any(file.is_file() for file in files))
        return is_on_the_site or _ENDING.sub("", address) in addresses

    return exists
