"""Publish: the full check of the final revision, before the gate that always holds."""

from tasks.stages.checker import JobChecker
from tasks.stages.result import StageResult
from tasks.stages.writer import JobWriter


def publish(checker: JobChecker, writer: JobWriter) -> StageResult:
    revision = writer.add_footnotes()
    check = checker.review(revision, "publish")
    checker.record_sources(check.document)
    return StageResult("publish", revision, check)
