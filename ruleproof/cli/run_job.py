"""Carrying a job on from the command line: here or on the worker, asking at the gate if there is a terminal."""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

import typer

from flows.locks import is_served
from flows.runtime.foreground import Foreground, foreground, show_progress
from gates.approval.answers import Ruling, answer, local_identity
from gates.approval.choices import choices
from rule_pool.ledger.board import Board
from rule_pool.ledger.events.jobs import Answer
from rule_pool.ledger.job import Job
from rule_pool.system.errors import RefusedError
from rule_pool.workspace import Workspace
from ruleproof.cli.common import say
from ruleproof.cli.output.job import print_job
from tasks.intake.submission import Order, new_job_id, submit

_KEYS: dict[Answer, str] = {"approve": "a", "revise": "r", "dismiss": "d", "flag": "f", "reject": "x"}


def start(workspace: Workspace, order: Order, *, as_json: bool = False, prefix: str = "ruleproof") -> Job:
    def record(*, by: str, job_id: str) -> Job:
        return submit(workspace, replace(order, by=by), job_id=job_id)

    return start_with(workspace, record, as_json=as_json, prefix=prefix)


def start_with(
    workspace: Workspace, record: Callable[..., Job], *, as_json: bool = False, prefix: str = "ruleproof"
) -> Job:
    """`record` is given the submitter as `by`, and the `job_id`."""
    show_progress()
    with foreground(workspace.validated()) as here:
        with here.job_lock(job_id := new_job_id()):
            record(by=local_identity(), job_id=job_id)
            job = here.run(job_id)
        return _run_and_ask(workspace, here, job, as_json, prefix)


def carry_on(workspace: Workspace, job: Job, *, as_json: bool = False) -> Job:
    if job.state == "running" and is_served(workspace.ledger):
        say("The worker has it. Ctrl-C stops the waiting, not the job.", err=True)
    while job.state == "running" and is_served(workspace.ledger):
        time.sleep(0.25)
        job.catch_up(workspace.ledger)
    if job.state == "running":
        show_progress()
        with foreground(workspace) as here:
            return _run_and_ask(workspace, here, job, as_json, "ruleproof")
    _report(workspace, job, as_json, "ruleproof")
    return job


def _run_and_ask(workspace: Workspace, here: Foreground, job: Job, as_json: bool, prefix: str) -> Job:
    while True:
        if job.state == "running":
            with here.job_lock(job.id):
                job = here.run(job.id)
        _report(workspace, job, as_json, prefix)
        at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        if as_json or not at_a_terminal or not job.request or not _ask(workspace, job):
            return job


def _report(workspace: Workspace, job: Job, as_json: bool, prefix: str) -> None:
    print_job(workspace, job, as_json=as_json, prefix=prefix)
    # While a service runs, it sees to the cards.
    if workspace.settings.slack.channel and not is_served(workspace.ledger):
        from gates.slack.outbox import sync

        sync(workspace, Board().catch_up(workspace.ledger), datetime.now(UTC), lambda _: "")


def _ask(workspace: Workspace, job: Job) -> bool:
    """Whether the job moved on."""
    request, approvals = job.request, len(job.approvals)
    while request and job.request == request and len(job.approvals) == approvals:
        try:
            if not (ruling := _typed_ruling(workspace.reloaded(), job)):
                return False
            answer(workspace.reloaded(), request.id, ruling, datetime.now(UTC))
        except typer.Abort:
            return False
        except RefusedError as refusal:
            say(str(refusal), err=True)
        job.catch_up(workspace.ledger)
    return True


def _typed_ruling(workspace: Workspace, job: Job) -> Ruling | None:
    """Enter alone never approves."""
    by = local_identity()
    if not (offered := choices(workspace.settings, job, by)):
        return None
    menu = ", ".join(f"[{_KEYS[choice.answer]}] {choice.label.lower()}" for choice in offered)
    typed = typer.prompt(f"\n{menu}, or [l] later", "l").strip().lower()
    if not (choice := next((one for one in offered if typed in (_KEYS[one.answer], one.answer)), None)):
        return None
    rule_id = typer.prompt("Rule") if choice.rows else ""
    quote = typer.prompt("Words") if choice.answer == "flag" else ""
    if choice.nameable:
        quote = typer.prompt(
            "Words of one finding, or Enter for all that models made", "", show_default=False
        )
    reason = typer.prompt("Reason") if choice.needs_reason else ""
    return Ruling(choice.answer, by, reason, rule_id, quote=quote)
