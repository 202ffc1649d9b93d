"""The models that work on a job."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from rule_pool.job_secrets import matches_of, secrets_of
from rule_pool.ledger.job import Job
from rule_pool.records import Role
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
    """They share a meter, and so a budget. None is shown what a sensitive rule matches in the job."""
    task_type, meter = job.order.task_type, JobMeter(workspace.ledger, job, workspace.settings.budget)
    matches, secrets = (cache(partial(found, workspace, job)) for found in (matches_of, secrets_of))

    def cast(role: Role) -> Model | None:
        model = model_for(workspace, role, task_type, meter, job.order.audience)
        return model and replace(model, secrets=secrets if role == "writer" else matches)

    critics = [replace(critic, secrets=secrets) for critic in critics_for(workspace, task_type, meter)]
    return Models(cast("writer"), cast("reviewer"), cast("auditor"), critics)
