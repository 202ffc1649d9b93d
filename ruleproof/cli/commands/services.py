"""The commands that keep running."""

import os
import time
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from gates.approval.page_address import page_url, running_page
from rule_pool.system.errors import InputError, ServiceError
from rule_pool.workspace import Workspace
from ruleproof.cli.common import say, workspace_of

if TYPE_CHECKING:
    from flows.runtime.address import Address

app = typer.Typer()

Limit = Annotated[int, typer.Option(min=1, help="How many runs a worker takes at once.")]


@app.command()
def up(
    context: typer.Context,
    port: Annotated[int, typer.Option(help="The port of the UI and API, on 127.0.0.1.")] = 4200,
    workers: Annotated[int, typer.Option(min=0, help="How many workers to start.")] = 1,
    limit: Limit = 2,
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
def listen(context: typer.Context) -> None:
    """Run only the Slack listener and the reconciler, beside the server at PREFECT_API_URL."""
    from flows.runtime import processes, service

    workspace = _opened(context)
    with processes.interruptible():
        service.listen(workspace, _server(workspace), partial(_print_where, workspace))


@app.command()
def worker(context: typer.Context, limit: Limit = 2) -> None:
    """Run one more worker, for `up` or for the server at PREFECT_API_URL."""
    from flows.runtime import processes, service
    from flows.runtime.address import point_at

    workspace = _opened(context)
    point_at(workspace, _server(workspace))
    with (
        processes.interruptible(),
        processes.start_worker(workspace, limit, f"worker-{os.getpid()}") as child,
    ):
        say(f"Working; the log is {child.log}. Ctrl-C stops it.")
        while True:
            service.check_on([child], child.log)
            time.sleep(1)


def _opened(context: typer.Context) -> Workspace:
    from flows.runtime.foreground import show_progress

    show_progress()
    return workspace_of(context).validated()


def _server(workspace: Workspace) -> "Address":
    from flows.runtime.address import server_in_use

    if not (address := server_in_use(workspace)):
        raise InputError("No Prefect server is named.", hint="Set PREFECT_API_URL, or use `ruleproof up`.")
    if not address.answers():
        raise ServiceError("The Prefect server does not answer.", where=address.ui)
    return address


def _print_where(workspace: Workspace, address: "Address") -> None:
    """The password itself is not printed, since this output often goes to a log."""
    channel = workspace.settings.slack.channel
    say(f"Prefect UI  {address.ui}/v2/deployments")
    if address.password:
        say(f"Password    in {workspace.state / 'up.json'}")
    if page := page_url(workspace):
        say(f"Review page {page}, after `ruleproof login PERSON`")
    say(f"Slack       {f'channel {channel}' if channel else 'not set up; answer with `ruleproof inbox`'}")
    say("Ready. Ctrl-C stops everything.")
