"""Iterate: the new revision is reviewed in full, so a violation that was corrected cannot slip back."""

from rule_pool.facts import Fact, LoopEnd
from rule_pool.ledger.job import Job
from rule_pool.settings import Settings
from tasks.models.meter import budget_spent
from tasks.revise.mending import open_comments
from tasks.stages.checker import JobChecker
from tasks.stages.result import StageResult


def iterate(job: Job, checker: JobChecker, settings: Settings) -> StageResult:
    check = checker.review(job.revision, "iterate")
    if checker.comments(check):
        why = _why_no_more_rounds(job, settings)
    elif open_comments(check.rows()):
        why = LoopEnd.NOT_THE_WRITERS()
    else:
        why = LoopEnd.MENDED()
    return StageResult("iterate", job.revision, check, ending=why)


def _why_no_more_rounds(job: Job, settings: Settings) -> Fact | None:
    rounds = settings.pipeline.rounds
    if job.round - job.first_round + 1 >= rounds:
        return LoopEnd.ROUNDS(rounds=rounds) if rounds > 1 else LoopEnd.ONE_ROUND()
    if any(gate.revision == job.revision and gate.round < job.round for gate in job.gates):
        return LoopEnd.UNCHANGED()
    if not settings.agent_name("writer", job.order.task_type):
        return LoopEnd.NO_WRITER()
    spent = budget_spent(settings.budget, job)
    return LoopEnd.BUDGET(spent=spent) if spent else None
