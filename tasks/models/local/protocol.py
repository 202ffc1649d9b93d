"""Requests for scores, sent as JSON in an ordinary call so that a job records and budgets them."""

from typing import Literal

from rule_pool.records import Record


class Scores(Record):
    """How likely it is that a premise entails a hypothesis, leaves it open, or contradicts it."""

    entailment: float = 0
    neutral: float = 1
    contradiction: float = 0
    unread: str = ""
    """Why the model could not score the pair at all. The figures then mean nothing."""


class Entail(Record):
    """A pair is the indices of a premise and a hypothesis in `texts`."""

    score: Literal["entailment"] = "entailment"
    texts: tuple[str, ...]
    pairs: tuple[tuple[int, int], ...]


class Scored(Record):
    scores: tuple[Scores, ...]


OPENING = '{"score":'
"""How a request begins, and no prompt does."""
