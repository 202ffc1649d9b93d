"""Iterate: the new revision is reviewed in full, so a violation that was corrected cannot slip back."""

from rule_pool.ledger.job import Job
from rule_pool.settings import Settings
from tasks.asking.meter import budget_spent
from tasks.revise.mending import open_comments
from tasks.stages.checker import JobChecker
from tasks.stages.result import StageResult


def iterate(job: Job, checker: JobChecker, settings: Settings) -> StageResult:
    check = checker.review(job.revision, "iterate")
    if checker.comments(check):
        why = _why_no_more_rounds(job, settings)
    elif open_comments(check.rows()):
        why = "nothing is left that the writer may mend"
    else:
        why = "nothing is left to mend"
    return StageResult("iterate", job.revision, check, loop_ended=why)


def _why_no_more_rounds(job: Job, settings: Settings) -> str:
    rounds = settings.pipeline.rounds
    if job.round - job.first_round + 1 >= rounds:
        return f"its {rounds} rounds are used" if rounds > 1 else "its one round is used"
    if any(gate.revision == job.revision and gate.round < job.round for gate in job.gates):
        return "the text has stopped changing"
    if not settings.agent_name("writer", job.order.task_type):
        return "no writer is set"
    return budget_spent(settings.budget, job)
