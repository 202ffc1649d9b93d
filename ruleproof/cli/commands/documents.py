"""What is live, and taking it down."""

from functools import partial
from typing import Annotated, Any

import typer

from rule_pool.ledger.versions import PublishedDocument, list_documents
from rule_pool.system.errors import ServiceError
from ruleproof.cli.common import EXITS, AsJson, Exit, print_json, print_table, say, workspace_of

app = typer.Typer()
_OUTCOMES = {
    "written": "written.",
    "to_upload": "a command published its text. If it took the contract too, put this in that one's place.",
    "not_ours": "left alone, because Ruleproof did not write it so. Move it away, and run this again.",
}


@app.command()
def documents(context: typer.Context, as_json: AsJson = False) -> None:
    """List what has been published under each name, and whether it is live."""
    from gates.approval.replacing import condition

    workspace = workspace_of(context)
    if workspace.checkout and workspace.checkout.settings.live:
        from tasks.stages.loop import follow_pull_requests

        try:
            follow_pull_requests(workspace)
        except ServiceError as error:
            say(f"Open pull requests could not be looked at. {error}", err=True)
    found = list_documents(workspace.ledger).values()
    if as_json:
        print_json({"documents": [_described(document) for document in found]})
    elif found:
        rows = (
            (
                one.name,
                condition(workspace, one) + (", never approved" if one.latest.order.adopted else ""),
                one.latest.number,
                workspace.today(one.latest.at),
                one.latest.job.id,
                f"{one.edition_of} (stale)" if one.stale else one.edition_of or "",
            )
            for one in found
        )
        print_table(("Name", "State", "Version", "Published", "Job", "Edition of"), rows)
    else:
        say("Nothing has been published yet.")


@app.command()
def withdraw(
    context: typer.Context,
    name: str,
    reason: Annotated[str, typer.Option(help="Why. The approver is shown it, and the ledger keeps it.")],
    as_json: AsJson = False,
) -> None:
    """Ask to take a live document down. It stays live until that is approved."""
    from ruleproof.cli.run_job import start_with
    from tasks.stages.withdrawal import submit_withdrawal

    workspace = workspace_of(context)
    job = start_with(workspace, partial(submit_withdrawal, workspace, name, reason), as_json=as_json)
    raise typer.Exit(EXITS[job.state])


@app.command()
def restore(
    context: typer.Context,
    name: str,
    version: Annotated[int, typer.Option(metavar="N", help="`documents --json` lists the versions.")],
    as_json: AsJson = False,
) -> None:
    """Ask to put an earlier text back, as a new version."""
    from ruleproof.cli.run_job import start
    from tasks.intake.submission import order_to_restore

    workspace = workspace_of(context)
    job = start(workspace, order_to_restore(workspace, name, version), as_json=as_json)
    raise typer.Exit(EXITS[job.state])


@app.command()
def contracts(context: typer.Context, as_json: AsJson = False) -> None:
    """Write each published contract again, if it is missing or holds names, reasons or quotes."""
    from tasks.publish.contract_repair import rewrite_contracts

    done = list(rewrite_contracts(workspace_of(context)))
    if as_json:
        print_json({"contracts": [{"path": str(one.file), "outcome": one.outcome} for one in done]})
    else:
        lines = (f"{one.file}: {_OUTCOMES[one.outcome]}" for one in done)
        say("\n".join(lines) or "Every published contract is as it should be.")
    raise typer.Exit(Exit.DONE if all(one.outcome == "written" for one in done) else Exit.UNFINISHED)


def _described(document: PublishedDocument) -> dict[str, Any]:
    versions = [
        {
            "version": one.number,
            "state": document.state_of(one),
            "approved": not one.order.adopted,
            "job": one.job.id,
            "published": one.at.isoformat(),
        }
        for one in document.versions
    ]
    return {
        "name": document.name,
        **versions[-1],
        "edition_of": document.edition_of,
        "stale": document.stale,
        "versions": versions,
    }
