"""`ruleproof rules import`."""

from collections import Counter
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rule_pool.rules.rule import Rule
from rule_pool.settings import SETTINGS_FILE
from rule_pool.system.errors import InputError, RefusedError
from rule_pool.workspace import Workspace
from ruleproof.cli.commands.setup import STARTER
from ruleproof.cli.common import (
    AsJson,
    Encoding,
    count,
    print_json,
    print_table,
    say,
    workspace_of,
)

if TYPE_CHECKING:
    from tasks.importing.report import Report

app = typer.Typer()


@app.command("import")
def import_files(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(help="Guides, term lists (CSV, .xlsx), Vale rules, manifest.jsonl, or folders."),
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and write nothing.")] = False,
    encoding: Encoding = None,
    columns: Annotated[
        str,
        typer.Option(
            help="A term list's columns, by header or number, as in avoid=Old,use=New or en=1,zh=2."
        ),
    ] = "",
    compile_rest: Annotated[
        bool,
        typer.Option(
            "--compile", help="Have the writer read each rule that needs a judge, and propose detectors."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Add the rules of existing rulebooks to rules.yaml. Run it again when they change."""
    from tasks.importing import import_rules

    if dry_run and compile_rest:
        raise InputError("--compile opens proposals, which --dry-run cannot.", hint="Give one of the two.")
    found = workspace_of(context) if context.obj else Workspace.nearest()
    workspace, is_new = found or Workspace(Path.cwd()), not found  # outside any, this folder becomes one
    settings = (STARTER / SETTINGS_FILE).read_text("utf-8")
    report = import_rules(
        workspace.root, paths, write=not dry_run, encoding=encoding, columns=columns, settings=settings
    )
    if is_new and not dry_run:
        say(f"Made a workspace in {workspace.root}.", err=True)
    if not as_json:
        _print_report(report, dry_run)
        is_unread = not compile_rest and any(not rule.has_detector for rule in report.rules)
        if is_unread and not is_new and (writer := workspace.settings.agent_name("writer", "default")):
            say(f"No model read this. To have {writer} read each rule and propose detectors, add --compile.")
    ids = {rule.rule_id for rule in report.rules}
    compiled = {"compiled": _compile(workspace, ids, quiet=as_json)} if compile_rest else {}
    if as_json:
        print_json(asdict(report) | compiled)


def _print_report(report: "Report", dry_run: bool) -> None:
    changed = [rule for rule in report.rules if rule.action != "unchanged" or rule.note]
    print_table(("Rule", "Action", "Name", "Notes"), ((r.rule_id, r.action, r.name, r.note) for r in changed))
    for skipped in report.skipped:
        say(f"Skipped {skipped.where} {skipped.what}: {skipped.reason}")
    if report.glossary:
        say(f"New in the glossary, in {SETTINGS_FILE}: {count(len(report.glossary), 'term')}.")
    actions = Counter(rule.action for rule in report.rules)
    done = ", ".join(f"{number} {action}" for action, number in actions.items())
    say(
        f"Rules: {done or 'none'}. Skipped: {len(report.skipped)}.{' Nothing was written.' if dry_run else ''}"
    )
    if not report.rules:
        return
    live = [rule for rule in report.rules if rule.action != "retired"]
    checked = sum(rule.has_detector for rule in live)
    rest = " The rest need a model: `check --review` judges them." if checked < len(live) else ""
    say(f"With a detector, which `ruleproof check FILE` runs: {checked} of {len(live)}.{rest}")
    if checked and changed and not dry_run:
        say("New detectors are guesses, and fix nothing until you have seen them: `ruleproof rules confirm`.")


def _compile(workspace: Workspace, ids: set[str], *, quiet: bool) -> list[dict[str, Any]]:
    """Each outcome is shown as it comes, since a model may take a while over every rule."""
    from ruleproof.cli.output.samples import described
    from ruleproof.sample_pages import SamplePages
    from tasks.evolution.compiling import compile_rule

    pages, outcomes = SamplePages(workspace), list[dict[str, Any]]()
    for rule in (
        rule for rule in workspace.rules if rule.id in ids and rule.status == "active" and rule.judged
    ):
        try:
            event = compile_rule(workspace, rule, datetime.now(UTC))
        except RefusedError as error:
            outcomes.append({"rule_id": rule.id, "refused": str(error)})
            shown = str(error)
        else:
            detectors = event.change.fields["check"] if event.change else []
            tried = Rule.model_validate(dict(rule) | {"check": detectors})
            samples = pages.findings([tried])[rule.id]
            keys = {"line", "quote", "note"}
            findings = [{"path": str(one.path)} | one.evidence.model_dump(include=keys) for one in samples]
            proposed = {"proposal": event.id, "check": detectors, "evidence": event.evidence}
            outcomes.append({"rule_id": rule.id, **proposed, "findings": findings})
            shown = (
                f"\n{event.id}: {described(workspace, pages, tried, samples)}\n  {' '.join(event.evidence)}"
            )
        if not quiet:
            say(shown)
    if not quiet:
        opened = sum("proposal" in outcome for outcome in outcomes)
        say(f"\n{count(opened, 'proposal')}. To use one: ruleproof proposals accept ID")
    return outcomes
