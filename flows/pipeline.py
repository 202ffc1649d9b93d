"""The pipeline as Prefect sees it: a named task for each step, and a suspension at each gate that holds."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from typing import Annotated, Any
from uuid import UUID

from prefect import flow, get_client, get_run_logger, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.objects import State
from prefect.exceptions import Pause
from prefect.runtime import deployment, flow_run
from prefect.states import Cancelled
from pydantic import Field

from flows.artifacts import artifact_description, artifact_key, stage_report
from flows.history import record_answers, state_of, way_to_answer
from flows.home import workspace_of_run
from flows.locks import claim, job_lock_name
from flows.markup import table
from flows.run_log import failed, warnings_logged
from gates.approval.requests import reopen
from rule_pool.job_secrets import secrets_of, sensitive_rules
from rule_pool.ledger.events.runs import RunLinked
from rule_pool.ledger.job import Job, load_job
from rule_pool.system.errors import InputError, RuleproofError
from rule_pool.system.validation import parse_date
from rule_pool.workspace import Workspace
from tasks.evidence.trace import trace_rows
from tasks.intake.submission import Order, submit
from tasks.stages.loop import take_step, work

_PATH = re.compile(r"(?i).*\.(?:mdx?|markdown|txt|docx?|html?|rst|adoc|pdf)|(?:[~.]{0,2}/|[a-z]:\\)\S+")


@flow(name="pipeline", persist_result=False)
def pipeline(
    brief: Annotated[
        str, Field(description="What to write, with the facts to use. Give this, a draft or both.")
    ] = "",
    draft: Annotated[
        str, Field(description="A finished text to review and publish. Paste it, in Markdown.")
    ] = "",
    task_type: Annotated[str, Field(description="It selects the rules, roles and mask.")] = "",
    name: Annotated[str, Field(description="It is published as NAME.md. Left empty, one is made up.")] = "",
    domains: Annotated[
        str, Field(description="Fields of knowledge that it needs, with commas between.")
    ] = "",
    audience: Annotated[str, Field(description="Only sources meant for this audience are read.")] = "",
    as_of: Annotated[
        str, Field(description="YYYY-MM-DD. Only sources valid then are read. Empty is today.")
    ] = "",
    job: Annotated[
        str, Field(description="Leave this empty. Ruleproof sets it to carry on an existing job.")
    ] = "",
) -> State[Any]:
    """Take one document through draft, review, absorb, iterate and publish."""
    deployed, run_id = bool(deployment.id), UUID(flow_run.id)
    job_id = job.strip().lower() or run_id.hex[-10:]  # so a run that starts over finds its own job again
    try:
        workspace = workspace_of_run()
        # A foreground run's command holds this lock already.
        with claim(workspace.ledger, job_lock_name(job_id)) if deployed else nullcontext():
            if not job and not workspace.ledger.has(f"job/{job_id}"):
                fields = domains.replace("，", ",").replace("、", ",").split(",")
                with _masked_if_refused(workspace, job_id, run_id):
                    order = Order(brief, _pasted(draft), task_type, name, fields, audience, parse_date(as_of))
                    submit(workspace, order, job_id=job_id)
            with get_client(sync_client=True) as client:
                _link(client, workspace, load_job(workspace.ledger, job_id), run_id, deployed)
                return _leave(client, workspace, work(workspace, job_id, _as_task), run_id, deployed)
    except RuleproofError as error:
        if not deployed:
            raise
        return failed(error)


def _pasted(draft: str) -> str | None:
    """A path is not followed: the form is filled in on another machine, and must not read this one's files."""
    if _PATH.fullmatch(draft.strip().strip("\"'")):
        hint = "Paste the text itself, or upload the file on the review page."
        raise InputError("The draft is the name of a file.", hint=hint)
    return draft if draft.strip() else None


