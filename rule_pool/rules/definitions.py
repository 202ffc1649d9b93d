"""What a rulebook says besides its rules: its preamble, the introductions of its sections, and its glossary."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache

from rule_pool.rules.rulebook import Heading, Rulebook
from rule_pool.text.shorten import clipped

LONGEST = 2000
"""Characters of any one of them. They go into every prompt that shows the rule."""

_GLOSSARY = re.compile(
    r"(?i)[\W\d]*(?:definitions|glossary|defined terms|(?:术语|術語)?(?:定义|定義)|释义|名词解释)"
)
_COMMENT = re.compile(r"(?s)<!--.*?-->")


class Definitions:
    def __init__(self, rulebook: Rulebook, rule_starts: Iterable[int]) -> None:
        self._rulebook, self._starts = rulebook, sorted([*rule_starts, len(rulebook.source)])
        self._opening = cache(self._before_any_rule)
        self._glossaries = [
            self._opening(section.body, section.end)
            for section in rulebook.sections
            if _GLOSSARY.fullmatch(section.title)
        ]

    def above(self, section: Heading) -> tuple[str, ...]:
        """For a rule that is this section, or an item in it."""
        openings = [self._opening(one.body, one.own_end) for one in _lineage(section)]
        return tuple(dict.fromkeys(filter(None, [*reversed(openings), *self._glossaries])))

    def _before_any_rule(self, start: int, end: int) -> str:
        source, first = self._rulebook.source, self._starts[bisect_left(self._starts, start)]
        if first < end:  # without the rule's bullet
            end = max(source.rfind("\n", start, first), start)
        return clipped(_COMMENT.sub("", source[start:end]), LONGEST)


def _lineage(section: Heading | None) -> Iterator[Heading]:
    while section:
        yield section
        section = section.parent
