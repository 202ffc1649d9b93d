"""How far to trust a text that rests on personal experience, tied rules or missing knowledge."""

from collections.abc import Collection, Mapping, Sequence

from gates.decision.pool import PoolEntry
from rule_pool.records import Confidence, Row


def confidence(
    rules: Mapping[str, PoolEntry], rows: Sequence[Row], gaps: Collection[str], left_out: Collection[str] = ()
) -> Confidence | None:
    """Five, less a point for each kind of doubt and two for a gap. None for a pool that uses none of this."""
    pool = [entry.rule for entry in rules.values()]
    if not gaps and not any(rule.line == "individual" or rule.conflicts_with or rule.domain for rule in pool):
        return None
    fired = [row for row in rows if row.status != "not_applicable"]
    doubts = [
        (2, "no rules or sources for", sorted(gaps)),
        (1, "tied opposites", [row.rule_id for row in fired if row.tied]),
        (1, "unproven experience", [row.rule_id for row in fired if row.precedence == 4]),
        (1, "an out-of-date record", [row.rule_id for row in fired if row.warnings]),
        (1, "not checked", [row.rule_id for row in fired if row.status == "unknown"]),
        (1, "passed on a person's word", [row.rule_id for row in fired if row.vouched]),
        (1, "serious rules left out", sorted(left_out)),
        (1, "still violated", [row.rule_id for row in fired if row.status == "violated" and not row.tied]),
    ]
    found = [(points, f"-{points} {why}: {', '.join(names)}") for points, why, names in doubts if names]
    score = max(1, 5 - sum(points for points, _ in found))
    return Confidence(score=score, deductions=tuple(line for _, line in found))
