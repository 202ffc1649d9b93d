"""Absorb: the writer answers every comment, and edits only what it must."""

from tasks.mending import mend, open_comments, request_for_changes
from tasks.stages.exit import leave
from tasks.workbench import Workbench


def absorb(bench: Workbench) -> None:
    job = bench.job
    bench.detect(job.revision, job.stage)  # a person may have supplied the text since that gate
    asked = [*request_for_changes(job), *open_comments(bench.rows(job.revision, job.stage))]
    revision, comments = mend(bench, job.revision, asked)
    bench.detect(revision, "absorb")
    if revision != job.revision:
        bench.self_check(revision, "absorb", "iterate")
    leave(bench, "absorb", revision, comments)
