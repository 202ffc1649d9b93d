"""`ruleproof calibrate`: how far each model agrees with the golden cases."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from ruleproof.cli.common import AsJson, print_json, say, workspace_of

app = typer.Typer()


@app.command()
def calibrate(
    context: typer.Context,
    cases: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="More cases: JSON Lines of rule, text and label."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score every agent on the golden cases, and admit the reviewers that pass."""
    from rule_pool.health.scores import wilson
    from tasks.evolution import calibration

    result = calibration.calibrate(workspace_of(context), cases or (), datetime.now(UTC))
    if not as_json:
        say("\n".join(result.lines()))
        return
    agents = [
        score.model_dump()
        | {
            "agreement": score.agreement,
            "interval": wilson(score.agreed, score.cases),
            "fault": result.faults.get(score.agent),
        }
        for score in result.scores
    ]
    print_json({"agents": agents, "proposals": [one.id for one in result.proposals]})
