"""`style`: a mechanical rule that many guides share, by its name."""

import difflib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Self

from pydantic import Field, PositiveInt, model_validator

from rule_pool.detectors.base import Check, Place, Scan, Terms
from rule_pool.records import Evidence
from rule_pool.system.validation import Name
from rule_pool.text.offsets import Spans

if TYPE_CHECKING:
    from rule_pool.detectors.conventions.convention import Convention


class Style(Check):
    style: Name
    max: PositiveInt | None = None
    exceptions: Terms = Field((), alias="except")
    place: Place = Field("document", alias="in")

    @model_validator(mode="after")
    def _is_known(self) -> Self:
        if self.convention.has_limit != bool(self.max):
            raise ValueError(f"{self.style} {'takes no' if self.max else 'needs a'} max")
        return self

    @property
    def convention(self) -> "Convention":
        from rule_pool.detectors.conventions import CONVENTIONS  # a pool that names none does not load them

        if self.style not in CONVENTIONS:
            close = difflib.get_close_matches(self.style, CONVENTIONS, n=1, cutoff=0)
            raise ValueError(f"there is no convention {self.style!r:.60}. The nearest is {close[0]}")
        return CONVENTIONS[self.style]

    def terms(self) -> Iterable[str]:
        return self.exceptions

    def spares(self, found: Evidence, scan: Scan) -> bool:
        return not self.convention.reads_markup and scan.is_in_a_name(found, "likely")

    def find(self, scan: Scan) -> Iterator[Evidence]:
        spared = Spans(hit.block.trace.origin(hit.start, hit.end) for hit in scan.terms.find(self.exceptions))
        headings = Spans((block.start, block.end) for block in scan.units("heading"))
        for evidence in self.convention.find(scan, self.max or 0):
            start, end = scan.document.span(evidence)
            if (self.place == "document" or headings.overlap(start, start + 1)) and not spared.overlap(
                start, end
            ):
                yield evidence
