"""Each job's one outcome for each rule, its pairs of self-check and review, and what its fixes broke."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import inf
from operator import itemgetter
from typing import NamedTuple

from rule_pool.health.history import BROKEN, History, ImportedLine, ImportedTask, JobVerdicts, Verdicts


class Pair(NamedTuple):
    """A self-check and a review of one revision."""

    at: float
    job: str
    task_type: str
    revision: str
    writer: str
    reviewer: str


class Dispute(NamedTuple):
    pair: Pair
    accuser: str
    """Who found the violation: the writer or the reviewer."""
    quote: str = ""
    dismissed: bool = False


class Fix(NamedTuple):
    """A rule was mended in one job."""

    at: float
    job: str
    broken: frozenset[str]
    """Rules that had been kept until then, and no longer were."""


@dataclass(slots=True)
class Tally:
    """One rule's record. An outcome is kept as the time of its job's last word on the rule, in order."""

    applied: list[float] = field(default_factory=list)
    corrected: list[float] = field(default_factory=list)
    violated: list[float] = field(default_factory=list)
    stopped: list[float] = field(default_factory=list)
    """Those of the violations whose text has not gone out."""
    published: list[float] = field(default_factory=list)
    """Those that a person approved."""
    pairs: list[Pair] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    fixes: list[Fix] = field(default_factory=list)
    clashes: list[tuple[float, str, str]] = field(default_factory=list)
    """When, in which job, and with which declared opposite."""
    first_seen: float = inf


Tallies = defaultdict[str, Tally]


def tally(history: History, opposites: dict[str, set[str]] | None = None) -> Tallies:
    """`opposites` serves imported tasks, which passed no gate that would have recorded a conflict."""
    tallies: Tallies = defaultdict(Tally)
    for job in history.jobs.values():
        _job_outcomes(job, tallies)
        _job_pairs(job, tallies)
        for one, other in job.clashes:
            tallies[one].clashes.append((job.at, job.id, other))
            tallies[other].clashes.append((job.at, job.id, one))
    for task in history.tasks.values():
        task.lines.sort(key=itemgetter(0))
        _task_outcomes(task, tallies, opposites or {})
        _task_pairs(task, tallies)
    for conversation in history.conversations.values():
        for rule_id, status in conversation.statuses.items():
            own = tallies[rule_id]
            times = (
                own.violated if status in BROKEN else own.corrected if status == "corrected" else own.applied
            )
            times.append(conversation.at)
    for rule_id, wording in history.wordings.items():
        tallies[rule_id].first_seen = min(tallies[rule_id].first_seen, wording.recorded or inf)
    for own in tallies.values():
        for times in (own.applied, own.corrected, own.violated):
            times.sort()
            own.first_seen = min([own.first_seen, *times[:1]])
    return tallies


def _job_outcomes(job: JobVerdicts, tallies: Tallies) -> None:
    last: dict[str, float] = {}
    ever: set[str] = set()
    # A detector's silence cannot mend what a judge found, nor the other way round.
    standing: dict[bool, set[str]] = {True: set(), False: set()}
    for revision, looks in job.revisions.items():
        was_broken, was_seen = standing[True] | standing[False], set(last)
        lost = job.overruled.get(revision, set())
        found: dict[bool, set[str]] = {True: set(), False: set()}
        for observer, look in looks.items():
            if observer == "writer":
                continue
            by_code = observer == "detector"
            broken = {r for r in look.quotes if (revision, observer, r) not in job.dismissed} - lost
            clean = {r for r, status in look.statuses.items() if status == "applied"} - lost
            # Cutting the offending passage may leave the rule nothing to apply to. That mends it too.
            clean |= {r for r in standing[by_code] if look.statuses.get(r) == "not_applicable"}
            found[by_code] |= broken
            standing[by_code] -= clean
            if observer == "person":
                standing[True] -= clean
            last.update(dict.fromkeys(clean | broken, look.at))
        for by_code, broken in found.items():
            standing[by_code] |= broken
            ever |= broken
        is_broken = standing[True] | standing[False]
        if fixed := was_broken - is_broken:
            fix = Fix(job.at, job.id, frozenset((is_broken - was_broken) & was_seen))
            for rule_id in fixed:
                tallies[rule_id].fixes.append(fix)
    left = standing[True] | standing[False]
    for rule_id, at in last.items():
        own = tallies[rule_id]
        times = own.violated if rule_id in left else own.corrected if rule_id in ever else own.applied
        times.append(at)
        if rule_id in left and not job.adopted:
            (own.published if job.published else own.stopped).append(at)


def _job_pairs(job: JobVerdicts, tallies: Tallies) -> None:
    for revision, looks in job.revisions.items():
        if "writer" not in looks or "reviewer" not in looks:
            continue
        writer, reviewer = looks["writer"], looks["reviewer"]
        at = min(writer.at, reviewer.at)
        pair = Pair(at, job.id, job.task_type, revision, writer.agent, reviewer.agent)
        both = _decided(writer) & _decided(reviewer)
        for rule_id in both:
            tallies[rule_id].pairs.append(pair)
        for rule_id in (writer.quotes.keys() ^ reviewer.quotes.keys()) & both:
            accuser = "writer" if rule_id in writer.quotes else "reviewer"
            quote = "" if job.is_restricted else looks[accuser].quotes[rule_id][0]
            dismissed = (revision, accuser, rule_id) in job.dismissed
            tallies[rule_id].disputes.append(Dispute(pair, accuser, quote, dismissed))


def _decided(look: Verdicts) -> set[str]:
    return {rule_id for rule_id, status in look.statuses.items() if status != "unknown"}


def _task_outcomes(task: ImportedTask, tallies: Tallies, opposites: dict[str, set[str]]) -> None:
    last: dict[str, tuple[float, str]] = {}
    ever: set[str] = set()
    broken_late: set[str] = set()
    for at, rule_id, observer, status, _ in task.lines:
        if observer == "writer" or status in ("unknown", "not_applicable"):
            if at < (own := tallies[rule_id]).first_seen:
                own.first_seen = at
            continue
        if status != "applied":
            if status in BROKEN and rule_id in last and rule_id not in ever:
                broken_late.add(rule_id)
            ever.add(rule_id)
        last[rule_id] = at, status
    for rule_id, (at, status) in last.items():
        own = tallies[rule_id]
        if rule_id not in ever:
            own.applied.append(at)
        elif status in BROKEN:
            own.violated.append(at)
        else:
            own.corrected.append(at)
            own.fixes.append(Fix(at, task.id, frozenset(broken_late - {rule_id})))
        for other in opposites.get(rule_id, ()):
            if other in last and (rule_id in ever or other in ever):
                own.clashes.append((at, task.id, other))


def _task_pairs(task: ImportedTask, tallies: Tallies) -> None:
    """A rule's first review pairs with the self-check just before it."""
    checks: dict[str, ImportedLine] = {}
    reviews: dict[str, ImportedLine] = {}
    for line in task.lines:
        _, rule_id, observer, status, _ = line
        if status == "unknown":
            continue
        if observer == "reviewer":
            reviews.setdefault(rule_id, line)
        elif observer == "writer" and (rule_id not in reviews or rule_id not in checks):
            checks[rule_id] = line
    for rule_id in checks.keys() & reviews.keys():
        at, _, _, claimed, writer = checks[rule_id]
        _, _, _, found, reviewer = reviews[rule_id]
        pair = Pair(at, task.id, task.task_type, "", writer, reviewer)
        tallies[rule_id].pairs.append(pair)
        if (claimed in BROKEN) != (found in BROKEN):
            tallies[rule_id].disputes.append(Dispute(pair, "writer" if claimed in BROKEN else "reviewer"))
