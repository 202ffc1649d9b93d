"""`ruleproof rules compile`: giving a rule detectors."""

from datetime import UTC, datetime

import typer

from ruleproof.cli.commands.proposals import print_proposal
from ruleproof.cli.common import AsJson, rule_named, say, workspace_of

app = typer.Typer()


@app.command("compile")
def compile_detector(context: typer.Context, rule_id: str, as_json: AsJson = False) -> None:
    """Propose a detector for a judged rule, if one agrees with its examples and past verdicts."""
    from tasks.evolution.compiling import compile_rule

    workspace = workspace_of(context)
    event = compile_rule(workspace, rule_named(workspace.rules, rule_id), datetime.now(UTC))
    print_proposal(workspace, event.id, as_json)
    say(f"To use it: ruleproof proposals accept {event.id}", err=True)
