"""Iterate: the new revision is reviewed in full, so a violation that was corrected cannot slip back."""

from tasks.stages.exit import leave
from tasks.workbench import Workbench


def iterate(bench: Workbench) -> None:
    bench.review(bench.job.revision, "iterate")
    leave(bench, "iterate", bench.job.revision)
