"""How alike two short texts are, by the words they share. It needs no model, so it is the same everywhere."""

from collections.abc import Sequence
from math import sqrt

from rule_pool.library.terms import terms

# Requests for quite different things share these.
_FILLERS = frozenset({"please", "make", "need", "should", "too", "more", "not"})


def keywords(text: str) -> frozenset[str]:
    return frozenset(term.removesuffix("s") for term in terms(text)) - _FILLERS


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
