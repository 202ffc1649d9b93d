"""`sources`: how many independent sources each claim needs."""

from collections.abc import Iterator

from pydantic import PositiveInt

from rule_pool.detectors.base import CannotCheckError, Check, Scan
from rule_pool.records import Evidence
from rule_pool.system.validation import Section


class Minimum(Section):
    min: PositiveInt


class Sources(Check):
    sources: Minimum

    def find(self, scan: Scan) -> Iterator[Evidence]:
        if scan.origins is None:
            raise CannotCheckError("Sources are counted only in a job that has a library.")
        for claim, count in scan.origins:
            if count < self.sources.min:
                note = f"The claim needs {self.sources.min} independent sources and has {count}."
                yield claim.model_copy(update={"note": note})
