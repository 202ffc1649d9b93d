"""Who found what in each revision, and how each rule's wording has moved: all that health counts.

A million observations must take seconds, so payloads are read as plain JSON and times are epoch seconds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from pydantic_core import from_json

from rule_pool.ledger.chain import Link
from rule_pool.ledger.events import FORMAT
from rule_pool.ledger.events.conversations import Conversed
from rule_pool.ledger.events.evolution import ActivationsImported, RuleConfirmed
from rule_pool.ledger.events.jobs import Answered, Gated, Observed, Published, Submitted
from rule_pool.ledger.events.rechecks import Rechecked
from rule_pool.ledger.events.rules import RuleRecorded
from rule_pool.ledger.job import load_job
from rule_pool.ledger.rulings import Rulings
from rule_pool.ledger.store import Ledger
from rule_pool.library.source import beyond
from rule_pool.system.errors import InputError
from rule_pool.system.validation import fold_name

KINDS = (
    Submitted,
    Observed,
    Gated,
    Answered,
    Published,
    Rechecked,
    ActivationsImported,
    RuleRecorded,
    RuleConfirmed,
    Conversed,
)

BROKEN = ("violated", "waived")
"""A waiver excuses a violation; it does not undo it."""


class Verdicts(NamedTuple):
    """One observer's check of one revision."""

    at: float
    agent: str
    statuses: dict[str, str]
    quotes: dict[str, tuple[str, ...]]
    """For the rules that it found broken."""


ImportedLine = tuple[float, str, str, str, str]
"""One observation of an imported task: time, rule, observer, status and agent."""


@dataclass(slots=True)
class JobVerdicts:
    """The verdicts that one job left behind."""

    id: str
    at: float
    task_type: str = ""
    is_restricted: bool = False
    """Its verdicts count, but its words stay with its audience."""
    adopted: str = ""
    """For a page that was found live, its revision."""
    published: bool = False
    revisions: dict[str, dict[str, Verdicts]] = field(default_factory=dict)
    """By observer. The revision that the job dealt with last comes last."""
    has_dismissals: bool = False
    dismissed: set[tuple[str, str, str]] = field(default_factory=set)
    """The revision, observer and rule of each verdict whose findings are all dismissed."""
    overruled: dict[str, set[str]] = field(default_factory=dict)
    """By revision, the rules that lost a conflict."""
    clashes: set[tuple[str, str]] = field(default_factory=set)
    """Declared opposites that met at a gate."""

    def visit(self, revision: str) -> dict[str, Verdicts]:
        self.revisions[revision] = looks = self.revisions.pop(revision, {})
        return looks


@dataclass(slots=True)
class ImportedTask:
    """An imported task. Its log names no revisions and quotes nothing."""

    id: str
    task_type: str
    lines: list[ImportedLine]


@dataclass
class RuleWording:
    """How a rule's text has moved."""

    recorded: float | None = None
    changed: float = 0
    """When its latest version began, unless that is its first."""
    since: float = 0
    """When what a judge reads of it last changed."""
    confirmed: str | None = None
    """The text that its detectors and examples are known to fit."""
    shown: tuple[object, ...] = ()


@dataclass
class History:
    until: float
    jobs: dict[str, JobVerdicts] = field(default_factory=dict)
    tasks: dict[str, ImportedTask] = field(default_factory=dict)
    conversations: dict[str, Verdicts] = field(default_factory=dict)
    """Each coding agent's latest contract. Its quotes are of what it mended too."""
    wordings: defaultdict[str, RuleWording] = field(default_factory=lambda: defaultdict(RuleWording))


def read_history(
    ledger: Ledger, links: Iterable[Link], until: datetime, rule_ids: Iterable[str] = ()
) -> History:
    """What had happened by a moment. An imported line counts from its own time, not from its import."""
    history, ids = History(until.timestamp()), {fold_name(rule_id): rule_id for rule_id in rule_ids}

    @cache
    def spelt(typed: str) -> str:
        """A log may have an id in another letter case."""
        return ids.get(fold_name(typed), typed)

    for link in links:
        if link.format > FORMAT:
            raise InputError(f"A newer Ruleproof wrote event {link.seq}.", hint="Upgrade Ruleproof.")
        at = datetime.fromisoformat(link.ts).timestamp()
        if link.type == ActivationsImported.type:
            _imported(history, from_json(link.payload)["activations"], spelt)
        elif at > history.until:
            continue
        elif link.type == Conversed.type:
            _of_conversation(history, from_json(link.payload), at)
        elif link.job and link.type != RuleRecorded.type:
            if link.job not in history.jobs:
                history.jobs[link.job] = JobVerdicts(link.job, at)
            _of_job(history.jobs[link.job], link.type, from_json(link.payload), at)
        else:
            _of_rule(history, link.type, from_json(link.payload), at)
    for job in history.jobs.values():
        if job.has_dismissals:
            job.dismissed = _dismissed(ledger, job.id, until)
    return history


