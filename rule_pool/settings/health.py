"""Thresholds of rule health and calibration. All are heuristics."""

from pydantic import Field

from rule_pool.validation import Section


class Health(Section):
    window_days: int = Field(90, ge=1)
    half_life_days: float = Field(30, gt=0)


class Calibration(Section):
    min_cases: int = Field(20, ge=2)
    min_agreement: float = Field(0.7, ge=0, le=1)
    max_gap: float = Field(0.1, ge=0, le=1)
