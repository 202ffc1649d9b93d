"""A Word file as Markdown: body, tables, text boxes, notes, headers and footers.

Tracked changes are read as if accepted: insertions count and deletions do not.
Comments and hidden text are skipped.
"""

import io
import posixpath
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from rule_pool.documents.markdown import escape_markdown
from rule_pool.errors import InputError
from rule_pool.files import MB, check_size, read_bytes

UNPACKED_LIMIT = 200 * MB
TAG_LIMIT = 2_000_000

_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"}
_CHARACTERS = {"tab": " ", "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
# The whole name, since text in a style called "Code of Conduct" or "Verbatim Quote" is prose.
_CODE_STYLE = re.compile(
    r"(?:source|inline|html)? ?(?:code|preformatted|verbatim(?= ?char))(?: ?(?:block|char|text|sample|\d))*"
)


def word_to_markdown(path: Path, limit: int) -> str:
    try:
        with ZipFile(io.BytesIO(read_bytes(path, UNPACKED_LIMIT))) as archive:
            if sum(member.file_size for member in archive.infolist()) > UNPACKED_LIMIT:
                message = f"It unpacks to more than the limit of {UNPACKED_LIMIT // MB} MB."
                raise InputError(message, where=path, hint="Split it.")
            return _Package(archive, path, limit).markdown()
    except (
        BadZipFile,
        KeyError,
        ParseError,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        OSError,
    ) as error:
        raise InputError(
            "Not a readable Word file: it is damaged, protected by a password, or of the older .doc kind.",
            where=path,
            hint="Open it in Word and save it again as .docx.",
        ) from error


class _Package:
    def __init__(self, archive: ZipFile, path: Path, limit: int) -> None:
        self._archive, self._path, self._limit, self._tags = archive, path, limit, 0
        self._links: dict[str, str] = {}
        self._asides: list[Element] = []
        self._styles: dict[str, Element] = {}

    def markdown(self) -> str:
        main = next((target for kind, target in self._related("").values() if kind == "officeDocument"), "")
        parts = self._related(main).values()
        for kind, target in parts:
            if kind == "styles":
                self._styles = {style.get("styleId", ""): style for style in self._part(target)}
        blocks = list(self._blocks(self._open(main)))
        for kind, target in parts:
            if kind in ("header", "footer"):
                blocks += [block for block in self._blocks(self._open(target)) if block not in blocks]
        for kind, target in parts:
            for note in self._open(target) if kind in ("footnotes", "endnotes") else ():
                if text := " ".join(self._blocks(note)):
                    blocks.append(f"[^{kind[0]}{note.get('id')}]: {text}")
        return "\n\n".join(blocks) + "\n"

    def _part(self, name: str) -> Element:
        """A part's XML without namespaces, which differ between Word's two dialects."""
        with self._archive.open(name) as member:
            data = member.read(UNPACKED_LIMIT)  # a given size stops a member that lies about its own
        self._tags += data.count(b"<") + data.count(b"=") // 4
        if self._tags > TAG_LIMIT:
            raise InputError(
                f"More than the limit of {TAG_LIMIT:,} XML tags.", where=self._path, hint="Split it."
            )
        if b"<!DOCTYPE" in data:
            raise ParseError("Word writes no DOCTYPE, and entities could expand without end")
        root = fromstring(data)
        check_size(sum(len(text.text or "") for text in root.iterfind(".//{*}t")), self._path, self._limit)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if element.keys():
                element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
        return root

    def _related(self, name: str) -> dict[str, tuple[str, str]]:
        """The kind and target of each thing that a part refers to, by id."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        related = {}
        for each in self._part(listing) if listing in self._archive.namelist() else ():
            target = each.attrib["Target"]
            if each.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            related[each.attrib["Id"]] = each.attrib["Type"].rpartition("/")[2], target
        return related

    def _open(self, name: str) -> Element:
        self._links = {id: target for id, (_, target) in self._related(name).items()}
        return self._part(name)

    def _blocks(self, parent: Element) -> Iterator[str]:
        for element in parent:
            if element.tag == "p":
                if text := self._paragraph(element):
                    yield text
                asides, self._asides = self._asides, []
                for aside in asides:
                    yield from self._blocks(aside)
            elif element.tag == "tbl":
                if table := self._table(element):
                    yield table
            elif element.tag not in _UNSEEN:
                yield from self._blocks(element)

    def _paragraph(self, paragraph: Element) -> str:
        runs = groupby(self._inline(paragraph), key=lambda run: run[0])
        text = "".join(_RENDER[kind]("".join(text for _, text in group)) for kind, group in runs)
        text = re.sub(r"^(?:<br>|\s)+", "", text).rstrip()
        style, name = self._style(paragraph, "pPr/pStyle")
        if not text.replace("<br>", "").strip():
            return ""
        if _CODE_STYLE.fullmatch(name):
            return (
                "````\n"
                + "".join(text for _, text in self._inline(paragraph)).replace("<br>", "\n")
                + "\n````"
            )
        outline = _value(paragraph, "pPr/outlineLvl") or _value(style, "pPr/outlineLvl") or "9"
        heading = re.fullmatch(r"heading (\d)", name)
        level = int(heading[1]) if heading else 1 if name == "title" else int(outline) + 1
        if level < 10:
            return f"{'#' * min(level, 6)} {text}"
        listed = (_value(paragraph, "pPr/numPr/numId") or _value(style, "pPr/numPr/numId") or "0") != "0"
        return f"- {text}" if listed else f"> {text}" if "quote" in name else text

    def _inline(self, parent: Element, kind: str = "text") -> Iterator[tuple[str, str]]:
        """Runs of text, code or markup. Bold and italics are dropped: Word splits them mid-word."""
        for element in parent:
            tag = element.tag
            if tag == "t":
                yield kind, (element.text or "").replace("\n", " ")
            elif tag == "r":
                hidden = element.find("rPr/vanish")
                if hidden is None or hidden.get("val") in ("0", "false"):
                    code = _CODE_STYLE.fullmatch(self._style(element, "rPr/rStyle")[1])
                    yield from self._inline(element, "code" if code else "text")
            elif tag in _CHARACTERS:
                yield "markup", _CHARACTERS[tag]
            elif tag in ("footnoteReference", "endnoteReference"):
                yield "markup", f"[^{tag[0]}{element.get('id')}]"
            elif tag == "hyperlink" and (url := self._links.get(element.get("id", ""))):
                yield "markup", "["
                yield from self._inline(element)
                yield "markup", f"]({quote(url, safe=':/?#@!$&*+,;=%')})"
            elif tag == "docPr" and (alt := " ".join(element.get("descr", "").split())):
                yield "markup", f"![{escape_markdown(alt)}]()"
            elif tag == "txbxContent":
                self._asides.append(element)
            elif tag not in _UNSEEN:
                yield from self._inline(element, kind)

    def _table(self, table: Element) -> str:
        rows = [
            [self._cell(cell) for cell in _within(row, "tc")]
            for row in _within(table, "tr")
            if row.find("trPr/del") is None
        ]
        if not any(rows):
            return ""
        width = max(map(len, rows))
        rows[:1] = rows[0] + [""] * (width - len(rows[0])), ["---"] * width
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _cell(self, cell: Element) -> str:
        """A Markdown cell is one line, so its paragraphs are parted by a tag."""
        return re.sub(r"(?<!\\)\|", r"\\|", "<p>".join(self._blocks(cell)).replace("\n", "<p>"))

    def _style(self, element: Element, path: str) -> tuple[Element, str]:
        """A style and its built-in name, which is English in every edition of Word."""
        style = self._styles.get(_value(element, path), _NO_STYLE)
        return style, _value(style, "name").lower()


_NO_STYLE = Element("style")
_RENDER: dict[str, Callable[[str], str]] = {
    "text": escape_markdown,
    "code": lambda text: f"`` {text} ``" if "`" in text else f"`{text}`",
    "markup": str,
}


def _value(element: Element, path: str) -> str:
    for tag in path.split("/"):  # one tag at a time is done in C
        if (found := element.find(tag)) is None:
            return ""
        element = found
    return element.get("val", "")


def _within(parent: Element, tag: str) -> Iterator[Element]:
    """Children with this tag, also where a content control wraps them."""
    for child in parent:
        yield from (child,) if child.tag == tag else _within(child, tag)
