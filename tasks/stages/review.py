"""Review: a model of another family judges each rule, never having seen the self-check. Critics comment."""

from rule_pool.ledger.job import Job
from tasks.stages.checker import JobChecker
from tasks.stages.result import StageResult


def review(job: Job, checker: JobChecker) -> StageResult:
    check = checker.review(job.revision, "review")
    return StageResult("review", job.revision, check, checker.comments(check))
