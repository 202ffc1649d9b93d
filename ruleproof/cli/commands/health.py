"""`ruleproof health`: which rules are dead, broken or vague, and what to do about each."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rule_pool.system.errors import InputError
from rule_pool.system.files import write_text
from ruleproof.cli.common import AsJson, print_json, print_table, say, workspace_of
from ruleproof.masking import masked

if TYPE_CHECKING:
    from rule_pool.health.assessment import Assessment
    from rule_pool.health.flags import RuleHealth

app = typer.Typer()


@app.command()
def health(
    context: typer.Context,
    as_of: Annotated[
        str, typer.Option(metavar="DATE", help="As it stood at the end of this day, in UTC.")
    ] = "",
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Also write a page with charts.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score every rule from the ledger, and flag the ones that need attention."""
    from gates.approval.fatigue import fatigue
    from rule_pool.health.assessment import assess
    from tasks.evolution.judge_records import JUDGE_COLUMNS, judge_records
    from tasks.evolution.wording import describe_fatigue

    workspace, at = workspace_of(context), _moment(as_of.strip())
    found, tiredness = assess(workspace, at), fatigue(workspace, at)
    rules = masked([own.rule for own in found.rules], workspace)
    found = replace(found, rules=[replace(own, rule=r) for own, r in zip(found.rules, rules, strict=True)])
    judged = list(judge_records(workspace))
    if html:
        from ruleproof.report import render_report

        write_text(html, render_report(workspace, found, tiredness, is_a_file=True))
        say(f"Wrote {html}.", err=True)
    if as_json:
        records = {one.rule_id: one.record and one.record.model_dump() for one in reversed(judged)}
        shown = [_described(own) | {"judge_record": records.get(own.rule.id)} for own in found.rules]
        fatigued = tiredness.model_dump(mode="json")
        print_json(
            {"as_of": at.isoformat(), "rules": shown, "fatigue": fatigued, "not_in_pool": found.strangers}
        )
    else:
        _print(found, workspace.settings.health.window_days)
        print_table(JUDGE_COLUMNS, (one.cells() for one in judged), "The judges, on golden cases")
        say("\n".join(describe_fatigue(tiredness)))


def _moment(typed: str) -> datetime:
    """A day's last moment, unless a time is given too."""
    if not typed:
        return datetime.now(UTC)
    with suppress(ValueError):
        moment = datetime.fromisoformat(typed if len(typed) > len("YYYY-MM-DD") else f"{typed}T{time.max}")
        if 1970 < moment.year < 9999:
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    raise InputError(f"{typed!r} is not a usable date.", where="--as-of", hint="Write it as 2026-03-31.")


def _print(found: "Assessment", days: int) -> None:
    from tasks.evolution.wording import AGENT_COLUMNS, HEALTH_COLUMNS, agent_rows, health_row

    print_table(HEALTH_COLUMNS, map(health_row, found.by_need), f"The {days} days to {found.at:%Y-%m-%d}")
    for own in found.by_need:
        for flag, why in own.concerns.items():
            say(f"{own.rule.id} is {flag}. {why}")
    print_table(AGENT_COLUMNS, agent_rows(found.rules), "What coding agents broke")
    if found.strangers:
        say(f"In the record but not in the pool: {', '.join(found.strangers)}.")


def _described(own: "RuleHealth") -> dict[str, object]:
    counts = ("applied", "corrected", "violated", "activation_rate", "violation_rate", "recency", "health")
    return {
        "rule_id": own.rule.id,
        "name": own.rule.name,
        "risk": own.rule.risk,
        **{name: getattr(own.score, name) for name in counts},
        "pairs": own.pairs,
        "divergence": own.divergence,
        "attribution": own.attribution and own.attribution.cause,
        "flags": list(own.flags),
        "reasons": own.flags,
        "never_violated": own.never_violated,
        "agents": [
            {name: getattr(one, name) for name in ("agent", "conversations", "mended", "left", "usual_words")}
            for one in own.agents
        ],
        "next": own.next_step,
    }
