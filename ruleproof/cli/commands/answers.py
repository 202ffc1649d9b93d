"""Answering a request."""

import sys
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from rule_pool.documents.drafts import Draft, read_draft
from rule_pool.ledger.events.jobs import Answer
from rule_pool.ledger.job import load_job
from rule_pool.system.errors import VoidedError
from ruleproof.cli.common import EXITS, AsJson, workspace_of

app = typer.Typer()

RequestId = Annotated[str, typer.Argument(metavar="REQUEST")]
Reason = Annotated[str, typer.Option(help="Why. It is recorded with your account's name.")]


@app.command()
def approve(context: typer.Context, request: RequestId, reason: Reason = "", as_json: AsJson = False) -> None:
    """Let the job go on. Over a violated or unchecked L2 or L3 rule, it needs a reason."""
    _answer(context, request, "approve", reason, as_json)


@app.command()
def revise(
    context: typer.Context,
    request: RequestId,
    reason: Reason,
    file: Annotated[Path | None, typer.Option(help="Your own new text, in place of the writer's.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The file's encoding, if not UTF-8.")] = None,
    as_json: AsJson = False,
) -> None:
    """Ask for changes. The writer is given your reason."""
    _answer(context, request, "revise", reason, as_json, draft=read_draft(file, encoding) if file else None)


@app.command()
def reject(context: typer.Context, request: RequestId, reason: Reason, as_json: AsJson = False) -> None:
    """End the job."""
    _answer(context, request, "reject", reason, as_json)


@app.command()
def dismiss(
    context: typer.Context,
    request: RequestId,
    rule: str,
    reason: Reason,
    quote: Annotated[str, typer.Option(help="The words of one finding. Needed to take back a flag.")] = "",
    as_json: AsJson = False,
) -> None:
    """Rule that one finding, or all that models made under a rule, is mistaken. It becomes a golden case."""
    _answer(context, request, "dismiss", reason, as_json, rule=rule, quote=quote)


@app.command()
def flag(
    context: typer.Context,
    request: RequestId,
    rule: str,
    quote: Annotated[str, typer.Option(help="The words that break it, as they stand in the text.")],
    reason: Reason,
    as_json: AsJson = False,
) -> None:
    """Mark a breach that was missed. It becomes a golden case."""
    _answer(context, request, "flag", reason, as_json, rule=rule, quote=quote)


def _answer(
    context: typer.Context,
    request: str,
    kind: Answer,
    reason: str,
    as_json: bool,
    rule: str = "",
    draft: Draft | None = None,
    quote: str = "",
) -> None:
    from gates.approval.answers import Ruling, answer, local_identity
    from gates.approval.requests import find_request
    from ruleproof.cli.run_job import carry_on

    workspace = workspace_of(context)
    ruling = Ruling(
        kind, local_identity(), reason, rule, quote=quote, no_terminal=not (sys.stdin and sys.stdin.isatty())
    )
    if draft:
        ruling = replace(ruling, text=draft.text, saved_as=draft.saved_as)
    try:
        job = answer(workspace, request, ruling, datetime.now(UTC))
    except VoidedError:
        job = load_job(workspace.ledger, find_request(workspace.ledger, request).job)
        carry_on(workspace, job, as_json=as_json)
        raise
    raise typer.Exit(EXITS[carry_on(workspace, job, as_json=as_json).state])
