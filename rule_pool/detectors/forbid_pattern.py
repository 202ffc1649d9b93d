"""`forbid_pattern`: a regular expression that must not match."""

from collections.abc import Iterator

from rule_pool.detectors.base import Check, Scan
from rule_pool.detectors.patterns import Matcher, Pattern
from rule_pool.documents.blocks import HIDDEN
from rule_pool.documents.offsets import Lines
from rule_pool.records import Evidence


class ForbidPattern(Check):
    forbid_pattern: Pattern
    raw: bool = False

    def find(self, scan: Scan) -> Iterator[Evidence]:
        document = scan.document
        matcher = Matcher(self.forbid_pattern, document)
        note = f"Matches the forbidden pattern {self.forbid_pattern}"
        if self.raw:
            lines = Lines(document.source)
            for start, end in matcher.spans(lines.text):
                yield document.evidence(*lines.origin(start, end), note)
            return
        for block in document.blocks:
            for start, end in matcher.spans(block.prose):
                if start == end or block.prose[start:end].strip(HIDDEN):
                    yield document.evidence(*block.trace.origin(start, end), note)
