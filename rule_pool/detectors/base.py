"""What every detector is, and what it is given."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict

from rule_pool.detectors.terms import TermIndex
from rule_pool.documents import Document, Passage, fold
from rule_pool.records import Evidence
from rule_pool.validation import Section, fold_name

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
Unit = Annotated[Literal["document", "paragraph", "sentence"], BeforeValidator(fold_name)]

LABELS = ("heading", "cell", "alt", "title", "description")
"""Blocks that are not running text. They can hold too much, but are never asked to hold more."""


class CannotCheckError(Exception):
    """The detector could not finish, so its rule is `unknown`."""


class Scan:
    """One document under check, with the work that its detectors share."""

    def __init__(self, document: Document, terms: Iterable[str], origins: Origins | None) -> None:
        self.document, self.origins = document, origins
        self.terms = TermIndex(document, terms)

    def units(self, unit: Unit) -> Sequence[Passage]:
        return self._sentences if unit == "sentence" else self.document.blocks

    @cached_property
    def _sentences(self) -> list[Passage]:
        return self.document.sentences()


class Check(Section):
    model_config = ConfigDict(serialize_by_alias=True)

    def terms(self) -> Iterable[str]:
        """What it will ask `Scan.terms` for, so that one pass can serve every rule."""
        return ()

    @abstractmethod
    def find(self, scan: Scan) -> Iterator[Evidence]:
        """Each violation, with a note that says what is wrong."""
