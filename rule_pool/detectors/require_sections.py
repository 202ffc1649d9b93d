"""`require_sections`: headings that a document must have."""

import re
from collections.abc import Iterator

from pydantic import Field

from rule_pool.detectors.base import Check, Scan, Terms
from rule_pool.documents import fold
from rule_pool.records import Evidence

_NUMBER = re.compile(
    r"^#* ?(?:\d+(?:\.\d+)*(?:[.)、] ?| |(?=[^\0-\x7f]))|[ivx]+\. "
    r"|\(?[一二三四五六七八九十]+[、.)] ?|第.{1,3}[章节] ?)?"
)


class RequireSections(Check):
    require_sections: Terms = Field(min_length=1)

    def find(self, scan: Scan) -> Iterator[Evidence]:
        document = scan.document
        if document.format == "text":  # it has no markup, so any line may be a heading
            headings = document.source.splitlines()
        else:
            headings = [block.text for block in document.blocks if block.kind == "heading"]
        folded = {fold(heading).rstrip(":") for heading in headings}
        present = folded | {_NUMBER.sub("", heading) for heading in folded}
        for heading in self.require_sections:
            if fold(heading).lstrip("# ").rstrip(":") not in present:
                yield Evidence(note=f'The section "{heading}" is missing.')
