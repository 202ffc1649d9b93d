"""What every detector is, and what it is given."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict

from rule_pool.detectors.terms import TermIndex
from rule_pool.documents import Block, Document, Passage, fold
from rule_pool.documents.formats.markdown import events
from rule_pool.records import Evidence
from rule_pool.system.validation import Section, fold_name

Origins = Sequence[tuple[Evidence, int]]
"""Each claim, with its number of independent sources."""


def _visible(term: str) -> str:
    if not fold(term):
        raise ValueError("a term is empty. Remove it")
    return term


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


OneOrMore = BeforeValidator(_listed)
"""Lets a single value stand for a list of one."""
Term = Annotated[str, AfterValidator(_visible)]
Terms = Annotated[tuple[Term, ...], OneOrMore]
Unit = Annotated[Literal["document", "paragraph", "sentence", "heading"], BeforeValidator(fold_name)]
Place = Annotated[Literal["document", "heading"], BeforeValidator(fold_name)]
"""Where something forbidden is sought."""

HEADINGS = ("heading", "title")
"""A site shows the title in the front matter as the page's first heading."""
LABELS = ("heading", "cell", "alt", "title", "description")
"""Blocks that are not running text. They can hold too much, but are never asked to hold more."""


def is_in(block: Block, place: Place) -> bool:
    return place == "document" or block.kind in HEADINGS


def is_label(passage: Passage, unit: Unit) -> bool:
    """Whether it is spared what running text must have. A rule about headings does ask it of them."""
    return unit != "heading" and passage.kind in LABELS


def worded(message: str, found: str) -> str:
    """A rule author's own note, in which `%s` stands for the words found."""
    return message.replace("%s", " ".join(found.split()))


class CannotCheckError(Exception):
    """The detector could not finish, so its rule is `unknown`."""


@dataclass(frozen=True)
class Home:
    """Where a text stands or will stand, so that its relative links can be followed."""

    workspace: Path
    file: Path | None = None
    name: str = ""
    """A job's. It stands in for the file where a command publishes."""
    published: Path | None = None
    """The folder that goes out, if that is known."""


class Scan:
    """One document under check, with the work that its detectors share."""

    def __init__(
        self, document: Document, terms: Iterable[str], origins: Origins | None, home: Home | None = None
    ) -> None:
        self.document, self.origins, self.home = document, origins, home
        self.terms = TermIndex(document, terms)

    def units(self, unit: Unit) -> Sequence[Passage]:
        if unit == "heading":
            return [block for block in self.document.blocks if is_in(block, unit)]
        return self.document.sentences() if unit == "sentence" else self.document.blocks

    @cached_property
    def elements(self) -> dict[str, list[tuple[Any, int, int]]]:
        """The Markdown's elements by tag, each with the parser's details, its start and its end."""
        elements = defaultdict(list)
        for name, tag, details, start, end in events(self.document.source):
            if name in ("Start", "Rule"):
                elements[tag or name].append((details, start, end))
        return elements


class Check(Section):
    model_config = ConfigDict(serialize_by_alias=True)

    def terms(self) -> Iterable[str]:
        """What it will ask `Scan.terms` for, so that one pass can serve every rule."""
        return ()

    @abstractmethod
    def find(self, scan: Scan) -> Iterator[Evidence]:
        """Each violation, with a note that says what is wrong."""
