"""A copy of a Word file with comments. Only the body and the list of comments are written anew."""

import io
import posixpath
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import cached_property
from itertools import accumulate, count
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from lxml.etree import _Element as Node

from rule_pool.documents.formats.losses import Losses
from rule_pool.documents.formats.word.body import WordFile
from rule_pool.documents.formats.word.marking_up import Piece
from rule_pool.documents.formats.word.package import UNPACKED_LIMIT, listing_of, open_package
from rule_pool.system.files import DOCUMENT_LIMIT

AUTHOR = "Ruleproof"

_CONTENT_TYPES = "[Content_Types].xml"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_RELATIONSHIPS = "{http://schemas.openxmlformats.org/package/2006/relationships}"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A content control of these kinds must hold a single run, or is filled anew from the data that it is bound to.
_CLOSED_KINDS = {"text", "date", "comboBox", "dropDownList", "checkbox", "picture", "dataBinding"}

Point = tuple[int, int]
"""An element's number in the body, and a place in it if it is a run's text."""
Range = tuple[Point, Point]


class Remark(NamedTuple):
    start: int
    end: int
    """In the file as Markdown. An empty span speaks of the whole file."""
    paragraphs: Sequence[str]


def with_comments(path: Path, remarks: Sequence[Remark]) -> bytes:
    with open_package(path, DOCUMENT_LIMIT) as package:
        file = WordFile(package, Losses())
        pieces = file.markdown(margins=True)
        written = _Annotator(file, pieces).annotate(remarks) if remarks else {}
        copy = io.BytesIO()
        with ZipFile(copy, "w", ZIP_DEFLATED) as archive:
            for member in package.archive.infolist():
                data = written.pop(member.filename, None) or package.archive.open(member).read(UNPACKED_LIMIT)
                archive.writestr(deepcopy(member), data)
            for name, data in written.items():
                archive.writestr(name, data)
        return copy.getvalue()


