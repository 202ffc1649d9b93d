"""Putting down what was found under a rule."""

from collections.abc import Sequence

from rule_pool.records import Evidence, Observation, Status
from rule_pool.rules.rule import Rule


def observation(
    rule: Rule, status: Status, note: str, evidence: Sequence[Evidence] = (), unchecked: str = ""
) -> Observation:
    return Observation(
        rule_id=rule.id,
        version=rule.version,
        status=status,
        note=note,
        evidence=tuple(evidence),
        unchecked=unchecked,
    )
