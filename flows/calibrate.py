"""Calibration as Prefect sees it."""

from datetime import UTC, datetime
from typing import Annotated, Any

from prefect import flow
from prefect.artifacts import create_markdown_artifact
from prefect.client.schemas.objects import State
from prefect.states import Completed
from pydantic import Field

from flows.home import workspace_of_run
from flows.markup import bullets
from flows.run_log import failed, warnings_logged
from rule_pool.rules.sensitive import Secrets
from rule_pool.system.errors import InputError, RuleproofError
from tasks.evolution import calibration

_CASES = Field(title="Cases", description="A JSON Lines file in the workspace, to add to the golden cases.")


@flow(name="calibrate", persist_result=False)
def calibrate(cases: Annotated[str, _CASES] = "") -> State[Any]:
    """Score every agent on the golden cases."""
    try:
        workspace = workspace_of_run()
        files = [(workspace.root / cases.strip()).resolve()] if cases.strip() else []
        if not all(file.is_relative_to(workspace.root) for file in files):
            raise InputError("It is outside the workspace.", where=cases, hint="Move it there.")
        with warnings_logged(Secrets.under(workspace.rules).out_of):
            lines = calibration.calibrate(workspace, files, datetime.now(UTC)).lines()
    except RuleproofError as error:
        return failed(error)
    create_markdown_artifact(bullets(lines), key="calibration", description="Calibration")
    return Completed(message=" ".join(lines))
