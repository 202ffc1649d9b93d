"""`library sync`, `library search` and `ask`: using the sources."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from gates.decision.pool import check_task_type
from rule_pool.library.source import Scope
from rule_pool.system.errors import InputError
from rule_pool.system.validation import fold_name, parse_date
from rule_pool.workspace import Workspace
from ruleproof.cli.common import AsJson, Exit, TaskType, print_json, print_table, say, workspace_of

if TYPE_CHECKING:
    from rule_pool.library.library import Library
    from rule_pool.library.vectors import Progress
    from tasks.evidence.research import Answer

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Index and search the source documents in library/.")
app.add_typer(group, name="library")

Audience = Annotated[str, typer.Option(help="Also use the sources that are meant only for this audience.")]
AsOf = Annotated[str, typer.Option(metavar="DATE", help="Use the sources that hold on this day, not today.")]
_BY_KEYWORD = "Search is by keyword only: no embedder is set under [library] in ruleproof.toml."


@group.command()
def sync(
    context: typer.Context,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Throw the index away and make it again.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Index what is new or changed, and drop what was deleted."""
    from tasks.evidence.library import library_of

    library = library_of(workspace_of(context))
    with _progress() as progress:
        done = library.sync(progress, rebuild=rebuild)
    if as_json:
        print_json(vars(done))
        return
    for problem in done.problems:
        say(problem, err=True)
    say(
        f"Sources: {done.sources}. Files added: {done.added}, changed: {done.changed}, removed: {done.removed}."
    )
    if not library.vectors:
        say(_BY_KEYWORD)


@group.command()
def search(
    context: typer.Context,
    query: str,
    count: Annotated[int, typer.Option("-k", min=1, max=10_000, help="How many hits to show.")] = 8,
    audience: Audience = "",
    as_of: AsOf = "",
    task_type: TaskType = "",
    as_json: AsJson = False,
) -> None:
    """Find the sources that may bear on a query."""
    from rule_pool.job_secrets import sensitive_rules

    workspace = workspace_of(context)
    scope = scope_given(workspace, as_of, audience)
    library = _open(workspace, query, task_type)
    hits = library.search(query, scope, count, workspace.settings.mask(fold_name(task_type)))
    hits = sensitive_rules(workspace).out_of(hits)
    if as_json:
        print_json({"hits": [hit.model_dump() for hit in hits], "by": library.method})
    elif hits:
        rows = ((hit.address, hit.line, hit.title, f"{hit.score:.2f}", hit.snippet) for hit in hits)
        print_table(("Source", "Line", "Title", "Score", "Snippet"), rows)
    else:
        say(f"No hits among the sources that hold on {scope.as_of} and are open to {audience or 'everyone'}.")


@app.command()
def ask(
    context: typer.Context,
    question: str,
    audience: Audience = "",
    as_of: AsOf = "",
    task_type: TaskType = "",
    trace: Annotated[bool, typer.Option("--trace", help="Show each search, read and refusal.")] = False,
    as_json: AsJson = False,
) -> None:
    """Answer a question from the library, with citations."""
    from rule_pool.job_secrets import sensitive_rules
    from tasks.evidence.research import investigate
    from tasks.evidence.trace import rows_of
    from tasks.models.roles import model_for, required

    workspace, task_type = workspace_of(context), fold_name(task_type)
    writer = required(model_for(workspace, "writer", task_type))
    _open(workspace, question, task_type)
    answer = investigate(
        workspace,
        writer,
        question,
        scope_given(workspace, as_of, audience),
        workspace.settings.mask(task_type),
    )
    answer = sensitive_rules(workspace).out_of(answer)
    moves = rows_of(answer.trace)
    if as_json:
        claims = [{"text": one.text, "grade": one.grade, "sources": one.sources} for one in answer.claims]
        print_json(
            {
                "found": answer.found,
                "answer": answer.text,
                "claims": claims,
                "stopped": answer.stopped,
                "trace": moves,
            }
        )
    else:
        if trace:
            print_table(("By", "Action", "Text", "Result"), (list(move.values()) for move in moves))
        say("\n".join(_lines(answer)))
    raise typer.Exit(Exit.UNFINISHED if answer.stopped else Exit.DONE)


def _lines(answer: "Answer") -> Iterator[str]:
    if not answer.found:
        yield "Not found in the library."
        if answer.stopped:
            yield f"The answer may still be there: the research ended because {answer.stopped}. See --trace."
        return
    for grade in ("stated", "derived", "unconfirmed"):
        if claims := [claim for claim in answer.claims if claim.grade == grade]:
            yield grade.capitalize()
            for claim in claims:
                yield f"  {claim.text} [{', '.join(claim.sources)}]" if claim.sources else f"  {claim.text}"
    cited = {source for claim in answer.claims for source in claim.sources}
    yield "Sources"
    for one in {one.doc_id: one for one in answer.passages if one.doc_id in cited}.values():
        yield f"  {one.doc_id}: {one.title}" + (f" ({one.standing})" if one.standing else "")


def require_library(workspace: Workspace) -> None:
    if not workspace.has_library:
        raise InputError("The library is empty.", where=workspace.root / "library", hint="Put sources there.")


def _open(workspace: Workspace, query: str, task_type: str) -> "Library":
    from tasks.evidence.library import library_of

    if task_type:
        check_task_type(workspace, task_type)
    if not query.strip():
        raise InputError("There is nothing to look for.", hint="Give some words.")
    require_library(workspace)
    library = library_of(workspace)
    with _progress() as progress:
        problems = library.sync(progress).problems
    if problems:
        say(f"Files with a problem: {len(problems)}. `ruleproof library sync` names them.", err=True)
    if not library.vectors:
        say(_BY_KEYWORD, err=True)
    return library


def scope_given(workspace: Workspace, as_of: str, audience: str) -> Scope:
    return Scope(parse_date(as_of) or workspace.today(), audience)


@contextmanager
def _progress() -> Iterator["Progress"]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
        task = bars.add_task("Looking for changes", total=None)
        yield lambda work, done, total: bars.update(task, description=work, completed=done, total=total)
