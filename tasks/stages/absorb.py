"""Absorb: the writer answers every comment, and edits only what it must."""

from rule_pool.ledger.job import Job
from tasks.revise.mending import request_for_changes
from tasks.stages.checker import JobChecker
from tasks.stages.result import StageResult
from tasks.stages.writer import JobWriter


def absorb(job: Job, checker: JobChecker, writer: JobWriter) -> StageResult:
    if job.instruction and job.instruction.revision and (held := checker.held(job.revision, "absorb")):
        return StageResult("absorb", job.revision, held, request_for_changes(job))
    before = checker.detect(job.revision, job.stage)  # a person may have supplied the text since that gate
    revision, comments = writer.mend(before.document, [*request_for_changes(job), *checker.comments(before)])
    after = checker.detect(revision, "absorb")
    if revision != job.revision:
        checker.self_check(revision, "absorb", "iterate")
    return StageResult("absorb", revision, after, comments)
