"""Review: a model of another family judges each rule, never having seen the self-check."""

from tasks.knowledge import close_filled_requests
from tasks.mending import open_comments
from tasks.stages.exit import leave
from tasks.workbench import Workbench


def review(bench: Workbench) -> None:
    revision = bench.job.revision
    close_filled_requests(bench)
    bench.review(revision, "review")
    leave(bench, "review", revision, open_comments(bench.rows(revision, "review")))
