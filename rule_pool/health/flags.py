"""The five flags, each with the counts behind it, and what to do next about a rule."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from rule_pool.health.by_agent import AgentRecord, by_agent
from rule_pool.health.conflicts import conflicts
from rule_pool.health.divergence import Attribution, attribute, is_vague
from rule_pool.health.history import History, RuleWording
from rule_pool.health.outcomes import Dispute, Tallies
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
    left_broken: bool
    """It is an L2 or L3 rule, and too many breaches of it got through."""
    agents: Sequence[AgentRecord] = ()
    stopped: int = 0
    """Of an L2 or L3 rule's violations, those whose job has not been published. There it did its work."""
    waived: int = 0

    @property
    def breakers(self) -> list[AgentRecord]:
        return [one for one in self.agents if one.broken]

    @property
    def concerns(self) -> dict[str, str]:
        """Why it needs attention, if it does: its flags, and being left broken."""
        found = {str(flag): why for flag, why in self.flags.items()}
        if self.left_broken:
            found["left broken"] = f"This {self.rule.risk} rule was left broken in {self._how_often}."
        return found

    @property
    def _how_often(self) -> str:
        often, outcomes = self.score.violated - self.stopped, self.score.outcomes
        return (
            f"{often} of {outcomes} jobs and conversations" if self.agents else f"{often} of {outcomes} jobs"
        )

    @property
    def divergence(self) -> float:
        return len(self.disputes) / max(self.pairs, 1)

    @property
    def never_violated(self) -> bool:
        return bool(self.score.outcomes and not self.score.violation_rate)

    @property
    def next_step(self) -> str:
        broken = "Read its breaches: mend the real ones, and narrow it if they are fine."
        if self.waived:
            broken = "Read its breaches: stop waiving real ones, and narrow it if they are fine."
        steps = {
            "stale": f"Check its detectors and examples, then run `ruleproof rules confirm {self.rule.id}`.",
            "conflicting": f"Merge it with {', '.join(self.opponents)}, or give each its own scope.",
            "vague": _REMEDIES[self.attribution.cause] if self.attribution else "",
            "failing": "Show the writer examples."
            if self.rule.risk == "L3"
            else "Show the writer examples, or raise its risk.",
            "left broken": broken,
            "zombie": "Retire it, or mend its scope.",
        }
        if concerns := self.concerns:
            return " ".join(step for concern, step in steps.items() if concern in concerns)
        if not self.score.outcomes:
            return "Wait for outcomes."
        if any(one.left for one in self.agents) and self.rule.risk == "L1":
            return "Agents leave it broken. Raise it to L2, and they are sent back to mend it."
        if any(one.left for one in self.agents):
            return "Agents leave it broken. Read what they wrote: mend that, or narrow the rule."
        if self.breakers and not self.score.violated:
            return "Keep it; agents break it, and mend it when told."
        if self.score.violated > self.stopped:
            return f"Watch it; it was left broken in {self._how_often}."
        if self.stopped:
            return "Keep it; none of its breaches was published."
        return "Keep it; it was never violated." if self.never_violated else "Keep it."


def diagnose(
    rules: Sequence[Rule], history: History, tallies: Tallies, weak_agents: Collection[str], limits: Health
) -> list[RuleHealth]:
    now = history.until
    start, quiet_from = now - limits.window_days * DAY, now - limits.zombie_days * DAY
    jobs = sum(job.at > quiet_from and not job.adopted for job in history.jobs.values())
    jobs += sum(max(task.lines)[0] > quiet_from for task in history.tasks.values())
    clashes = conflicts(rules, tallies, start, limits)
    agents, found = by_agent(history.conversations.values(), start), []
    for rule in rules:
        own, wording = tallies[rule.id], history.wordings[rule.id]
        present = score(own, now, limits)
        # Disputes over an earlier wording say nothing about this one.
        since = max(start, wording.since)
        pairs = [pair for pair in own.pairs if pair.at >= since]
        disputes = sorted(one for one in own.disputes if one.pair.at >= since)
        vague = is_vague(len(pairs), len(disputes), limits)
        cause = attribute(pairs, disputes, weak_agents, limits) if vague else None
        opponents, records = clashes.get(rule.id, {}), agents.get(rule.id, [])
        earlier = score(own, now - limits.failing_days * DAY, limits)
        reasons: dict[Flag, str] = {
            "zombie": _zombie(present, own.first_seen <= quiet_from, jobs, limits),
            "failing": _failing(present, earlier, _doubtful(disputes, cause), limits, _counted(records)),
            "stale": _stale(rule, wording),
            "conflicting": " ".join(f"It clashed with {r} in {n} jobs." for r, n in opponents.items()),
            "vague": f"The two models disagree on {len(disputes)} of {len(pairs)} revisions; {cause.why}."
            if cause
            else "",
        }
        flags = {flag: reason for flag, reason in reasons.items() if reason}
        serious = rule.risk != "L1"
        stopped, waived = (
            sum(at > start for at in times) * serious for times in (own.stopped, own.published)
        )
        left_broken = (
            serious
            and present.outcomes >= limits.failing_outcomes
            and present.violated - stopped > limits.left_broken_rate * present.outcomes
        )
        found.append(
            RuleHealth(
                rule,
                present,
                len(pairs),
                disputes,
                flags,
                cause,
                opponents,
                left_broken,
                records,
                stopped,
                waived,
            )
        )
    return found


def _counted(agents: Sequence[AgentRecord]) -> str:
    return "jobs and conversations" if agents else "jobs"


def _zombie(present: Score, old_enough: bool, jobs: int, limits: Health) -> str:
    idle = present.idle_days is None or present.idle_days >= limits.zombie_days
    if old_enough and idle and jobs >= limits.zombie_jobs:
        return f"No outcome in the last {limits.zombie_days} days, while {jobs} jobs ran."
    return ""


def _doubtful(disputes: Sequence[Dispute], cause: Attribution | None) -> int:
    """Jobs with a finding made only by a reviewer that failed calibration and causes the rule's disputes."""
    if not cause or cause.cause != "capability":
        return 0
    lone = (one.pair for one in disputes if one.accuser == "reviewer" and not one.dismissed)
    return len({pair.job for pair in lone if pair.reviewer == cause.agent})


def _failing(present: Score, earlier: Score, doubtful: int, limits: Health, counted: str) -> str:
    broken = present.corrected + present.violated
    if (broken - doubtful) / max(present.outcomes - doubtful, 1) < limits.failing_rate:
        return ""
    for one in (present, earlier):
        if one.outcomes < limits.failing_outcomes or one.violation_rate < limits.failing_rate:
            return ""
    return (
        f"Violated in {broken} of {present.outcomes} {counted}, "
        f"and in {earlier.violation_rate:.0%} as of {limits.failing_days} days before."
    )


def _stale(rule: Rule, wording: RuleWording) -> str:
    if (rule.check or rule.examples.good or rule.examples.bad) and wording.confirmed not in (None, rule.text):
        return "Its text changed after its detectors and examples were confirmed."
    return ""
