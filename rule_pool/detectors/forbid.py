"""`forbid`: terms that must not occur."""

from collections.abc import Iterable, Iterator

from pydantic import Field

from rule_pool.detectors.base import Check, Scan, Terms
from rule_pool.records import Evidence


class Forbid(Check):
    forbid: Terms = Field(min_length=1)
    exceptions: Terms = Field((), alias="except")

    def terms(self) -> Iterable[str]:
        return self.forbid + self.exceptions

    def find(self, scan: Scan) -> Iterator[Evidence]:
        for term, block, start, end in scan.terms.find(self.forbid, outside=self.exceptions):
            yield scan.document.evidence(*block.trace.origin(start, end), f'Do not use "{term}".')
