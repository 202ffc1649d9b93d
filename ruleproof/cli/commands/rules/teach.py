"""`ruleproof rules teach`: turning the user's own sentences into golden cases."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rule_pool.documents import read_document
from rule_pool.folders import Folders
from rule_pool.rules.rule import Rule
from ruleproof.cli.common import count, rule_named, say, workspace_of

if TYPE_CHECKING:
    from rule_pool.health.golden import Case
    from tasks.evolution.teaching import Teaching

app = typer.Typer()


@app.command()
def teach(
    context: typer.Context,
    rule_id: str,
    paths: Annotated[list[Path], typer.Argument(help="Your own documents, or folders of them.")],
    by: Annotated[str, typer.Option(metavar="AGENT", help="Have this model label them.")] = "",
    most: Annotated[int, typer.Option("--count", min=1, help="How many sentences to label.")] = 40,
) -> None:
    """Label the sentences that a rule's judge is least sure of, and save them under cases/."""
    from gates.decision.judge_record import doubt_about
    from rule_pool.health.golden import file_for
    from tasks.evolution.teaching import Teaching

    workspace = workspace_of(context)
    rule = rule_named(workspace.rules, rule_id)
    files = Folders(workspace, fix=False).documents(paths)
    teaching = Teaching(workspace, rule, map(read_document, files))
    rounds = teaching.labelled_by(teaching.teacher(by), most) if by else _ask(teaching, rule, most)
    say(f"{rule.id} {rule.name}: {' '.join(rule.text.split())}")
    say(f"Reading {count(len(teaching.waiting), 'sentence')}.")
    _say_record(teaching)
    saved = 0
    for cases in rounds:
        saved += len(cases)
        for case in cases if by else ():
            say(f"  {'breaks it' if case.violated else 'keeps it '}  {case.text}")
        _say_record(teaching)
    say(f"\nSaved {count(saved, 'model-labelled case' if by else 'case')} in {file_for(workspace, rule)}.")
    if not teaching.judge.keeps_own_record:
        say("Run `ruleproof calibrate` to measure the judge on them.")
    else:
        doubt = doubt_about(teaching.record(), workspace.settings.calibration)
        say(doubt or teaching.judge.gap_in_record(rule) or "The judge may now pass texts under this rule.")


def _say_record(teaching: "Teaching") -> None:
    if teaching.judge.keeps_own_record and (record := teaching.record()):
        say(f"Record: {record}.")


def _ask(teaching: "Teaching", rule: Rule, most: int) -> Iterator[list["Case"]]:
    from rule_pool.health.golden import Case

    for number in range(1, most + 1):
        if not (texts := teaching.take(1)):
            return
        say(f"\n{number}/{most}  {texts[0]}")
        typer.echo("Does it break the rule? [y]es, [n]o, [s]kip, [q]uit: ", nl=False)
        say(key := _key())
        if key == "q":
            return
        if key != "s":
            cases = [Case(rule, texts[0], key == "y", "taught")]
            teaching.learn(cases)
            yield cases


def _key() -> str:
    """Other keys are ignored, and the end of the input quits."""
    while True:
        try:
            key = (typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower() or "q"
        except (EOFError, KeyboardInterrupt):
            return "q"
        if key in ("y", "n", "s", "q"):
            return key
