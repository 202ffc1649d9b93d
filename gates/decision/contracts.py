"""Combining what each observer found into one row a rule."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gates.decision.pool import PoolEntry, opposites
from rule_pool.ledger.rulings import Ruled, Rulings
from rule_pool.records import Evidence, Observation, Observer, Row, Status
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule

if TYPE_CHECKING:
    from rule_pool.ledger.events.jobs import Observed
    from rule_pool.ledger.job import Job

Views = Mapping[Observer, Observation]
"""The latest observation of one rule in one text, by observer."""
_Word = tuple[Observer | None, Observation]
"""What settles a row, and whose word that is."""

# Whose word a row carries, when several agree.
_AUTHORITY: tuple[Observer, ...] = ("detector", "person", "critic", "auditor", "reviewer", "writer")


@dataclass(frozen=True)
class JobMemory:
    """What a job remembers when it looks at one revision. A lone check remembers nothing."""

    revision: str = ""
    rulings: Rulings = field(default_factory=Rulings)
    violated: frozenset[str] = frozenset()
    """Rules that another revision violated."""
    corrected: frozenset[str] = frozenset()


def memory_of(job: "Job", revision: str, named: Callable[[str], str]) -> JobMemory:
    rulings = Rulings.of(job, named)
    violated = frozenset(
        seen.rule_id
        for event in job.observed
        if event.revision != revision
        for seen in event.observations
        for evidence in seen.findings
        if not rulings.dismisses(event.revision, event.observer, seen, evidence)
    )
    rows = (
        row for event in job.contracts if event.contract.revision != revision for row in event.contract.rules
    )
    return JobMemory(
        revision, rulings, violated, frozenset(r.rule_id for r in rows if r.status == "corrected")
    )


def views_of(
    observed: Iterable["Observed"], revision: str
) -> dict[tuple[str, str], dict[Observer, Observation]]:
    """The views of one revision, by rule id and version."""
    views: dict[tuple[str, str], dict[Observer, Observation]] = {}
    for event in observed:
        for seen in event.observations if event.revision == revision else ():
            views.setdefault((seen.rule_id, seen.version), {})[event.observer] = seen
    return views


def compile_rows(
    rules: Mapping[str, PoolEntry], views: Mapping[tuple[str, str], Views], memory: JobMemory
) -> tuple[Row, ...]:
    rows = {id: _row(entry, views.get((id, entry.rule.version), {}), memory) for id, entry in rules.items()}
    for stronger, weaker in opposites(rules):
        pair = rows[stronger.rule.id], rows[weaker.rule.id]
        rows.update({row.rule_id: row for row in _settle(*pair, tied=stronger.rank == weaker.rank)})
    return tuple(rows.values())


def _row(entry: PoolEntry, views: Views, memory: JobMemory) -> Row:
    rule, review = entry.rule, views.get("reviewer")
    observer, seen = _verdict(entry, views, memory)
    return Row(
        **vars(seen)
        | {"judge_record": review and review.judge_record, "doubted": bool(review and review.doubted)},
        name=rule.name,
        risk=rule.risk,
        overridable=rule.overridable,
        observer=observer,
        masked=entry.masked,
        disputed=_disputed(views),
        returned=seen.status == "violated" and rule.id in memory.corrected,
        precedence=entry.precedence,
        warnings=entry.warnings,
    )


def _verdict(entry: PoolEntry, views: Views, memory: JobMemory) -> _Word:
    """Any standing violation wins, then anything unchecked; only what is left is clean."""
    rule = entry.rule
    if not entry.binds:
        why = f"masked: the {rule.domain} domain is silenced" if entry.masked else entry.out_of_scope
        return None, observation(rule, "not_applicable", why)
    standing_violation, ruled = _violations(rule, views, memory)
    if standing_violation:
        return standing_violation

    judge: Observer = "critic" if "critic" in views else "auditor" if "auditor" in views else "reviewer"
    needed: list[Observer] = [judge] if rule.judged else []
    if rule.check or "detector" in views or not needed:
        needed.append("detector")
    for observer in needed:
        if (seen := views.get(observer)) and (seen.status == "unknown" or seen.unchecked):
            if vouched := memory.rulings.vouching(memory.revision, seen):
                return ruled or _by_person(rule, vouched)
            if seen.unchecked:
                rest = observation(rule, "unknown", seen.unchecked)
                return observer, rest.model_copy(update={"unread_match": seen.unread_match})
            return _as_seen(observer, seen)
    if ruled:
        return ruled
    if any(observer not in views for observer in needed):
        own = views.get("writer")
        if own and own.status != "unknown":
            return _as_seen("writer", own, note=f"self-check, not yet reviewed. {own.note}".strip())
        why = "not checked: it needs the reviewer"
        if rule.has_outgrown_its_detectors:
            why = "not checked: its text has changed, so import its rulebook again"
        return None, observation(rule, "unknown", why)

    observer = next((o for o in needed if views[o].status != "not_applicable"), needed[0])
    seen = views[observer]
    return _as_seen(observer, seen, status="corrected" if rule.id in memory.violated else seen.status)


def _violations(rule: Rule, views: Views, memory: JobMemory) -> tuple[_Word | None, _Word | None]:
    """The violation that still stands, and otherwise the waiver or dismissal that answers it."""
    waived = dismissed = None
    accusers: list[Observer] = []
    standing: list[Evidence] = []
    for observer in filter(views.__contains__, _AUTHORITY):
        if (seen := views[observer]).status == "waived":
            waived = waived or _as_seen(observer, seen)
        for evidence in seen.findings:
            finding = memory.revision, observer, seen, evidence
            if not (ruled := memory.rulings.on_finding(*finding)):
                accusers.append(observer)
                standing += [memory.rulings.standing(*finding) or evidence] if seen.evidence else []
            elif ruled.kind == "dismissed":
                dismissed = _by_person(rule, ruled)
            else:
                waived = _by_person(rule, ruled, [*(waived[1].evidence if waived else ()), *seen.evidence])
    if accusers:
        return _as_seen(accusers[0], views[accusers[0]], evidence=tuple(dict.fromkeys(standing))), None
    return None, waived or dismissed


def _as_seen(observer: Observer, seen: Observation, **changes: object) -> _Word:
    return observer, seen.noting(seen.unchecked, **changes)


def _by_person(rule: Rule, ruled: Ruled, evidence: Iterable[Evidence] = ()) -> _Word:
    act = {"waived": "waived", "dismissed": "finding dismissed", "vouched": "checked"}[ruled.kind]
    status: Status = "waived" if ruled.kind == "waived" else "applied"
    note = f"{act} by {ruled.by}: {ruled.reason}"
    if ruled.made_in:
        note = f"{act} by {ruled.by} in version {ruled.made_in}: {ruled.reason}"
    return "person", observation(rule, status, note, list(dict.fromkeys(evidence)))


def _disputed(views: Views) -> bool:
    statuses = [views[o].status for o in ("writer", "reviewer") if o in views]
    return len(statuses) == 2 and "unknown" not in statuses and statuses.count("violated") == 1


def _settle(stronger: Row, weaker: Row, *, tied: bool) -> list[Row]:
    """Two declared opposites that both apply cannot both be kept, so a violation of one is a conflict."""
    statuses = stronger.status, weaker.status
    if "violated" not in statuses or "not_applicable" in statuses:
        return []
    if tied:
        return [
            _in_conflict(row, other, f"tied with its opposite {other.rule_id}: a person decides", tied=True)
            for row, other in ((stronger, weaker), (weaker, stronger))
        ]
    if weaker.risk == "L3" and weaker.status in ("violated", "unknown"):
        return [_in_conflict(weaker, stronger, f"{stronger.rule_id} outranks it, but an L3 rule still holds")]
    if stronger.status == "unknown":  # it may not bear on this text at all, so it excuses nothing yet
        note = f"violated, unless {stronger.rule_id} overrules it, which has not been checked"
        return [_in_conflict(weaker, stronger, note, status="unknown", returned=False)]
    overruled = {"status": "not_applicable", "note": f"overruled by {stronger.rule_id}", "returned": False}
    return [weaker.model_copy(update={"conflict": stronger.rule_id, **overruled})]


def _in_conflict(row: Row, other: Row, note: str, **changes: object) -> Row:
    """The observer's own note stays: it is that side's argument."""
    both = "; ".join(filter(None, (row.note.rstrip(".。"), note)))
    return row.model_copy(update={"conflict": other.rule_id, "note": both, **changes})