@contextmanager
def _masked_if_refused(workspace: Workspace, job_id: str, run_id: UUID) -> Iterator[None]:
    """Prefect keeps what was typed. With `job` set, a retry cannot submit the blots as a text."""
    try:
        yield
    except RuleproofError as error:
        secrets = sensitive_rules(workspace).sought_in(typed := flow_run.parameters)
        if (kept := secrets(typed)) == typed:
            raise
        with get_client(sync_client=True) as client:
            client.update_flow_run(run_id, parameters=kept | {"job": job_id})
        hint = "A sensitive match in it is masked here, so start a new run."
        raise InputError(secrets(str(error)), hint=hint) from None


def _link(client: SyncPrefectClient, workspace: Workspace, job: Job, run_id: UUID, deployed: bool) -> None:
    workspace.ledger.append(RunLinked(run=str(run_id), deployed=deployed), job=job.id, key=f"run/{run_id}")
    secrets = secrets_of(workspace, job)
    if (title := secrets(job.title)) not in (typed := flow_run.name or ""):  # the UI searches only names
        client.update_flow_run(run_id, name=f"{typed} ({title})", tags={*flow_run.tags, title})
    if (kept := secrets(flow_run.parameters)) != flow_run.parameters:
        client.update_flow_run(run_id, parameters=kept)  # a retry reads the ledger, and not these
    retried = job.state == "failed" and flow_run.run_count > 1
    resumed_after_expiry = deployed and job.state == "waiting" and not job.request
    if retried or resumed_after_expiry:
        reopen(workspace, job.id, datetime.now(UTC))


def _leave(
    client: SyncPrefectClient, workspace: Workspace, job: Job, run_id: UUID, deployed: bool
) -> State[Any]:
    record_answers(client, workspace, job, run_id)
    state = state_of(workspace, job, deployed=deployed)
    if state.is_failed():
        return failed(state.message)
    if not state.is_paused():
        return state
    way = way_to_answer(workspace, job) if job.request else ""
    get_run_logger().info("Job %s waits. Resuming this run approves nothing. %s", job.id, way)
    # This is `suspend_flow_run`, which takes no message.
    if (entered := client.set_flow_run_state(run_id, state).state) and entered.is_paused():
        raise Pause(state=entered)
    return Cancelled(message="It was cancelled as it reached the gate.")


def _as_task(workspace: Workspace, job: Job) -> None:
    """The task closes over its values: the ledger is the state, so Prefect is given nothing to cache or store."""
    title = _step_title(job)

    @task(name=job.step, task_run_name=title, cache_policy=NO_CACHE, persist_result=False)
    def step() -> None:
        contracts = len(job.contracts)
        logging.getLogger("ruleproof").info("%s…", title)
        with warnings_logged(lambda said: secrets_of(workspace, job).out_of(said)):
            take_step(workspace, job)
        if len(job.contracts) > contracts:
            _log_the_exit(job)
            key = artifact_key(job, len(job.gates))
            description = artifact_description(job, len(job.gates))
            create_markdown_artifact(stage_report(workspace, job), key=key, description=description)
            if job.stage == "draft" and (moves := trace_rows(workspace.ledger, job.id)):
                moves = secrets_of(workspace, job).out_of(moves)
                trace = table(
                    [column.title() for column in moves[0]], (list(move.values()) for move in moves)
                )
                create_markdown_artifact(trace, key=f"{job.id}-research", description="Research")

    step()


def _step_title(job: Job) -> str:
    if job.step == "absorb":  # it opens the next round
        return f"absorb {job.round + 1}"
    return f"iterate {job.round}" if job.step == "iterate" else job.step


def _log_the_exit(job: Job) -> None:
    counts = Counter(row.outcome for row in job.contract.rules)
    rows = ", ".join(f"{count} {status}" for status, count in counts.most_common()) or "no rules"
    gate = f"holds at {job.request.tier}" if job.request else "lets it through"
    logging.getLogger("ruleproof").info("  %s; the gate %s", rows, gate)
    get_run_logger().info("%s: %s; the gate %s", job.stage, rows, gate)
