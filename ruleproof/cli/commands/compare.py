"""Comparing any two files as an original and its edition."""

from pathlib import Path
from typing import Annotated

import typer

from rule_pool.documents import read_document
from rule_pool.records import Evidence
from rule_pool.rules.selection import edition_rule
from rule_pool.system.errors import InputError
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace
from ruleproof.cli.common import AsJson, Encoding, Exit, TaskType, print_json, print_table, say, workspace_of

app = typer.Typer()

_SHOWN = 300


@app.command()
def compare(
    context: typer.Context,
    original: Path,
    edition: Path,
    review: Annotated[bool, typer.Option("--review", help="Have the reviewer compare meaning too.")] = False,
    task_type: TaskType = "",
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Compare a text with its translation: figures, links, footnotes, code, tables, sections and terms."""
    from rule_pool.job_secrets import sensitive_rules
    from tasks.editions.differences import differences, paired

    workspace = workspace_of(context) if review or context.obj else Workspace.nearest()
    documents = [read_document(path, encoding) for path in (original, edition)]
    if not documents[0].has_prose:
        raise InputError("There is no text to compare with.", where=original)
    pairs, unchecked = paired(*documents), ""
    found = differences(pairs, workspace.settings.glossary if workspace else {})
    if workspace and review:
        from tasks.editions.meaning import compare_meaning
        from tasks.models.roles import model_for, must_be_set

        reviewer = must_be_set(model_for(workspace, "reviewer", task_type), "reviewer")
        in_meaning, unchecked = compare_meaning(reviewer, edition_rule(workspace.settings), pairs)
        found = [one for one in found if one.sure or unchecked] + in_meaning
    if workspace:
        secrets = sensitive_rules(workspace, task_type)
        secrets = secrets.matched_in(documents[0], (one.original for one in found if one.original))
        found = secrets.matched_in(documents[1], (one.edition for one in found if one.edition))(found)
    sure, doubts = [one for one in found if one.sure], [one for one in found if not one.sure]
    if as_json:
        lists = {"differences": sure, "uncompared": doubts}
        dumped = {key: [one.model_dump() for one in each] for key, each in lists.items()}
        print_json({**dumped, "unchecked": unchecked or None})
    elif found:
        rows = ((one.kind, one.note, _side(one.original), _side(one.edition)) for one in found)
        title = f"Differences: {len(sure)}" + f". Could not compare: {len(doubts)}" * bool(doubts)
        print_table(("Kind", "Difference", "Original", "Edition"), rows, title)
    else:
        say("No differences." if review and not unchecked else "No differences in what code can compare.")
    if unchecked:
        say(f"ruleproof: Meaning was not fully compared: {unchecked}.", err=True)
    raise typer.Exit(Exit.NO if sure else Exit.UNFINISHED if doubts or unchecked else Exit.DONE)


def _side(words: Evidence | None) -> str:
    return f"{words.line}: {clipped(words.quote, _SHOWN)}" if words else ""
