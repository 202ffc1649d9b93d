"""Joining what keywords and vectors say into one order."""

from collections import Counter
from collections.abc import Mapping

Place = tuple[str, int]
"""A source's id, and a section of it."""

VECTORS = 0.5
"""Their weight, where keywords have 1."""
REPEAT = 0.85
"""Each further section of one source counts for this much of the last."""


def fuse(keywords: Mapping[int, float], vectors: Mapping[int, float]) -> dict[int, float]:
    """BM25 is measured against its best. Cosines are stretched over their range, which differs by embedder."""
    best = max(keywords.values(), default=1)
    scores = {chunk: score / best for chunk, score in keywords.items()}
    low, high = min(vectors.values(), default=0), max(vectors.values(), default=0)
    for chunk, cosine in vectors.items():
        scores[chunk] = scores.get(chunk, 0) + VECTORS * ((cosine - low) / (high - low) if high > low else 1)
    most = 1 + VECTORS if vectors else 1
    return {chunk: score / most for chunk, score in scores.items()}


def masked(score: float, weight: float) -> float:
    """A weight of 1 keeps the score and -1 leaves a fifth, so a mask moves a source down but never out."""
    return score * (1.5 + weight) / 2.5


def spread(scores: Mapping[Place, float]) -> list[tuple[Place, float]]:
    """Best first, with no one long source crowding out the rest."""
    seen: Counter[str] = Counter()
    ranked = []
    for place in sorted(scores, key=lambda place: (-scores[place], place)):
        ranked.append((place, scores[place] * REPEAT ** seen[place[0]]))
        seen[place[0]] += 1
    return sorted(ranked, key=lambda pair: -pair[1])
