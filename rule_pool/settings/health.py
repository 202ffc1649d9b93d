"""Thresholds of rule health and calibration. All are heuristics."""

from typing import Annotated

from pydantic import Field, PositiveFloat, PositiveInt

from rule_pool.system.validation import Section

Share = Annotated[float, Field(ge=0, le=1)]
Days = Annotated[int, Field(ge=1, le=3650)]


class Weights(Section):
    """The terms of the retrieval score."""

    task_match: Share = 0.4
    recency: Share = 0.3
    activation: Share = 0.2
    violation: Share = 0.1


class Health(Section):
    window_days: Days = 90
    half_life_days: PositiveFloat = 30
    violation_penalty: Share = 0.5
    retrieval: Weights = Weights()
    ranking_checks: PositiveInt = 100
    """Ranking reads only this many of the latest checks, so that a job never waits for a long history."""
    zombie_days: Days = 60
    zombie_jobs: PositiveInt = 10
    failing_outcomes: PositiveInt = 5
    failing_rate: Share = 0.5
    failing_days: Days = 7
    left_broken_rate: Share = 0.1
    """The share of jobs in which an L2 or L3 rule may be left broken before it needs attention."""
    conflict_jobs: PositiveInt = 3
    conflict_share: Share = 0.5
    """Between undeclared opposites, the share of one rule's fixes that must break the other."""
    conflict_chance: Share = 0.05
    """The most likely it may be that some pair in the pool does so by chance."""
    vague_pairs: PositiveInt = 5
    vague_divergence: Share = 0.3
    concentration: Share = 0.75
    """The share of disputes on one agent, kind of passage or task type that counts as concentrated."""
    similarity: Share = 0.35
    """How much of their wording two passages or reasons share if they are alike."""
    recurring_jobs: PositiveInt = 3
    """Jobs sent back for a like reason before a new rule is proposed."""
    nightly_proposals: PositiveInt = 10
    """The most that one night opens, which bounds its cost and the reading it asks for."""
    replay_cases: PositiveInt = 20
    """Past revisions, and golden cases, that a model judges again for one proposal."""
    compile_cases: PositiveInt = 5
    compile_agreement: Share = 0.95
    """With past verdicts. A compiled detector must agree with every golden case."""


class Calibration(Section):
    min_cases: int = Field(20, ge=2)
    min_agreement: Share = 0.7
    max_gap: Share = 0.1
    record_cases: PositiveInt = 8
    """The cases of each label from which a judge's record on a rule counts."""
    record_caught: Share = 0.7
    """The share of a rule's known breaches that a judge must catch before its pass is believed."""
