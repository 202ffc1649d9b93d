"""A rule's scores at a moment, from its outcomes."""

from bisect import bisect_right
from dataclasses import dataclass
from math import sqrt

from rule_pool.health.outcomes import Tally
from rule_pool.settings.health import Health, Weights

DAY = 86_400
Z_95 = 1.959964


@dataclass(frozen=True)
class Score:
    applied: int
    corrected: int
    violated: int
    idle_days: float | None
    """Since the last outcome, however long ago. None if there never was one."""
    recency: float
    penalty: float

    @property
    def outcomes(self) -> int:
        return self.applied + self.corrected + self.violated

    @property
    def activation_rate(self) -> float:
        return (self.applied + self.corrected) / max(self.outcomes, 1)

    @property
    def violation_rate(self) -> float:
        return (self.corrected + self.violated) / max(self.outcomes, 1)

    @property
    def health(self) -> float:
        return self.activation_rate * self.recency - self.penalty * self.violation_rate

    def retrieval(self, task_match: float, weights: Weights) -> float:
        return (
            weights.task_match * task_match
            + weights.recency * self.recency
            + weights.activation * self.activation_rate
            + weights.violation * self.violation_rate
        )


def score(own: Tally, at: float, limits: Health) -> Score:
    counts, latest = [], []
    for times in (own.applied, own.corrected, own.violated):
        end = bisect_right(times, at)
        counts.append(end - bisect_right(times, at - limits.window_days * DAY))
        latest += times[end - 1 : end]
    idle = (at - max(latest)) / DAY if latest else None
    recency = 0 if idle is None else 0.5 ** (idle / limits.half_life_days)
    return Score(counts[0], counts[1], counts[2], idle, recency, limits.violation_penalty)


def wilson(hits: int, total: int) -> tuple[float, float]:
    """The 95% Wilson interval of a share. With no trials it could be anything."""
    if not total:
        return 0.0, 1.0
    centre = hits + Z_95**2 / 2
    spread = Z_95 * sqrt(hits * (total - hits) / total + Z_95**2 / 4)
    low, high = ((centre + side * spread) / (total + Z_95**2) for side in (-1, 1))
    return max(low, 0.0), min(high, 1.0)
