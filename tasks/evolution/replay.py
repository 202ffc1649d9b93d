"""Trying a changed rule on past revisions and golden cases, to show which verdicts would change."""

from dataclasses import dataclass, field
from functools import partial
from itertools import islice, zip_longest
from typing import Any

from rule_pool.documents import parse
from rule_pool.health.golden import golden_cases
from rule_pool.health.history import History
from rule_pool.health.precedents import precedents
from rule_pool.job_secrets import ever_caught
from rule_pool.ledger.events.evolution import Flip, Replay
from rule_pool.ledger.job import load_job
from rule_pool.records import Format, Role
from rule_pool.rules.rule import Rule
from rule_pool.rules.sensitive import Secrets
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace
from tasks.check.text_check import try_rule
from tasks.evolution.models import model_of
from tasks.models.parallel import parallel_map
from tasks.review.judging import unweighed_verdicts

KEPT, VIOLATED, UNCHECKED = "kept", "violated", "not checked"


@dataclass(frozen=True)
class Trial:
    source: str
    text: str
    task_type: str = ""
    format: Format = "markdown"
    recorded: str = ""
    """The verdict that a past revision got; `expected` is a golden case's label."""
    expected: str = ""
    quote: str = ""
    disputed: bool = False
    secrets: Secrets = field(default_factory=Secrets, compare=False)

    @property
    def known(self) -> str:
        return self.expected or self.recorded


def replay(workspace: Workspace, history: History, before: Rule | None, after: Rule) -> Replay:
    if after.judged and not model_of(workspace, "reviewer", after):
        return Replay(note="It was not replayed, because no reviewer is set.")
    limits = workspace.settings
    past = past_trials(workspace, history, before, after, limits.health.replay_cases)
    golden = golden_trials(workspace, after)[: limits.health.replay_cases]

    def run(trial: Trial) -> Flip:
        old = trial.recorded or verdict(workspace, before, trial)[0]
        return flip(trial, old, *verdict(workspace, after, trial))

    results = parallel_map(run, [*past, *golden], limits.pipeline.concurrency)
    notes = []
    if golden and after.status == "active":
        old, new = (sum(getattr(r, side) == r.expected for r in results) for side in ("before", "after"))
        notes.append(f"Golden cases judged right: {old} of {len(golden)} before, {new} after.")
    disputed = [(trial, result) for trial, result in zip(past, results, strict=False) if trial.disputed]
    if disputed and after.judged and after.status == "active":
        checks = [(verdict(workspace, after, trial, "writer")[0], result.after) for trial, result in disputed]
        settled = sum(own == review != "unknown" for own, review in checks)
        notes.append(f"Writer and reviewer now agree on {settled} of {len(disputed)} disputed revisions.")
    flips = tuple(result for result in results if result.before != result.after)
    return Replay(revisions=len(past), golden=len(golden), flips=flips, note=" ".join(notes))


def past_trials(
    workspace: Workspace, history: History, before: Rule | None, after: Rule, limit: int
) -> list[Trial]:
    """Disputed revisions get half of the places, and the latest get the rest."""

    def of_job(source: str, job_id: str, revision: str, **known: Any) -> Trial:
        job = load_job(workspace.ledger, job_id)
        secrets = ever_caught(workspace, job_id).sought_in(text := job.texts[revision])
        text = text if after.sensitive else secrets(text)
        return Trial(source, text, job.order.task_type, job.formats[revision], **known, secrets=secrets)

    if not before:
        jobs = (job for job in reversed(history.jobs.values()) if job.revisions and not job.is_restricted)
        fitting = (job for job in jobs if not after.task_types or job.task_type in after.task_types)
        return [of_job(f"job {job.id}", job.id, next(iter(job.revisions))) for job in islice(fitting, limit)]
    known = [one for one in precedents(history, before.id) if one.at >= history.wordings[before.id].since]
    chosen = dict.fromkeys([*islice((one for one in known if one.disputed), (limit + 1) // 2), *known])
    return [
        of_job(
            f"job {one.job}, revision {one.revision[:8]}",
            one.job,
            one.revision,
            recorded=VIOLATED if one.violated else KEPT,
            quote=one.quote,
            disputed=one.disputed,
        )
        for one in islice(chosen, limit)
    ]


def golden_trials(workspace: Workspace, rule: Rule) -> list[Trial]:
    """The labels take turns, so that the first few hold both."""
    own = [case for case in golden_cases(workspace) if case.rule.id == rule.id]
    turns = zip_longest(*([case for case in own if case.violated == label] for label in (False, True)))
    cases = (case for turn in turns for case in turn if case)
    return [Trial(case.source, case.text, expected=VIOLATED if case.violated else KEPT) for case in cases]


def verdict(
    workspace: Workspace, rule: Rule | None, trial: Trial, role: Role = "reviewer"
) -> tuple[str, str]:
    """A rule's verdict on a text, and the words at fault."""
    if not rule or rule.status != "active":
        return UNCHECKED, ""
    document = parse(trial.text, trial.format)
    model = model_of(workspace, role, rule, trial.task_type) if rule.judged else None
    judge = partial(unweighed_verdicts, model.without_case(trial.text), document) if model else None
    row = try_rule(rule, document, judge)
    if row.status in ("violated", "waived"):
        return VIOLATED, next((evidence.quote for evidence in row.evidence), "")
    return "unknown" if row.status == "unknown" and document.has_prose else KEPT, ""


def flip(trial: Trial, before: str, after: str, quote: str) -> Flip:
    passage = clipped(trial.secrets(trial.text if trial.expected else quote or trial.quote or trial.text))
    return Flip(source=trial.source, passage=passage, before=before, after=after, expected=trial.expected)
