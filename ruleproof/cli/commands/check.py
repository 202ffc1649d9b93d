"""`ruleproof check`. What is slow to load is imported on use."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from rule_pool.folders import Folders
from rule_pool.system.errors import InputError
from ruleproof.cli.common import (
    AsJson,
    Encoding,
    Exit,
    TaskType,
    count,
    print_json,
    rule_named,
    say,
    workspace_of,
)
from ruleproof.cli.file_check import STDIN, Checker
from ruleproof.cli.output.findings import print_findings
from ruleproof.cli.output.github import print_annotations
from ruleproof.cli.output.results import Checked, Results
from ruleproof.cli.output.sarif import sarif
from ruleproof.cli.parallel import check_each
from tasks.check.baseline import Baseline
from tasks.check.claims import rules_by_id
from tasks.check.document import Estimate
from tasks.check.since import Since

app = typer.Typer()


class Output(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"
    github = "github"


class Tier(StrEnum):
    L1 = "L1"
    L2 = "L2"
    L3 = "L3"


@app.command()
def check(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(help="Files or folders; - for standard input.")],
    task_type: TaskType = "",
    rule: Annotated[list[str] | None, typer.Option(metavar="ID", help="Check only this rule.")] = None,
    audience: Annotated[str, typer.Option(help="Also let it cite the sources for this audience.")] = "",
    review: Annotated[
        bool, typer.Option("--review", help="Also ask the reviewer about judged rules.")
    ] = False,
    critics: Annotated[
        bool,
        typer.Option("--critics", help="As --review, and ask the critics about reasoning and structure."),
    ] = False,
    only_estimate: Annotated[
        bool, typer.Option("--estimate", help="Say what --review would cost, and call no model.")
    ] = False,
    fix: Annotated[bool, typer.Option("--fix", help="Make the safe fixes, then check.")] = False,
    unsafe_fixes: Annotated[
        bool, typer.Option("--unsafe-fixes", help="With --fix, also make those that nobody has confirmed.")
    ] = False,
    since: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Report only findings that are new since this Git commit."),
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(help="Report only findings that are not in this file.")
    ] = None,
    write_baseline: Annotated[Path | None, typer.Option(help="Record today's findings in this file.")] = None,
    force_exclude: Annotated[
        bool,
        typer.Option("--force-exclude", help="Leave out rulebooks and the library even if they are named."),
    ] = False,
    annotate: Annotated[
        Path | None, typer.Option(help="Save a copy of the Word file here, with a comment at each finding.")
    ] = None,
    fail_on: Annotated[
        Tier, typer.Option(case_sensitive=False, help="The lowest risk that fails.")
    ] = Tier.L1,
    output: Annotated[
        Output, typer.Option("--format", case_sensitive=False, help=f"One of {', '.join(Output)}.")
    ] = Output.text,
    as_json: AsJson = False,
    encoding: Encoding = None,
) -> None:
    """Check Markdown, reStructuredText, AsciiDoc, text, HTML and Word documents against the rules."""
    workspace = workspace_of(context)
    rules = rules_by_id(workspace)
    output = Output.json if as_json else output
    _refuse_clashes(
        paths, fix, {"--since": since, "--baseline": baseline, "--write-baseline": write_baseline}
    )
    if unsafe_fixes and not fix:
        raise InputError("--unsafe-fixes changes nothing by itself.", hint="Add --fix.")
    if annotate:
        from ruleproof.cli.output.word_comments import check_names

        check_names(paths, annotate)
    folders = Folders(workspace, fix=fix)
    files = folders.documents(paths, force_exclude=force_exclude)
    recording = Baseline(write_baseline, workspace.root, may_be_new=True) if write_baseline else None
    review, panel = review or critics, None
    if critics:
        from tasks.check.file_critics import Panel

        panel = Panel(workspace, task_type)
    checker = Checker(
        workspace,
        task_type,
        frozenset(rule_named(rules.values(), id).id for each in rule or () for id in each.split(",")),
        encoding,
        review,
        Baseline(baseline, workspace.root) if baseline else None,
        None if since is None else Since(since, _folder_of(paths[0])),
        with_marks=output == Output.sarif or bool(recording),
        panel=panel,
        audience=audience,
        unsafe_fixes=unsafe_fixes,
    )
    if panel:
        rules[panel.rule.id] = panel.rule
    files = folders.without(files, checker.is_untouched, f"unchanged since {since}")
    if only_estimate:
        _print_estimate([one for file in files for one in checker.estimates(file)], output)
        return
    if fix or review or STDIN in files:  # two names may be one file, and reviews share a cache and a limit
        checked = [checker.check(file, fix=fix and folders.may_rewrite(file)) for file in files]
    else:
        checked = check_each(partial(checker.check, fix=False), files)
    results = Results(workspace, checked, rules, folders)
    if annotate and checked and not checked[0].error:
        from ruleproof.cli.output.word_comments import save_annotated

        save_annotated(checked[0], results.worded, annotate)
    _print(results, output, brief=bool(recording))
    if recording:
        recorded = count(sum(_record(one, recording) for one in checked), "finding")
        recording.save()
        say(f"Recorded {recorded}. From now on, add --baseline {write_baseline}.", err=output != Output.text)
    is_chosen_by_git = bool(since or force_exclude)
    raise typer.Exit(_exit_code(results, None if recording else fail_on, chosen_by_git=is_chosen_by_git))


def _refuse_clashes(paths: list[Path], fix: bool, comparisons: Mapping[str, object]) -> None:
    given = [option for option, value in comparisons.items() if value is not None]
    if len(given) > 1:
        raise InputError(f"{' and '.join(given)} do not go together.", hint="Choose one.")
    if STDIN in paths and fix:
        raise InputError("--fix cannot rewrite standard input.", hint="Name a file.")
    if STDIN in paths and given:
        raise InputError(
            f"{given[0]} goes by the names of files, and standard input has none.", hint="Name a file."
        )


def _folder_of(path: Path) -> Path:
    return next(folder for folder in (path.resolve(), *path.resolve().parents) if folder.is_dir())


def _record(result: Checked, baseline: Baseline) -> int:
    """A rule that could not be checked this time keeps what it had."""
    settled = {
        row.rule_id: result.marks.get(row.rule_id, ()) for row in result.rows if row.status != "unknown"
    }
    baseline.replace(Path(result.path), settled)
    return sum(map(len, settled.values()))


def _print(results: Results, output: Output, *, brief: bool) -> None:
    if output == Output.json:
        print_json(results.as_json())
    elif output == Output.sarif:
        print_json(sarif(results))
        for line in results.folders.lines():
            say(line, err=True)
    elif output == Output.github:
        print_annotations(results)
    else:
        print_findings(results, brief=brief)
    for file in results.files:
        if file.error:
            say(f"ruleproof: {file.error}", err=True)


def _exit_code(results: Results, fail_on: Tier | None, *, chosen_by_git: bool) -> Exit:
    rows, rules = results.rows, results.rules
    if any(file.error for file in results.files):
        return Exit.ERROR
    if fail_on and any(row.status == "violated" and row.risk >= fail_on for row in rows):
        return Exit.NO
    if chosen_by_git and (rows or not results.files) and all(row.status == "not_applicable" for row in rows):
        return Exit.DONE  # a commit need not touch anything that the rules are for
    tried = [row for row in rows if row.observer or (row.status == "unknown" and rules[row.rule_id].check)]
    failed = any(row.status == "unknown" and row.observer for row in tried)
    return Exit.UNFINISHED if failed or not tried else Exit.DONE


def _print_estimate(each: Sequence[Estimate], output: Output) -> None:
    calls, characters = sum(one.calls for one in each), sum(one.prompt_characters for one in each)
    cost = None if any(one.cost is None for one in each) else sum(one.cost or 0 for one in each)
    if output == Output.text:
        price = "cost unknown" if cost is None else f"about ${cost:.4f}"
        say(f"Model calls: {calls}; prompt characters: {characters:,}; {price}.")
    else:
        print_json({"calls": calls, "prompt_characters": characters, "cost": cost})