def _dismissed(ledger: Ledger, job_id: str, until: datetime) -> set[tuple[str, str, str]]:
    """The job's own rulings are asked, so a dismissal reaches exactly as far as it does at the gate."""
    job = load_job(ledger, job_id, until)
    rulings = Rulings.of(job)
    latest = {
        (event.revision, event.observer, seen.rule_id): seen
        for event in job.observed
        for seen in event.observations
    }
    return {
        (revision, observer, rule_id)
        for (revision, observer, rule_id), seen in latest.items()
        if seen.findings and all(rulings.dismisses(revision, observer, seen, one) for one in seen.findings)
    }


def _of_job(job: JobVerdicts, kind: str, event: dict[str, Any], at: float) -> None:
    match kind:
        case Submitted.type:
            job.task_type, job.is_restricted = event["task_type"], bool(beyond(event.get("audience", "")))
            job.has_dismissals = any(kept["kind"] == "dismissed" for kept in event.get("rulings", ()))
            job.adopted = event["revision"] if event.get("adopted") else ""
        case Observed.type:
            look = _verdicts(event["observations"], at, event["agent"])
            _add(job, event["revision"], event["observer"], look)
        # No stage ever meets an adopted page, so a later rule would not either.
        case Rechecked.type if job.adopted:
            for row in event["rules"]:
                _add(job, job.adopted, row["observer"], _verdicts([row], at, ""))
        case Published.type:
            job.published = True
        case Gated.type:
            job.visit(event["revision"])
            job.overruled[event["revision"]] = set(event["overruled"])
            job.clashes.update(event["overruled"].items(), event["tied"].items())
        case Answered.type:
            for cover in event["covers"]:
                if cover["kind"] == "dismissed":
                    job.has_dismissals = True
                elif cover["kind"] == "vouched":
                    _add(job, cover["quote"], "person", Verdicts(at, "", {cover["rule_id"]: "applied"}, {}))


def _verdicts(found: list[dict[str, Any]], at: float, agent: str) -> Verdicts:
    quotes = {
        seen["rule_id"]: tuple(evidence["quote"] for evidence in seen["evidence"]) or ("",)
        for seen in found
        if seen["status"] in BROKEN
    }
    return Verdicts(at, agent, {seen["rule_id"]: seen["status"] for seen in found}, quotes)


def _add(job: JobVerdicts, revision: str, observer: str, look: Verdicts) -> None:
    """A second check by one observer replaces the first, so a retry moves no vote."""
    looks = job.visit(revision)
    if earlier := looks.get(observer):
        kept = {rule_id: q for rule_id, q in earlier.quotes.items() if rule_id not in look.statuses}
        look = look._replace(statuses=earlier.statuses | look.statuses, quotes=kept | look.quotes)
    looks[observer] = look


def _of_conversation(history: History, event: dict[str, Any], at: float) -> None:
    rows = [row for row in event["rules"] if row["status"] != "unknown"]
    quotes = {
        row["rule_id"]: tuple(dict.fromkeys(one["quote"] for one in row["evidence"] if one["quote"]))
        for row in rows
        if row["evidence"]
    }
    statuses = {row["rule_id"]: row["status"] for row in rows}
    history.conversations[event["conversation"]] = Verdicts(at, event["agent"], statuses, quotes)


def _of_rule(history: History, kind: str, event: dict[str, Any], at: float) -> None:
    wording = history.wordings[event["rule_id"]]
    if kind == RuleConfirmed.type:
        wording.confirmed = event["text"]
        return
    entry = event["entry"]
    examples = [entry.get("examples", {}).get(label) or [] for label in ("good", "bad")]
    shown = event["text"], entry.get("breach", ""), examples
    if wording.recorded is None:
        wording.recorded = at
    else:
        wording.changed = at
        wording.since = wording.since if shown == wording.shown else at
    wording.shown = shown
    if wording.confirmed is None and (entry.get("check") or any(examples)):
        wording.confirmed = event["text"]


def _imported(history: History, activations: list[list[str]], spelt: Callable[[str], str]) -> None:
    tasks = history.tasks
    for _, ts, task_id, task_type, _, agent, observer, rule_id, status in activations:
        if (at := datetime.fromisoformat(ts).timestamp()) <= history.until:
            if not (task := tasks.get(task_id)):
                task = tasks[task_id] = ImportedTask(task_id, task_type, [])
            task.lines.append((at, spelt(rule_id), observer, status, agent))
