"""`rules feedback` and `rules extract`: what practice and the library teach the pool."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from gates.decision.pool import check_task_type, feedback_by_rule, pool_entry, with_feedback
from rule_pool.system.errors import InputError
from rule_pool.system.validation import fold_name
from ruleproof.cli.commands.library import AsOf, Audience, require_library, scope_given
from ruleproof.cli.common import AsJson, Exit, TaskType, print_json, rule_named, say, workspace_of
from ruleproof.cli.output.extraction import print_outcomes

app = typer.Typer()


@app.command()
def feedback(
    context: typer.Context,
    rule_id: str,
    result: Annotated[str, typer.Argument(metavar="hit|miss")],
    note: Annotated[str, typer.Option(help="The case, kept in the ledger.")] = "",
    as_json: AsJson = False,
) -> None:
    """Record that an individual rule proved right or wrong in one case."""
    from gates.approval.answers import local_identity
    from rule_pool.ledger.events.rules import FeedbackGiven
    from tasks.evolution.proposals import require_approver

    workspace, now, by = workspace_of(context), datetime.now(UTC), local_identity()
    rule, limits = rule_named(workspace.rules, rule_id), workspace.settings.experience
    if fold_name(result) not in ("hit", "miss"):
        raise InputError(f"Feedback is hit or miss, not {result!r}.")
    if rule.line != "individual":
        hint = "Add `line: individual` if it is one person's experience."
        raise InputError(f"{rule.id} is a foundation rule, which has no record.", where=rule.where, hint=hint)
    if rule.record.as_of and rule.record.as_of > workspace.today(now):
        what = (
            f"The record of {rule.id} is dated {rule.record.as_of}, so feedback given today would not count."
        )
        raise InputError(what, where=rule.where, hint="Correct its `as_of`.")
    require_approver(workspace, by)  # feedback can decide a conflict
    record = with_feedback(rule.record, feedback_by_rule(workspace).get(rule.id, ()))
    event = FeedbackGiven(rule_id=rule.id, hit=fold_name(result) == "hit", by=by, note=note.strip())
    workspace.ledger.append(event, now=now)
    before, after = (
        pool_entry(rule, one, {}, limits, workspace.today(now))
        for one in (record, with_feedback(record, [(workspace.today(now), event.hit)]))
    )
    hits, trials = after.record.hits, after.record.trials
    if as_json:
        print_json({"rule_id": rule.id, "hits": hits, "trials": trials, "precedence": after.precedence})
        return
    moved = f" (it was {before.precedence})" if before.precedence != after.precedence else ""
    say(
        f"{rule.id} was right in {hits} of {trials}: H {hits / trials:.2f}, precedence {after.precedence}{moved}."
    )


@app.command()
def extract(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help="Without one, the passages that have not been read yet.")] = "",
    count: Annotated[int, typer.Option("-k", min=1, max=10_000, help="How many passages to read.")] = 20,
    task_type: TaskType = "",
    audience: Audience = "",
    as_of: AsOf = "",
    as_json: AsJson = False,
) -> None:
    """Propose rules from the library's passages. Each new passage costs one call of the writer."""
    from tasks.evidence.library import open_library
    from tasks.evolution.extraction import Extractor
    from tasks.evolution.proposals import close_outdated
    from tasks.models.meter import PoolMeter
    from tasks.models.roles import model_for, required

    workspace, now, task_type = workspace_of(context).validated(), datetime.now(UTC), fold_name(task_type)
    check_task_type(workspace, task_type)
    require_library(workspace)
    writer = required(model_for(workspace, "writer", task_type, PoolMeter(workspace.ledger)))
    close_outdated(workspace, now)  # or a proposal that can no longer be accepted would block its successor
    library, scope = open_library(workspace), scope_given(workspace, as_of, audience)
    extractor = Extractor(workspace, writer, workspace.settings.mask(task_type), now)
    found = library.passages(query, scope, count) if query.strip() else extractor.unread(library, scope)
    passages, left = found[:count], sum(not extractor.masked(one.domain) for one in found[count:])
    outcomes = list(extractor.extract(passages))
    if as_json:
        print_json({"passages": len(passages), "left": left, "outcomes": [o.model_dump() for o in outcomes]})
    elif outcomes:
        print_outcomes(outcomes, f"Passages: {len(passages)}")
        if left:
            say(f"Passages left: {left}. Run this again to go on.")
    else:
        say("No passage matches." if query.strip() else "No passage is left to read.")
    if any(one.fate in ("not_read", "unusable") for one in outcomes):
        raise typer.Exit(Exit.UNFINISHED)
