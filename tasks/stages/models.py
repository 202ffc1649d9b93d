"""The models that work on a job."""

from collections.abc import Sequence
from typing import NamedTuple

from rule_pool.ledger.job import Job
from rule_pool.workspace import Workspace
from tasks.models.meter import JobMeter
from tasks.models.model import Model
from tasks.models.roles import critics_for, model_for


class Models(NamedTuple):
    writer: Model | None
    reviewer: Model | None
    auditor: Model | None
    critics: Sequence[Model]


def models_for(workspace: Workspace, job: Job) -> Models:
    """They share a meter, and so a budget."""
    task_type, meter = job.order.task_type, JobMeter(workspace.ledger, job, workspace.settings.budget)
    return Models(
        model_for(workspace, "writer", task_type, meter, job.order.audience),
        model_for(workspace, "reviewer", task_type, meter, job.order.audience),
        model_for(workspace, "auditor", task_type, meter, job.order.audience),
        critics_for(workspace, task_type, meter),
    )
