"""How alike two short texts are, by the words they share. It needs no model, so it is the same everywhere."""

import re
from collections.abc import Sequence
from math import sqrt

from rule_pool.documents import fold

_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"(?=([{_HAN}]{{2}}))|([^\W{_HAN}]{{2,}})")
_COMMON = re.compile(
    "an|and|are|as|at|be|but|by|do|for|from|has|have|in|is|it|its|not|of|on|or|our|please|that|the|this|to|"
    "was|we|were|will|with|you|your|我们|一个|这个"
)


def keywords(text: str) -> frozenset[str]:
    """Words without their plural, and each two Chinese characters in a row."""
    words = (pair or word for pair, word in _WORD.findall(fold(text)))
    return frozenset(word.removesuffix("s") for word in words if not _COMMON.fullmatch(word))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / sqrt(len(one) * len(other)) if one and other else 0


def largest_group(texts: Sequence[str], threshold: float) -> list[int]:
    """The positions of the most texts that are all like one of them, which comes first."""
    words = [keywords(text) for text in texts]
    groups = (
        [i, *(j for j, other in enumerate(words) if j != i and likeness(centre, other) >= threshold)]
        for i, centre in enumerate(words)
    )
    return max(groups, key=len, default=[])
