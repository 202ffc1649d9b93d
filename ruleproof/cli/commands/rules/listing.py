"""`ruleproof rules`: list, show and test."""

from collections import Counter
from typing import Annotated

import typer

from gates.decision.pool import PoolEntry, check_task_type, load_pool, pool_entry
from rule_pool.detectors.sources import Sources
from rule_pool.documents import parse
from rule_pool.rules.rule import Rule
from rule_pool.workspace import Workspace
from ruleproof.cli.common import (
    AsJson,
    Exit,
    TaskType,
    count,
    print_json,
    print_table,
    rule_named,
    say,
    workspace_of,
)
from tasks.check.text_check import try_rule

app = typer.Typer()


@app.command("list")
def list_rules(context: typer.Context, task_type: TaskType = "", as_json: AsJson = False) -> None:
    """List the active rules, or those of one task type."""
    workspace = workspace_of(context)
    check_task_type(workspace, task_type)
    pool = load_pool(workspace, task_type, workspace.today()).values()
    if as_json:
        print_json({"rules": [entry.as_json() for entry in pool]})
        return
    print_table(
        ("Rule", "Risk", "Checked by", "Precedence", "Name", "Notes"),
        (
            (one.rule.id, one.rule.risk, _checked_by(one.rule), one.precedence, one.rule.name, _notes(one))
            for one in pool
        ),
    )
    others = len(workspace.rules) - len(pool)
    left_out = f" Not shown: {others} draft, retired or of another type." if others else ""
    say(f"{count(len(pool), 'rule')}.{left_out}")


@app.command()
def show(context: typer.Context, rule_id: str, task_type: TaskType = "", as_json: AsJson = False) -> None:
    """Show one rule: its text, where it lives, and how it is checked."""
    from rule_pool.rules.editing import as_yaml

    workspace = workspace_of(context)
    today = workspace.today()
    rule = rule_named(workspace.rules, rule_id)
    check_task_type(workspace, task_type)
    entry = load_pool(workspace, task_type, today).get(rule.id)
    entry = entry or pool_entry(rule, rule.record, {}, workspace.settings.experience, today)
    rule = rule.model_copy(update={"record": entry.record})
    if as_json:
        print_json(rule.model_dump(mode="json", exclude={"id", "imported"}) | entry.as_json())
        return
    facts = rule.model_dump(mode="json", exclude={"id", "name", "text", "imported"}, exclude_defaults=True)
    derived = {"risk": rule.risk, "checked_by": _checked_by(rule), "precedence": entry.precedence}
    say(f"{rule.id} {rule.name}\n\n{rule.text}\n\n{as_yaml(derived | facts)}")
    if notes := _notes(entry):
        say(f"\nNote: {notes}")


@app.command("test")
def test_rules(
    context: typer.Context,
    rule_ids: Annotated[list[str] | None, typer.Argument(help="Only these rules.")] = None,
    review: Annotated[
        bool, typer.Option("--review", help="Also ask the reviewer about judged rules.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check each rule against its own good and bad examples."""
    workspace = workspace_of(context)
    named = [rule_named(workspace.rules, id) for id in rule_ids or ()]
    rules = named or [rule for rule in workspace.rules if rule.status != "retired"]
    cases = [
        {
            "rule_id": rule.id,
            "label": label,
            "text": text,
            "result": _result(workspace, rule, label, text, review),
        }
        for rule in rules
        for label, texts in rule.examples
        for text in texts
    ]
    results = Counter(case["result"] for case in cases)
    bare = [rule.id for rule in rules if not rule.examples.good and not rule.examples.bad]
    if as_json:
        print_json({"examples": cases, "without_examples": bare})
    else:
        for case in cases:
            if case["result"] in ("failed", "unknown"):
                fault = {"good": "was flagged", "bad": "was missed"}[case["label"]]
                fault = fault if case["result"] == "failed" else "could not be checked"
                say(f"{case['rule_id']}: a {case['label']} example {fault}: {' '.join(case['text'].split())}")
        hint = " Add --review to try the judged rules." if results["untried"] else ""
        say(
            f"{count(results['passed'], 'example')} passed, {results['failed']} failed, "
            f"{results['unknown'] + results['untried']} not checked. "
            f"{count(len(bare), 'rule')} without examples.{hint}"
        )
    unfinished = results["unknown"] or not results["passed"]
    raise typer.Exit(Exit.NO if results["failed"] else Exit.UNFINISHED if unfinished else Exit.DONE)


def _result(workspace: Workspace, rule: Rule, label: str, text: str, review: bool) -> str:
    """`passed`, `failed`, `unknown`, or `untried` where only the reviewer could tell."""
    document, judge = parse(text), None
    if review and rule.judged:
        from tasks.check.cache import CachedReviewer

        judge = CachedReviewer(workspace, next(iter(rule.task_types), ""), document, trial=True).judge
    status = try_rule(rule, document, judge).status
    if status == "violated":
        return "passed" if label == "bad" else "failed"
    if any(isinstance(check, Sources) for check in rule.check) or (rule.judged and not review):
        return "untried"
    if status == "unknown" and document.has_prose:  # a good example may be all code
        return "unknown"
    return "passed" if label == "good" else "failed"


def _checked_by(rule: Rule) -> str:
    if not rule.check:
        return "judge"
    return "detector, judge" if rule.judged else "detector"


def _notes(entry: PoolEntry) -> str:
    return "; ".join(("masked", *entry.warnings) if entry.masked else entry.warnings)
