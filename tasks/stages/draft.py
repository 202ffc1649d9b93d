"""Draft: research, write under the rules, repair once, self-check. A supplied draft is taken as it is."""

from rule_pool.ledger.job import Job
from rule_pool.records import Comment
from tasks.revise.mending import request_for_changes
from tasks.stages.checker import JobChecker
from tasks.stages.result import StageResult
from tasks.stages.writer import JobWriter


def draft(job: Job, checker: JobChecker, writer: JobWriter) -> StageResult:
    revision = writer.add_footnotes() if job.revision else writer.draft()
    check = checker.detect(revision, "draft")
    comments: list[Comment] = []
    if not job.revision or (job.instruction and not job.instruction.revision):
        revision, comments = writer.mend(
            check.document, [*request_for_changes(job), *checker.comments(check)]
        )
        check = checker.detect(revision, "draft")
    checker.self_check(revision, "draft", "review")
    return StageResult("draft", revision, check, comments)
