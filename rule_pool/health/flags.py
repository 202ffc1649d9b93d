"""The five flags, each with the counts behind it, and what to do next about a rule."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from rule_pool.health.divergence import Attribution, attribute, is_vague
from rule_pool.health.history import History, Wording
from rule_pool.health.outcomes import Dispute, Tallies, Tally
from rule_pool.health.scores import DAY, Score, score
from rule_pool.rules.rule import Rule
from rule_pool.settings.health import Health

Flag = Literal["zombie", "failing", "stale", "conflicting", "vague"]

_REMEDIES = {
    "capability": "Give the role to another agent.",
    "boundary": "Add the disputed passages as examples.",
    "true": "Reword it.",
    "undetermined": "Read the disputed passages, and reword it.",
}


@dataclass(frozen=True)
class RuleHealth:
    rule: Rule
    score: Score
    pairs: int
    disputes: Sequence[Dispute]
    flags: dict[Flag, str]
    """Each with its reason."""
    attribution: Attribution | None
    opponents: dict[str, int]
    """The rules that it is in conflict with, and in how many jobs."""

    @property
    def divergence(self) -> float:
        return len(self.disputes) / max(self.pairs, 1)

    @property
    def never_violated(self) -> bool:
        return bool(self.score.outcomes and not self.score.violation_rate)

    @property
    def next_step(self) -> str:
        steps = {
            "stale": f"Check its detectors and examples, then run `ruleproof rules confirm {self.rule.id}`.",
            "conflicting": f"Merge it with {', '.join(self.opponents)}, or give each its own scope.",
            "vague": _REMEDIES[self.attribution.cause] if self.attribution else "",
            "failing": "Show the writer examples, or raise its risk.",
            "zombie": "Retire it, or mend its scope.",
        }
        if self.flags:
            return " ".join(step for flag, step in steps.items() if flag in self.flags)
        if not self.score.outcomes:
            return "Wait for outcomes."
        return "Keep it; it was never violated." if self.never_violated else "Keep it."


def diagnose(
    rules: Sequence[Rule], history: History, tallies: Tallies, weak_agents: Collection[str], limits: Health
) -> list[RuleHealth]:
    now = history.until
    start, quiet_from = now - limits.window_days * DAY, now - limits.zombie_days * DAY
    jobs = sum(trail.at > quiet_from for trail in history.jobs.values())
    jobs += sum(max(task.lines).at > quiet_from for task in history.tasks.values())
    conflicts = _conflicts(rules, tallies, start, limits)
    found = []
    for rule in rules:
        own, wording = tallies[rule.id], history.wordings[rule.id]
        present = score(own, now, limits)
        # Disputes over an earlier wording say nothing about this one.
        since = max(start, wording.since)
        pairs = [pair for pair in own.pairs if pair.at >= since]
        disputes = sorted(one for one in own.disputes if one.pair.at >= since)
        vague = is_vague(len(pairs), len(disputes), limits)
        cause = attribute(pairs, disputes, weak_agents, limits) if vague else None
        opponents = conflicts.get(rule.id, {})
        reasons: dict[Flag, str] = {
            "zombie": _zombie(present, own.first_seen <= quiet_from, jobs, limits),
            "failing": _failing(present, score(own, now - limits.failing_days * DAY, limits), limits),
            "stale": _stale(rule, wording),
            "conflicting": " ".join(f"It clashed with {r} in {n} jobs." for r, n in opponents.items()),
            "vague": f"The two models disagree on {len(disputes)} of {len(pairs)} revisions; {cause.why}."
            if cause
            else "",
        }
        flags = {flag: reason for flag, reason in reasons.items() if reason}
        found.append(RuleHealth(rule, present, len(pairs), disputes, flags, cause, opponents))
    return found


def _zombie(present: Score, old_enough: bool, jobs: int, limits: Health) -> str:
    idle = present.idle_days is None or present.idle_days >= limits.zombie_days
    if old_enough and idle and jobs >= limits.zombie_jobs:
        return f"No outcome in the last {limits.zombie_days} days, while {jobs} jobs ran."
    return ""


def _failing(present: Score, earlier: Score, limits: Health) -> str:
    for one in (present, earlier):
        if one.outcomes < limits.failing_outcomes or one.violation_rate < limits.failing_rate:
            return ""
    return (
        f"Violated in {present.corrected + present.violated} of {present.outcomes} jobs, "
        f"and in {earlier.violation_rate:.0%} as of {limits.failing_days} days before."
    )


def _stale(rule: Rule, wording: Wording) -> str:
    if (rule.check or rule.examples.good or rule.examples.bad) and wording.confirmed not in (None, rule.text):
        return "Its text changed after its detectors and examples were confirmed."
    return ""


def _conflicts(
    rules: Sequence[Rule], tallies: Tallies, start: float, limits: Health
) -> dict[str, dict[str, int]]:
    """For each rule in conflict, the other rules and the number of jobs."""
    declared = opposites_of(rules)
    active = {rule.id for rule in rules}
    found: dict[str, dict[str, int]] = {}
    for rule in rules:
        for other, jobs in _clashes(tallies[rule.id], declared.get(rule.id, ()), start, limits).items():
            if other in active and jobs >= limits.conflict_jobs:
                jobs = max(jobs, found.get(rule.id, {}).get(other, 0))
                found.setdefault(rule.id, {})[other] = found.setdefault(other, {})[rule.id] = jobs
    return found


def _clashes(own: Tally, declared: Collection[str], start: float, limits: Health) -> dict[str, int]:
    broken: dict[str, frozenset[str]] = {}
    for fix in own.fixes:
        if fix.at > start:
            broken[fix.job] = broken[fix.job] | fix.broken if fix.job in broken else fix.broken
    counts: Counter[str] = Counter()
    for others in broken.values():
        counts.update(others)
    # Among many rules some break by chance while another is mended, so it must happen as a rule.
    found = {other: jobs for other, jobs in counts.items() if jobs >= limits.conflict_share * len(broken)}
    for other in declared:
        met = {job for at, job, opposite in own.clashes if opposite == other and at > start}
        found[other] = len(met | {job for job, others in broken.items() if other in others})
    return found


def opposites_of(rules: Sequence[Rule]) -> dict[str, set[str]]:
    """Declared opposites, whichever of the two declares it."""
    found: dict[str, set[str]] = {}
    for rule in rules:
        for other in rule.conflicts_with:
            found.setdefault(rule.id, set()).add(other)
            found.setdefault(other, set()).add(rule.id)
    return found
