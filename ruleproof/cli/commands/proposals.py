"""`ruleproof proposals`: changes to the pool that wait for a person."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from rule_pool.workspace import Workspace
from ruleproof.cli.common import AsJson, print_json, print_table, say, workspace_of

if TYPE_CHECKING:
    from tasks.evolution.proposals import Proposal

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Read, accept or decline proposed changes to the pool.")
app.add_typer(group, name="proposals")

Reason = Annotated[str, typer.Option(help="Kept in the ledger.")]


@group.command("list")
def list_proposals(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Also the closed ones.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the open proposals."""
    from tasks.evolution.proposals import proposals

    workspace = workspace_of(context)
    found = [one for one in proposals(workspace.ledger) if everything or not one.closed]
    if as_json:
        print_json({"proposals": [_described(one) for one in found]})
    elif found:
        rows = (
            (one.event.id, one.event.kind, one.state, workspace.today(one.opened), one.event.title)
            for one in found
        )
        print_table(("Proposal", "Kind", "State", "Opened", "What"), rows)
    else:
        say("No proposal is open. The nightly run opens them, and so does `ruleproof proposals refresh`.")


@group.command()
def show(context: typer.Context, proposal_id: str, as_json: AsJson = False) -> None:
    """Show a proposal's evidence, diff and replay."""
    print_proposal(workspace_of(context), proposal_id, as_json)


@group.command()
def accept(
    context: typer.Context,
    proposal_id: str,
    reason: Reason = "",
    wording: Annotated[str, typer.Option(help="The words of a new rule that people's reasons suggest.")] = "",
    as_json: AsJson = False,
) -> None:
    """Make the proposed edit. It is refused if the file has changed since."""
    from gates.approval.answers import local_identity
    from tasks.evolution import proposals

    done = proposals.accept(
        workspace_of(context), proposal_id, local_identity(), datetime.now(UTC), reason, wording
    )
    if as_json:
        show(context, proposal_id, as_json)
    elif done.edits:
        version = f" {done.after.id} is now at version {done.after.version}." if done.after else ""
        say(f"Accepted. Edited {' and '.join(done.edits)}.{version}")
    else:
        say("Accepted. This proposal is advice, so no file was edited.")


@group.command()
def decline(context: typer.Context, proposal_id: str, reason: Reason = "", as_json: AsJson = False) -> None:
    """Close a proposal. It is not made again unless its rule changes."""
    from gates.approval.answers import local_identity
    from tasks.evolution import proposals

    proposals.decline(workspace_of(context), proposal_id, local_identity(), datetime.now(UTC), reason)
    if as_json:
        show(context, proposal_id, as_json)
    else:
        say("Declined.")


@group.command()
def refresh(context: typer.Context) -> None:
    """Do the nightly run's work now, and print its digest. It may call models."""
    from tasks.evolution.nightly import run_nightly

    say("\n".join(run_nightly(workspace_of(context), datetime.now(UTC)).digest))


def print_proposal(workspace: Workspace, proposal_id: str, as_json: bool) -> None:
    from tasks.evolution.proposals import find_proposal

    proposal = find_proposal(workspace.ledger, proposal_id)
    if as_json:
        print_json(_described(proposal))
        return
    event, replay, closed = proposal.event, proposal.event.replay, proposal.closed
    state = proposal.state + (f" by {workspace.settings.named(closed.by)}" if closed and closed.by else "")
    say(f"{event.id}: {event.title} ({state})" + (f"\n{closed.reason}" if closed and closed.reason else ""))
    say("\nEvidence\n" + "\n".join(f"- {line}" for line in event.evidence))
    if not event.change:
        wording = f'To add the rule: ruleproof proposals accept {event.id} --wording "…"'
        say("\n" + (wording if event.kind == "add" else "This is advice: accepting it edits no file."))
        return
    say(f"\n{event.diff}\n\nReplay")
    if replay.revisions or replay.golden or not replay.note:
        tried = f"Past revisions: {replay.revisions}. Golden cases: {replay.golden}."
        say(f"{tried} Verdicts that would change: {len(replay.flips)}.")
    if replay.note:
        say(replay.note)
    rows = ((one.source, one.before, one.after, one.expected, one.passage) for one in replay.flips)
    print_table(("Where", "Before", "After", "Label", "Passage"), rows)


def _described(proposal: "Proposal") -> dict[str, object]:
    event = proposal.event
    return {
        **event.model_dump(mode="json", include={"id", "kind", "title", "evidence", "diff", "replay"}),
        "rule_id": (event.change and event.change.rule_id) or None,
        "advisory": not event.change,
        "state": proposal.state,
        "opened": proposal.opened.isoformat(),
    }
