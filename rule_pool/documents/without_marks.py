"""A document without the marks that part words for a detector, though a reader reads straight across them."""

import re
from collections.abc import Iterable, Iterator

from rule_pool.documents.blocks import Builder
from rule_pool.documents.document import Document
from rule_pool.records import Evidence
from rule_pool.text.folding import BREAK, HAN, SUPERSCRIPTS
from rule_pool.text.offsets import Span, Spans

_MARK = rf"""
    \[(?:[\^@]|[A-Za-z]?\d|source|derived)[^\[\]\0]{{0,80}}+\] | 【[A-Z]?\d++】 | [{SUPERSCRIPTS}]  # citations
  | (?:\^|footnote:)\[[^\[\]\0]*+\] | \({{3}}[^()\0]*+\){{3}}                       # notes, and index entries
  | \]\([^()\s\0]*+\) | \{{(?:["'][ ]["']|[.\#][^{{}}\0]*+)\}} | \\[nt]            # markup that was not parsed
  | (?<=[{HAN}])\([a-zà-ǜ]{{1,6}}\)                                               # pinyin
  | == | \(\( | \)\) | [*_~^+>\[\]{{}}"“”「」『』《》【】]
  | [\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]                                  # emoji
"""
_GAP = re.compile(
    rf"""(?![ ]?[a-eg-zA-Z0-9]|[{HAN}])(?:  # no gap starts so, and most places are ruled out at once
        (?P<dash>(?<=[^\W\d])(?:–|--|-[ ])(?=[^\W\d]))
      | (?<!\s)\s*+(?:{_MARK})(?:\s|{_MARK})*+
      | (?<=[{HAN}])\s++(?=[{HAN}]))""",
    re.VERBOSE,
)
_LONGEST_PHRASE = 120


class WithoutMarks:
    def __init__(self, document: Document) -> None:
        self._original = document
        text = BREAK.join([block.text for block in document.blocks])
        built, gaps, done = Builder(), [], 0
        for block in document.blocks:
            built.begin(block.kind)
            first, limit = done, done + len(block.text)
            for gap in _GAP.finditer(text, done, limit):
                built.add(text[done : gap.start()], done, gap.start())
                if gap["dash"]:
                    built.add("-", *gap.span())
                else:
                    built.wrap(*gap.span())
                gaps.append(gap.span())
                done = gap.end()
            if done > first:  # a block without a gap reads as it did
                built.add(text[done:limit], done, limit)
            done = limit + len(BREAK)
        built.begin()
        self._gaps = Spans(gaps)
        self.document = Document(text, document.format, built)

    def phrases(self, findings: Iterable[Evidence]) -> Iterator[Span]:
        """Where the original has those findings in `document` that are words with a gap among them.

        Any other may be due to what was taken away, as when a rule wants a citation after a figure.
        """
        for evidence in findings:
            quote, (start, end) = evidence.quote, self.document.span(evidence)
            is_phrase = quote[:1].isalnum() and quote[-1].isalnum() and len(quote) <= _LONGEST_PHRASE
            if is_phrase and self._gaps.overlap(start, end):
                block, first, last = self._original.locate(start, end)
                yield block.trace.origin(first, last)
