"""A Markdown rulebook: its sections, list items and table rows, with their offsets."""

import difflib
import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from rule_pool.documents import fold
from rule_pool.documents.markdown import events, front_matter, split_heading_id
from rule_pool.errors import InputError

_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])[ \t]*")
_MOST_PIECES = 500  # of an item's text, so that deeply nested lists cost no more than flat ones


@dataclass
class Item:
    """A list item, with any list inside it, or a table row."""

    start: int
    end: int
    text: str = ""
    """As a reader sees it."""
    depth: int = 0
    cells: list[str] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    """For a row, the cells of its table's head."""


@dataclass
class Heading:
    """A section. Its text runs from `body` to `end`, and its first subsection starts at `own_end`."""

    title: str
    level: int
    start: int
    body: int
    end: int
    own_end: int
    slug: str = ""
    parent: "Heading | None" = None


def slugify(title: str) -> str:
    """The anchor that GitHub gives a heading."""
    return re.sub(r"[^\w\- ]", "", title.strip().lower()).replace(" ", "-")


class Rulebook:
    def __init__(self, source: str) -> None:
        self.source = source
        body = len(front_matter(source))
        self.whole = Heading("", 0, body, body, len(source), len(source))
        self.sections: list[Heading] = []
        self.items: list[Item] = []
        self._read()
        self._nest()

    def section(self, anchor: str) -> Heading:
        """The section with this slug or heading; with none, the whole file."""
        if not anchor:
            return self.whole
        found = self._by_slug.get(anchor) or self._by_name.get(fold(anchor))
        if not found:
            close = difflib.get_close_matches(slugify(anchor), self._by_slug, n=1)
            hint = f"Did you mean #{close[0]}?" if close else "Name a heading by its text or its slug."
            raise InputError(f"It has no heading {anchor!r}.", hint=hint)
        if len(found) > 1:
            slugs = ", ".join(f"#{section.slug}" for section in found)
            raise InputError(f"{len(found)} headings are called {anchor!r}.", hint=f"Use one of {slugs}.")
        return found[0]

    def items_between(self, start: int, end: int) -> list[Item]:
        first, last = (bisect_left(self.items, at, key=lambda item: item.start) for at in (start, end))
        return self.items[first:last]

    def items_opening(self, section: Heading, opening: str) -> list[Item]:
        """The items that open with these words. One that is no more than these words wins."""
        wanted = _comparable(opening)
        keys, items = self._openings
        found = [
            item
            for item in items[bisect_left(keys, wanted) : bisect_left(keys, wanted + "\U0010ffff")]
            if section.body <= item.start < section.end
        ]
        exact = [item for item in found if wanted in map(_comparable, (item.text, *item.cells[:1]))]
        return exact or found

    def item(self, section: Heading, opening: str) -> Item:
        found = self.items_opening(section, opening)
        if not found:
            raise InputError(f"No list item or table row there opens with {opening!r}.", hint="Mend `item`.")
        if len(found) > 1:
            raise InputError(
                f"{len(found)} items there open with {opening!r}.", hint="Give more words in `item`."
            )
        return found[0]

    def span(self, anchor: str, opening: str = "") -> tuple[int, int]:
        """Where a rule's text lies, without its heading or bullet and the blank lines around it."""
        section = self.section(anchor)
        start, end = section.body, section.end
        if opening:
            item = self.item(section, opening)
            bullet = None if item.cells else _BULLET.match(self.source, item.start)
            start, end = bullet.end() if bullet else item.start, item.end
        text = self.source[start:end]
        start += len(text) - len(text.lstrip()) if text.strip() else 0
        return start, start + len(text.strip())

    def rule(self, anchor: str, opening: str = "") -> tuple[str, str]:
        """A rule's name and text, the same whatever the file's line endings."""
        section = self.section(anchor)
        start, end = self.span(anchor, opening)
        text = "\n".join(line.rstrip() for line in self.source[start:end].splitlines())
        if not opening:
            named = section if anchor or not self.sections else self.sections[0]
            return named.title or _short(text), text or section.title
        item = self.item(section, opening)
        if item.cells:  # a row means little without its table's head
            pairs = zip(item.header, item.cells, strict=False)
            text = "\n".join(f"{head}: {cell}" if head else cell for head, cell in pairs if cell)
        lead = re.match(r"\*\*(.+?)\*\*", text)
        return _short(lead[1] if lead else item.text), text

    @cached_property
    def _by_slug(self) -> dict[str, list[Heading]]:
        return {section.slug: [section] for section in self.sections}

    @cached_property
    def _by_name(self) -> dict[str, list[Heading]]:
        names: dict[str, list[Heading]] = {}
        for section in self.sections:
            for name in {fold(section.title), fold(section.slug)}:
                names.setdefault(name, []).append(section)
        return names

    @cached_property
    def _openings(self) -> tuple[list[str], list[Item]]:
        ordered = sorted(((_comparable(item.text), item) for item in self.items), key=lambda pair: pair[0])
        return [key for key, _ in ordered], [item for _, item in ordered]

    def _read(self) -> None:
        words: list[str] = []
        opened: list[int] = []
        items: list[Item] = []
        cells: list[str] = []
        header: list[str] = []
        for name, tag, details, start, end in events(self.source):
            if name in ("Text", "Code"):
                words.append(details)
            elif name in ("SoftBreak", "HardBreak"):
                words.append("\n")
            elif name == "Start" and tag in ("Heading", "Item", "TableRow", "TableCell"):
                words.append("\n")
                opened.append(len(words))
                if tag in ("Item", "TableRow"):
                    items.append(Item(start, end, depth=len(items)))
                    self.items.append(items[-1])
            elif name == "End" and tag in ("Heading", "Item", "TableRow", "TableCell"):
                first = opened.pop()
                text = " ".join("".join(words[first : first + _MOST_PIECES]).split())
                if tag == "Heading":
                    title, slug = split_heading_id(text)
                    self.sections.append(Heading(title, int(details[1]), start, end, 0, 0, slug))
                elif tag == "TableCell":
                    cells.append(text)
                else:
                    item = items.pop()
                    item.text = text
                    if tag == "TableRow":
                        item.cells, item.header, cells = cells, header, []
            elif name == "End" and tag == "TableHead":
                header, cells = cells, []
            elif name == "End" and tag == "Paragraph":
                words.append("\n")

    def _nest(self) -> None:
        seen: Counter[str] = Counter()
        open_sections = [self.whole]
        for section in self.sections:
            slug = section.slug or slugify(section.title)
            section.slug = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            section.end = section.own_end = len(self.source)
            open_sections[-1].own_end = section.start
            while open_sections[-1].level >= section.level:
                open_sections.pop().end = section.start
            section.parent = open_sections[-1]
            open_sections.append(section)


def _comparable(text: str) -> str:
    return fold(re.sub(r"[*`|]", "", text))


def _short(text: str) -> str:
    """The first sentence, or as much of it as makes a name."""
    first = re.split(r"(?<!\.\w)\.\s|[。\n]", text, maxsplit=1)[0].rstrip(".:： ")
    return first if len(first) <= 80 else first[:79].rsplit(" ", 1)[0] + "…"
