"""The nightly run as Prefect sees it."""

from datetime import UTC, datetime
from typing import Any

from prefect import flow
from prefect.artifacts import create_markdown_artifact
from prefect.client.schemas.objects import State
from prefect.states import Completed

from flows.home import workspace_of_run
from flows.markup import bullets, heading, page, table
from flows.run_log import failed, warnings_logged
from gates.slack.outbox import post
from rule_pool.rules.sensitive import Secrets
from rule_pool.rules.terms import secret_terms
from rule_pool.system.errors import RuleproofError
from tasks.evolution.nightly import TITLE, Night, run_nightly
from tasks.evolution.wording import HEALTH_COLUMNS, health_row, named


@flow(name="rule-health", persist_result=False)
def rule_health() -> State[Any]:
    """Score every rule, open proposals, recheck live documents and post what changed."""
    try:
        workspace = workspace_of_run()
        with warnings_logged((secrets := secret_terms(workspace.rules)).out_of):
            night = run_nightly(workspace, datetime.now(UTC))
    except RuleproofError as error:
        return failed(error)
    post(workspace, TITLE, night.digest, night.key)
    create_markdown_artifact(_report(night, secrets), key="rule-health", description="Rule health")
    return Completed(message=secrets.out_of(night.digest[0]))


def _report(night: Night, secrets: Secrets) -> str:
    """A sensitive rule's name often holds what it bans."""
    parts = [bullets(secrets.out_of(night.digest))]
    for own in night.found.by_need:
        if own.concerns:
            lines = [
                *(f"{concern}: {why}" for concern, why in own.concerns.items()),
                f"Next: {own.next_step}",
            ]
            title, lines = secrets.out_of((f"{named(own.rule)}, {own.rule.risk}", lines))
            parts += heading(title, 3), bullets(lines)
    figures = slice(HEALTH_COLUMNS.index("Flags"))  # the page is too narrow for the columns of words
    rows = secrets.out_of([health_row(own)[figures] for own in night.found.by_need])
    return page([*parts, heading("Every rule"), table(HEALTH_COLUMNS[figures], rows)])
