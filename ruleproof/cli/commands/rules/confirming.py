"""`ruleproof rules confirm`: a person says that a rule's detectors do what its text means."""

import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from rule_pool.rules.manifest import split_source
from rule_pool.rules.rule import Rule
from rule_pool.system.errors import InputError
from rule_pool.system.files import read_text
from rule_pool.workspace import Workspace
from ruleproof.cli.common import count, rule_named, say, workspace_of

_QUESTION = "Right? [y]es, [n]o and leave it to the judge, [s]kip, yes to [a]ll the rest, [q]uit: "

app = typer.Typer()


@app.command("confirm")
def confirm_rules(
    context: typer.Context,
    rule_ids: Annotated[
        list[str] | None, typer.Argument(help="Without one, it asks about each imported rule in turn.")
    ] = None,
    source: Annotated[
        Path | None, typer.Option("--from", help="Only the rules imported from this file or folder.")
    ] = None,
    pages: Annotated[
        list[Path] | None, typer.Option(help="Where to show findings from, if not the workspace.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm them all without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show them all, and change nothing.")] = False,
) -> None:
    """Say that rules' detectors, examples and cases fit their text. It makes their fixes safe, and clears `stale`."""
    from gates.approval.answers import local_identity
    from ruleproof.cli.output.samples import described
    from ruleproof.sample_pages import SamplePages
    from tasks.evolution.confirming import settle

    workspace = workspace_of(context)
    rules = _chosen(workspace, rule_ids or (), source)
    guesses = [rule.guessed for rule in rules if rule.guessed.check]
    sample = SamplePages(workspace, pages or ()) if guesses else None
    found = sample.findings(guesses) if sample else {}
    answer = "a" if yes or (rule_ids and not sys.stdin.isatty()) else ""  # a script names what it means
    answers = {rule.id: True for rule in rules if rule.id not in found and not dry_run}
    for rule in sorted(guesses, key=lambda rule: -len(found[rule.id])):
        say(
            f"{sample and described(workspace, sample, rule, found[rule.id])}\n",
            err=answer == "a" and not dry_run,
        )
        answer = "s" if dry_run else "a" if answer == "a" else _ask()
        if answer == "q":
            break
        if answer != "s":
            answers[rule.id] = answer != "n"
    given = [(rule, answers[rule.id]) for rule in rules if rule.id in answers]
    changed = settle(workspace, given, local_identity(), datetime.now(UTC), cases_too=bool(rule_ids))
    for rule, is_right in given:
        if rule.id in changed:
            say(f"{rule.id} has changed since it was shown, so it stays as it is.")
        else:
            say(f"Confirmed {rule.id}." if is_right else f"Left {rule.id} to the judge.")
    if left := len(rules) - len(answers):
        say(f"Not confirmed: {count(left, 'rule')}. `check --fix` makes none of their fixes.")
    elif not rules:
        say("No imported detector is waiting to be confirmed.")


def _chosen(workspace: Workspace, rule_ids: Sequence[str], source: Path | None) -> list[Rule]:
    from tasks.importing.report import original_of

    if rule_ids and source:
        raise InputError("Ids and --from do not go together.", hint="Give one of the two.")
    if rule_ids:
        return list({rule.id: rule for rule in (rule_named(workspace.rules, id) for id in rule_ids)}.values())
    rules = [rule for rule in workspace.rules if rule.status != "retired"]
    if source:
        books = {split_source(rule.source)[0] for rule in rules}
        origins = {book: original_of(read_text(workspace.root / book)) or book for book in books}
        wanted = {
            book
            for book in books
            if (workspace.root / origins[book]).resolve().is_relative_to(source.resolve())
        }
        if not wanted:
            raise InputError("No rule comes from here.", where=source, hint="Name a file that you imported.")
        rules = [rule for rule in rules if split_source(rule.source)[0] in wanted]
    return [rule for rule in rules if rule.guessed.check]


def _ask() -> str:
    """The end of the input is no yes."""
    while True:
        typer.echo(_QUESTION, nl=False)
        line = sys.stdin.readline()
        if not line or line.strip().lower() in ("y", "n", "s", "a", "q", "yes", "no", "skip", "all", "quit"):
            say()
            return line.strip().lower()[:1] or "q"