class _Annotator:
    def __init__(self, file: WordFile, pieces: list[Piece]) -> None:
        self._file, self._package, self._parts = file, file.package, dict[str, Node]()
        self._root = self._open(file.package.main)
        self._w = f"{{{etree.QName(self._root).namespace}}}"
        # The reader's tree has lost its namespaces, so each element is found again in a whole one, by its number.
        self._numbers = {element: number for number, element in enumerate(file.root.iter())}
        self._nodes = list(self._root.iter(etree.Element))
        starts = accumulate((len(piece.text) for piece in pieces), initial=0)
        self._placed = [
            (at, piece) for at, piece in zip(starts, pieces, strict=False) if piece.element is not None
        ]
        self._cuts: dict[Node, dict[int, Node]] = {}
        """The parts of each text that was split, by where they start."""

    def annotate(self, remarks: Sequence[Remark]) -> dict[str, bytes]:
        """The parts that change, by name."""
        ranges = [self._range(remark) for remark in remarks]
        for number, offset in sorted({point for pair in ranges for point in pair}, reverse=True):
            self._split(self._nodes[number], offset)
        comments, w = self._comments(), self._w
        taken = [int(each.get(f"{w}id", 0)) for each in comments.iter(f"{w}comment")]
        for number, remark, (start, end) in zip(count(max(taken, default=-1) + 1), remarks, ranges):
            id = {f"{w}id": str(number)}
            self._run_at(*start, is_end=False).addprevious(etree.Element(f"{w}commentRangeStart", id))
            self._run_at(*end, is_end=True).addnext(closing := etree.Element(f"{w}commentRangeEnd", id))
            closing.addnext(reference := etree.Element(f"{w}r"))
            etree.SubElement(reference, f"{w}commentReference", id)
            comment = etree.SubElement(
                comments, f"{w}comment", id | {f"{w}author": AUTHOR, f"{w}initials": "R"}
            )
            for words in remark.paragraphs:
                run = etree.SubElement(etree.SubElement(comment, f"{w}p"), f"{w}r")
                etree.SubElement(run, f"{w}t").text = _NOT_XML.sub("", words)
        return {
            name: etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)
            for name, root in self._parts.items()
        }

    def _range(self, remark: Remark) -> Range:
        """Those of its words that have room for a comment, or else the next words that do."""
        touched = self._touched(remark) if remark.start < remark.end else []
        if free := self._with_room(touched):
            return free[0][0], free[-1][1]
        following = bisect_left(self._free, touched[0]) if touched else 0
        return self._free[min(following, len(self._free) - 1)]

    def _touched(self, remark: Remark) -> list[Range]:
        first = bisect_right(self._placed, remark.start, key=lambda placed: placed[0] + len(placed[1].text))
        last = bisect_left(self._placed, remark.end, key=lambda placed: placed[0])
        if first >= last:  # it is all markup, such as a link's address or a list's number
            return [self._within(piece) for _, piece in self._placed[max(last - 1, 0) :][:1]]
        return [
            self._within(piece, max(remark.start - at, 0), remark.end - at)
            for at, piece in self._placed[first:last]
        ]

    def _within(self, piece: Piece, start: int = 0, end: int | None = None) -> Range:
        """What stands outside the body, as a header does, counts as its beginning."""
        number = 0 if piece.element is None else self._numbers.get(piece.element, 0)
        if self._nodes[number].tag != f"{self._w}t":
            return (number, 0), (number, 0)
        first, last = (piece.offset + len(re.sub(r"\\(.)", r"\1", piece.text[:at])) for at in (start, end))
        return (number, first), (number, last)

    def _with_room(self, ranges: Iterable[Range]) -> list[Range]:
        return sorted(one for one in ranges if self._place_for(self._nodes[one[0][0]]) is not None)

    @cached_property
    def _free(self) -> list[Range]:
        """All that a reader sees and that has room for a comment. A file with none gets an empty paragraph."""
        if free := self._with_room(self._within(piece) for _, piece in self._placed):
            return free
        w, body, point = self._w, self._root.find(f"{self._w}body"), (len(self._nodes), 0)
        (self._root if body is None else body).insert(0, paragraph := etree.Element(f"{w}p"))
        self._nodes.append(etree.SubElement(etree.SubElement(paragraph, f"{w}r"), f"{w}t"))
        return [(point, point)]

    def _split(self, text: Node, offset: int) -> None:
        """Part a run in two that look the same. Each text is split from its end, so offsets hold."""
        run = text.getparent()
        if text.tag != f"{self._w}t" or run is None or self._place_for(text) is not run:
            return
        parts, words = self._cuts.setdefault(text, {0: text}), text.text or ""
        previous = text.getprevious()
        has_before = offset > 0 or (previous is not None and previous.tag != f"{self._w}rPr")
        has_after = offset < len(words) or text.getnext() is not None
        if not (has_before and has_after):
            return
        run.addnext(rest := run.makeelement(run.tag))
        rest.extend(map(deepcopy, run.findall(f"{self._w}rPr")))
        parts[offset] = etree.SubElement(rest, text.tag, {_SPACE: "preserve"})
        rest.extend(list(text.itersiblings()))
        text.text, parts[offset].text = words[:offset], words[offset:]
        text.set(_SPACE, "preserve")

    def _run_at(self, number: int, offset: int, *, is_end: bool) -> Node:
        if parts := self._cuts.get(node := self._nodes[number]):
            node = parts[max(at for at in parts if at < offset or not at or (at == offset and not is_end))]
        place = self._place_for(node)
        assert place is not None
        return place

    def _place_for(self, node: Node) -> Node | None:
        """What a comment can go around. There is no room beside what holds or fills a whole paragraph."""
        around = [one for one in (node, *node.iterancestors()) if self._is_closed(one)]
        if not around or etree.QName(around[-1]).localname == "oMathPara":
            return None
        return None if next(around[-1].iterancestors(f"{self._w}p"), None) is None else around[-1]

    def _is_closed(self, node: Node) -> bool:
        """Word takes no comment inside a run, and so in a text box, nor in an equation or some controls."""
        kinds = (etree.QName(kind).localname for kind in node.iterfind(f"{self._w}sdtPr/*"))
        name = etree.QName(node).localname
        return name in ("r", "oMath", "oMathPara") or (name == "sdt" and not _CLOSED_KINDS.isdisjoint(kinds))

    def _comments(self) -> Node:
        """The author's own comments, or else a new part."""
        package, related = self._package, self._file.related
        if name := next((each.target for each in related.values() if each.kind == "comments"), ""):
            return self._open(name)
        name = posixpath.join(posixpath.dirname(package.main), "comments.xml")
        # The kinds of relation have another address in each of Word's two dialects.
        kinds = (each.get("Type", "") for each in package.xml(listing_of("")))
        kind = (
            next(each for each in kinds if each.endswith("/officeDocument")).rpartition("/")[0] + "/comments"
        )
        listing = self._open(listing_of(package.main), etree.Element(f"{_RELATIONSHIPS}Relationships"))
        id = next(f"rId{number}" for number in count(1) if f"rId{number}" not in related)
        etree.SubElement(listing, f"{_RELATIONSHIPS}Relationship", Id=id, Type=kind, Target="comments.xml")
        types = self._open(_CONTENT_TYPES)
        if not any(each.get("PartName") == f"/{name}" for each in types):
            override = etree.QName(etree.QName(types).namespace, "Override")
            etree.SubElement(types, override, PartName=f"/{name}", ContentType=_CONTENT_TYPE)
        return self._open(name, etree.Element(f"{self._w}comments", nsmap={"w": self._w[1:-1]}))

    def _open(self, name: str, if_missing: Node | None = None) -> Node:
        """A part that is to be changed."""
        member = self._package.member(name)
        if member or if_missing is None:
            parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
            try:
                root = etree.fromstring(
                    self._package.archive.open(member or name).read(UNPACKED_LIMIT), parser
                )
            except etree.XMLSyntaxError as error:
                raise ValueError(name) from error
        else:
            root = if_missing
        self._parts[member or name] = root
        return root
