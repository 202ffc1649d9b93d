"""Running, inspecting and steering jobs."""

import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from rule_pool.documents import read_as_markdown
from rule_pool.documents.drafts import read_draft
from rule_pool.job_secrets import secrets_of, sensitive_rules
from rule_pool.ledger.board import Board
from rule_pool.ledger.job import ENDED, Job, load_job
from rule_pool.system.errors import InputError
from rule_pool.system.validation import parse_date
from rule_pool.text.shorten import first_few
from rule_pool.workspace import Workspace
from ruleproof.cli.common import EXITS, AsJson, Encoding, TaskType, print_json, print_table, say, workspace_of
from ruleproof.views import JobSummary, OpenRequest

app = typer.Typer()

JobId = Annotated[str, typer.Argument(metavar="JOB")]


@app.command()
def run(
    context: typer.Context,
    brief: Annotated[str, typer.Argument(help="What to write, with the facts to use.")] = "",
    brief_file: Annotated[Path | None, typer.Option("--brief", help="A file that holds the brief.")] = None,
    draft: Annotated[
        Path | None, typer.Option(help="A text to review, in any format that `check` reads.")
    ] = None,
    task_type: TaskType = "",
    name: Annotated[
        str,
        typer.Option(help="Its file's name, without the suffix. A live document's name starts a correction."),
    ] = "",
    edition_of: Annotated[
        str, typer.Option(metavar="NAME", help="Make or update an edition of this document.")
    ] = "",
    language: Annotated[str, typer.Option(help="The edition's language: en or zh.")] = "",
    domain: Annotated[list[str] | None, typer.Option(help="A field of knowledge that the job needs.")] = None,
    audience: Annotated[str, typer.Option(help="Read only sources meant for this audience.")] = "",
    as_of: Annotated[str, typer.Option(metavar="DATE", help="Read only sources valid on this day.")] = "",
    mask: Annotated[
        list[str] | None,
        typer.Option(metavar="DOMAIN=WEIGHT", help="Override a domain's weight for this job."),
    ] = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Run a job until it ends or waits for a person."""
    from ruleproof.cli.run_job import start
    from tasks.intake.submission import Order

    if brief and brief_file:
        raise InputError("The brief is given twice.", hint="Give it as words or with --brief, not both.")
    workspace = workspace_of(context)
    supplied = read_draft(draft, encoding) if draft else None
    order = Order(
        brief=read_as_markdown(brief_file, encoding) if brief_file else brief,
        draft=supplied.text if supplied else None,
        saved_as=supplied.saved_as if supplied else None,
        task_type=task_type,
        name=name,
        edition_of=edition_of,
        language=language,
        domains=domain or (),
        audience=audience,
        as_of=parse_date(as_of),
        mask=dict(map(_weight, mask or ())),
        title=draft.stem if draft else "",
    )
    raise typer.Exit(EXITS[start(workspace, order, as_json=as_json).state])


@app.command()
def jobs(context: typer.Context, as_json: AsJson = False) -> None:
    """List every job."""
    workspace = workspace_of(context)
    found = [_summary(workspace, job) for job in _current(workspace)]
    if as_json:
        print_json({"jobs": [job.model_dump(mode="json") for job in found]})
    elif found:
        rows = ((j.job, f"{j.submitted:%Y-%m-%d %H:%M}", j.name, j.state, j.stage) for j in found)
        print_table(("Job", "Submitted (UTC)", "Name", "State", "Stage"), rows)
    else:
        say("No jobs yet. Start one with `ruleproof run`.")


@app.command()
def inbox(context: typer.Context, as_json: AsJson = False) -> None:
    """List the requests that wait for a person."""
    workspace = workspace_of(context)
    live = [_summary(workspace, job) for job in _current(workspace) if job.state not in ENDED]
    requests = [(job, job.request) for job in live if job.request]
    gaps = [(job, gap) for job in live for gap in job.knowledge_requests]
    expired = [job.job for job in live if job.state == "waiting" and not (job.request or job.pull_request)]
    if as_json:
        print_json(
            {
                "requests": [
                    {"job": j.job, "name": j.name, "stage": j.stage, **r.model_dump()} for j, r in requests
                ],
                "knowledge_requests": [{"job": job.job, **gap.model_dump()} for job, gap in gaps],
                "expired": expired,
            }
        )
        return
    rows = (
        (r.id, j.name, j.stage, r.tier, "\n".join([*first_few(r.reasons), *_approvals(r)]))
        for j, r in requests
    )
    print_table(("Request", "Name", "Stage", "Tier", "Why"), rows)
    wanted = ((gap.domain, job.job, "\n".join(gap.questions), gap.wanted) for job, gap in gaps)
    print_table(("Domain", "Job", "Questions", "Wanted"), wanted, "Knowledge requests")
    for job_id in expired:
        say(f"The request of job {job_id} expired. To ask again: ruleproof resume {job_id}")
    if not (requests or gaps or expired):
        say("Nothing is waiting.")


@app.command()
def show(context: typer.Context, job_id: JobId, as_json: AsJson = False) -> None:
    """Show a job's text, changes, comments, contract and request."""
    from ruleproof.cli.output.job import print_job

    workspace = workspace_of(context)
    print_job(workspace, load_job(workspace.ledger, job_id), as_json=as_json, full=True)


@app.command()
def resume(context: typer.Context, job_id: JobId, as_json: AsJson = False) -> None:
    """Go on after a failure, a crash or an expired request. It approves nothing."""
    from gates.approval.requests import reopen
    from ruleproof.cli.run_job import carry_on

    workspace = workspace_of(context)
    job = carry_on(workspace, reopen(workspace, job_id, datetime.now(UTC)), as_json=as_json)
    raise typer.Exit(EXITS[job.state])


@app.command()
def cancel(context: typer.Context, job_id: JobId, as_json: AsJson = False) -> None:
    """End a job without publishing it."""
    from gates.approval import answers, requests
    from ruleproof.cli.run_job import carry_on

    workspace = workspace_of(context)
    job = requests.cancel(workspace, job_id, answers.local_identity(), datetime.now(UTC))
    carry_on(workspace, job, as_json=as_json)


def _approvals(request: OpenRequest) -> list[str]:
    people = {"Approved by": ", ".join(request.approved), "Still needed:": "; ".join(request.needed)}
    return [f"{label} {names}." for label, names in people.items() if names]


def _summary(workspace: Workspace, job: Job) -> JobSummary:
    """A request's reasons quote the text, so they are masked where no person may be watching."""
    summary = JobSummary.of(workspace, job)
    if sys.stdout.isatty() or not job.request or not sensitive_rules(workspace).rules:
        return summary
    return secrets_of(workspace, load_job(workspace.ledger, job.id))(summary)


def _current(workspace: Workspace) -> list[Job]:
    """Every job, once the requests that are overdue have been marked expired."""
    from gates.approval.requests import expire_if_due

    board, now = Board(), datetime.now(UTC)
    for job in board.catch_up(workspace.ledger):
        expire_if_due(workspace.ledger, job, workspace.settings.approval, now)
    return board.catch_up(workspace.ledger)


def _weight(typed: str) -> tuple[str, float]:
    domain, _, weight = typed.rpartition("=")
    with suppress(ValueError):
        if domain.strip():
            return domain, float(weight)
    raise InputError(f"--mask takes DOMAIN=WEIGHT, such as insurance=0.1, not {typed!r}.")
