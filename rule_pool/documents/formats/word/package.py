"""A Word file's parts, read within limits."""

import io
import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from rule_pool.system.errors import InputError
from rule_pool.system.files import MB, check_size, read_bytes

UNPACKED_LIMIT = 200 * MB
TAG_LIMIT = 2_000_000

SAVE_AGAIN = "Open it in Word and save it again as .docx."
_DAMAGE = (BadZipFile, LookupError, ParseError, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Relation(NamedTuple):
    kind: str
    target: str


class Package:
    def __init__(self, path: Path, limit: int, data: bytes, outer: "Package | None" = None) -> None:
        """A file embedded in another, `outer`, counts against that one's limits."""
        self.path, self.limit, self.archive = path, limit, ZipFile(io.BytesIO(data))
        self._outermost: Package = outer._outermost if outer else self
        self._unpacked = self._tags = self._characters = 0
        self._outermost._unpacked += sum(member.file_size for member in self.archive.infolist())
        if self._outermost._unpacked > UNPACKED_LIMIT:
            message = f"It unpacks to more than the limit of {UNPACKED_LIMIT // MB} MB."
            raise InputError(message, where=path, hint="Split it.")
        # Word ignores case in the names of parts, and some archivers part them with backslashes.
        self._names = {unquote(name).replace("\\", "/").lower(): name for name in self.archive.namelist()}
        self.main = dict(self.related("").values())["officeDocument"]

    def member(self, name: str) -> str | None:
        """The archive's own name for a part."""
        return self._names.get(unquote(name).lower())

    def read(self, name: str) -> bytes:
        with self.archive.open(self.member(name) or name) as member:
            data = member.read(UNPACKED_LIMIT)  # a given size stops a member that lies about its own
        self._outermost._tags += data.count(b"<") + data.count(b"=") // 4
        if self._outermost._tags > TAG_LIMIT:
            message = f"More than the limit of {TAG_LIMIT:,} XML tags."
            raise InputError(message, where=self.path, hint="Split it.")
        return data

    def count_text(self, characters: int) -> None:
        """A part may be shown many times, so text counts each time it is read."""
        self._outermost._characters += characters
        check_size(self._outermost._characters, self.path, self.limit)

    def xml(self, name: str) -> Element:
        """A part's XML without namespaces, which differ between Word's two dialects."""
        if b"<!DOCTYPE" in (data := self.read(name)):
            raise ParseError("Word writes no DOCTYPE, and entities could expand without end")
        root = fromstring(data)
        self.count_text(sum(len(text.text or "") for text in root.iterfind(".//{*}t")))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if element.keys():
                element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
        return root

    def related(self, name: str) -> dict[str, Relation]:
        """Each thing that a part refers to, by id."""
        related = {}
        for each in self.xml(listing_of(name)) if self.member(listing_of(name)) else ():
            target = each.attrib["Target"]
            if each.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(posixpath.dirname(name), target)).lstrip("/")
            related[each.attrib["Id"]] = Relation(each.attrib["Type"].rpartition("/")[2], target)
        return related


@contextmanager
def open_package(path: Path, limit: int) -> Iterator[Package]:
    try:
        yield Package(path, limit, read_bytes(path, UNPACKED_LIMIT))
    except _DAMAGE as error:
        message = (
            "Not a readable Word file: it is damaged, protected by a password, or of the older .doc kind."
        )
        raise InputError(message, where=path, hint=SAVE_AGAIN) from error


def listing_of(name: str) -> str:
    """The part that lists what this one refers to."""
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def find(element: Element, path: str) -> Element | None:
    for tag in path.split("/"):  # one tag at a time is done in C
        if (found := element.find(tag)) is None:
            return None
        element = found
    return element


def value(element: Element, path: str) -> str:
    found = find(element, path)
    return "" if found is None else found.get("val", "")


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val") not in ("0", "false", "off")


def words_in(element: Element) -> str:
    return "".join(text.text or "" for text in element.iter("t"))
