"""Running flows for this command, in the same history as the worker's, with no server started by hand."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib import import_module
from uuid import UUID

from flows.locks import claim, job_lock_name
from flows.runtime.address import own_address, point_at, server_in_use
from flows.runtime.processes import Child, await_server, start_server
from rule_pool.job_secrets import masked
from rule_pool.ledger.job import Job, load_job
from rule_pool.system.errors import ServiceError
from rule_pool.workspace import Workspace

_FLUSH_SECONDS = 10


class Foreground:
    """Start it early: the server boots while the caller checks its input and imports its models."""

    def __init__(self, workspace: Workspace, stack: ExitStack) -> None:
        self._workspace = workspace
        self._server: Child | None = None
        self._starting = stack.enter_context(ExitStack())
        if not (found := server_in_use(workspace)):
            # Two servers that make the same database at once break it, so they start in turn.
            self._starting.enter_context(workspace.ledger.lock("prefect/start", seconds=300))
        self._address = found or own_address(workspace)
        point_at(workspace, self._address)
        if not found:
            self._server = stack.enter_context(start_server(workspace, self._address, history_only=True))
        os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"  # errors are reported once, by us

    def job_lock(self, job_id: str) -> AbstractContextManager[bool]:
        """Keep the reconciler from handing this job to a worker meanwhile."""
        return claim(self._workspace.ledger, job_lock_name(job_id))

    def run(self, job_id: str) -> Job:
        if self._server:
            import_module("flows.pipeline")  # while the server starts
            await_server(self._server, self._address)
            self._starting.close()
        elif not self._address.answers():
            hint = f"Start it or unset PREFECT_API_URL, then use `ruleproof resume {job_id}`."
            raise ServiceError("The Prefect server does not answer.", where=self._address.api, hint=hint)
        job = load_job(self._workspace.ledger, job_id)
        gates = len(job.gates)
        run_id = _run_flow(self._workspace, job)
        if self._server:
            steps = len(job.gates) - gates
            if job.state in ("published", "withdrawn", "failed"):  # the last step reached no gate
                steps += 1
            _await_the_history(run_id, steps)
        return job


@contextmanager
def foreground(workspace: Workspace) -> Iterator[Foreground]:
    with ExitStack() as stack:
        yield Foreground(workspace, stack)


def show_progress() -> None:
    """Send what the flows and services log to standard error."""
    log = logging.getLogger("ruleproof")
    if not log.handlers:
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO)
        log.propagate = False


def _run_flow(workspace: Workspace, job: Job) -> UUID | None:
    from flows.pipeline import pipeline

    title = masked(workspace, job).title
    try:
        state = pipeline.with_options(flow_run_name=lambda: title)(job=job.id, return_state=True)
    finally:
        _send_what_is_queued()
    job.catch_up(workspace.ledger)
    if not (state.is_completed() or state.is_cancelled() or job.state == "failed"):
        state.result()  # raises what went wrong outside the job's steps
    return state.state_details.flow_run_id


def _send_what_is_queued() -> None:
    """Logs and task states leave in the background, and would retry for minutes once the server is gone."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all(timeout=_FLUSH_SECONDS, at_exit=False)
    APILogWorker.drain_all(timeout=_FLUSH_SECONDS, at_exit=False)


def _await_the_history(run_id: UUID | None, steps: int) -> None:
    """The server records task states a moment after it gets them. Stopped sooner, it shows them Pending."""
    from prefect import get_client
    from prefect.client.schemas.filters import FlowRunFilter

    only = FlowRunFilter.model_validate({"id": {"any_": [run_id]}})
    deadline = time.monotonic() + _FLUSH_SECONDS
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            tasks = client.read_task_runs(flow_run_filter=only)
            if len(tasks) >= steps and all(task.state and task.state.is_final() for task in tasks):
                return
            time.sleep(0.05)
