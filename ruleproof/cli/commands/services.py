"""The commands that keep running."""

import os
import threading
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from gates.approval.page_address import page_url, running_page
from rule_pool.system.errors import InputError
from rule_pool.workspace import Workspace
from ruleproof.cli.common import say, workspace_of

if TYPE_CHECKING:
    from flows.runtime.address import Address

app = typer.Typer()

Limit = Annotated[int, typer.Option(min=1, help="How many runs a worker takes at once.")]
FromGit = Annotated[
    bool,
    typer.Option("--from-git", help="Have workers clone origin's branch, and keep this clone up to date."),
]
_PAGE_PORT = 4201
_LIMIT = 2


@app.command()
def up(
    context: typer.Context,
    port: Annotated[int, typer.Option(help="The port of the UI and API, on 127.0.0.1.")] = 4200,
    workers: Annotated[int, typer.Option(min=0, help="How many workers to start.")] = 1,
    limit: Limit = _LIMIT,
) -> None:
    """Start the Prefect server and UI, the deployments, a worker, the review page and the Slack listener."""
    from flows.runtime import processes, service
    from ruleproof.web.server import serving

    workspace = _opened(context)
    say("Starting Prefect…", err=True)
    chosen = workspace.settings.web.port
    with processes.interruptible(), ExitStack() as stack:

        def ready(address: "Address") -> None:
            if not running_page(workspace):
                stack.enter_context(serving(workspace, [chosen] if chosen else [port + 1, 0]))
            _print_where(workspace, address)

        service.up(workspace, port, workers, limit, ready)
    say("Stopped. Jobs go on at the next start.", err=True)


@app.command()
def listen(context: typer.Context, from_git: FromGit = False) -> None:
    """Wake answered jobs and listen to Slack, beside your own Prefect server and workers."""
    from flows.runtime import processes, service
    from flows.runtime.address import use_profile

    workspace = _opened(context)
    if not os.environ.get("PREFECT_API_URL"):
        use_profile()
    with processes.interruptible():
        service.listen(
            workspace, _server(workspace), from_git, partial(_print_where, workspace), take_over=True
        )


@app.command()
def worker(context: typer.Context, limit: Limit = _LIMIT) -> None:
    """Run one more worker on this workspace, for `up` or for the server at PREFECT_API_URL."""
    from flows.runtime import processes, service

    workspace = _opened(context)
    with processes.interruptible():
        service.work(
            workspace,
            _server(workspace),
            limit,
            lambda log: say(f"Working; the log is {log}. Ctrl-C stops it."),
        )


@app.command()
def web(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(help=f"Its port, if not {_PAGE_PORT} or [web] port.")] = None,
    from_git: FromGit = False,
) -> None:
    """Serve the review page, and start `up` or `listen` if neither is running."""
    from flows.locks import is_served
    from flows.runtime import processes, service
    from flows.runtime.address import server_in_use
    from ruleproof.web.server import serving

    workspace = _opened(context)
    with (
        processes.interruptible(),
        serving(workspace, [port or workspace.settings.web.port or _PAGE_PORT]) as url,
    ):
        if is_served(workspace.ledger):
            say(f"Review page {url}, after `ruleproof login PERSON`\nCtrl-C stops it.")
            threading.Event().wait()
        elif from_git or server_in_use(workspace):
            service.listen(
                workspace, _server(workspace), from_git, partial(_print_where, workspace), take_over=False
            )
        else:
            say("Starting Prefect…", err=True)
            service.up(workspace, 0, 1, _LIMIT, partial(_print_where, workspace))


def _opened(context: typer.Context) -> Workspace:
    from flows.runtime.foreground import show_progress

    show_progress()
    return workspace_of(context).validated()


def _server(workspace: Workspace) -> "Address":
    from flows.runtime.address import server_in_use

    if not (address := server_in_use(workspace)):
        raise InputError("No Prefect server is named.", hint="Set PREFECT_API_URL, or use `ruleproof up`.")
    return address


def _print_where(workspace: Workspace, address: "Address") -> None:
    """The password itself is not printed, since this output often goes to a log."""
    channel = workspace.settings.slack.channel
    say(f"Prefect UI  {address.page('deployments')}")
    if address.password:
        say(f"Password    in {workspace.state / 'up.json'}")
    if page := page_url(workspace):
        say(f"Review page {page}, after `ruleproof login PERSON`")
    say(f"Slack       {f'channel {channel}' if channel else 'not set up; answer with `ruleproof inbox`'}")
    say("Ready. Ctrl-C stops everything.")
