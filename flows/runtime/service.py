"""`up`, `web` and `listen`: everything that has to keep running, started and stopped together."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import yaml

from flows.locks import SERVICE_LOCK, claim, is_served
from flows.runtime.address import Address, announced, own_address, point_at, prefect_home
from flows.runtime.processes import POOL, Child, await_server, start_server, start_worker
from flows.runtime.source import pull_steps
from rule_pool.ledger.board import Board
from rule_pool.origin import follow_origin, mark_as_cloned, require_pushed
from rule_pool.system.errors import InputError, ServiceError
from rule_pool.system.files import digest, write_text
from rule_pool.system.secrets import redact
from rule_pool.workspace import Workspace
from tasks.stages.loop import follow_pull_requests

log = logging.getLogger("ruleproof")

_PACKAGE = Path(__file__).parent.parent
_DEPLOYED = "ruleproof-deployed"


def up(workspace: Workspace, port: int, workers: int, limit: int, ready: Callable[[Address], None]) -> None:
    with _only_service(workspace), ExitStack() as stack:
        address = own_address(workspace, port)
        point_at(workspace, address)
        with workspace.ledger.lock("prefect/start", seconds=300):
            server = stack.enter_context(start_server(workspace, address))
            await_server(server, address)
        _deploy(workspace, from_git=False)
        started = [
            stack.enter_context(start_worker(workspace, limit, f"worker-{n + 1}")) for n in range(workers)
        ]
        _serve(workspace, address, [server, *started], ready, from_git=False)


def listen(
    workspace: Workspace,
    address: Address,
    from_git: bool,
    ready: Callable[[Address], None],
    *,
    take_over: bool,
) -> None:
    """Beside a Prefect server and workers that the user runs. `take_over` lets it move them to this ledger."""
    with _only_service(workspace):
        _reach(workspace, address)
        from flows.home import check_home_is_free

        if not take_over:
            check_home_is_free(workspace)
        _deploy(workspace, from_git=from_git)
        _serve(workspace, address, [], ready, from_git=from_git)


def work(workspace: Workspace, address: Address, limit: int, ready: Callable[[Path], None]) -> None:
    """One more of Prefect's workers, given this workspace and the server's password."""
    _reach(workspace, address)
    with start_worker(workspace, limit, f"worker-{os.getpid()}") as child:
        ready(child.log)
        while True:
            _check_on([child], child.log)
            time.sleep(1)


def _reach(workspace: Workspace, address: Address) -> None:
    if not address.answers():
        hint = "Check PREFECT_API_URL, and PREFECT_API_KEY for Prefect Cloud."
        raise ServiceError("The Prefect server does not answer.", where=address.api, hint=hint)
    point_at(workspace, address)


@contextmanager
def _only_service(workspace: Workspace) -> Iterator[None]:
    with claim(workspace.ledger, SERVICE_LOCK) as ours:
        if not ours:
            raise InputError("`ruleproof up`, `web` or `listen` is already running for this workspace.")
        yield


def _deploy(workspace: Workspace, *, from_git: bool) -> None:
    """Apply prefect.yaml where it is missing or has changed. More often would undo edited schedules."""
    from prefect import get_client
    from prefect.client.schemas.actions import WorkPoolCreate
    from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
    from prefect.variables import Variable

    from flows.home import declare_home
    from flows.runtime.reconciler import DEPLOYMENT

    declare_home(workspace)
    mark_as_cloned(workspace, from_git)
    plan = yaml.safe_load((_PACKAGE / "prefect.yaml").read_text())
    text = yaml.safe_dump(plan | {"pull": pull_steps(workspace) if from_git else []})
    flows = ((_PACKAGE / name).read_text() for name in ("pipeline.py", "rule_health.py", "calibrate.py"))
    version = digest(text, *flows)
    with get_client(sync_client=True) as client:
        try:
            client.read_deployment_by_name(DEPLOYMENT)
            known = Variable.get(_DEPLOYED)
            is_by_hand = not (known or from_git)
            if known == version or is_by_hand:
                return
        except ObjectNotFound:
            from prefect.workers.process import ProcessWorker

            template = ProcessWorker.get_default_base_job_template()
            with suppress(ObjectAlreadyExists):
                client.create_work_pool(WorkPoolCreate(name=POOL, type="process", base_job_template=template))
    write_text(file := prefect_home(workspace) / "deployments.yaml", text)
    with Child(workspace, "deploy", "--no-prompt", "deploy", "--all", "--prefect-file", str(file)) as child:
        if child.process.wait():
            raise child.failure()
    Variable.set(_DEPLOYED, version, overwrite=True)


def _serve(
    workspace: Workspace,
    address: Address,
    children: Sequence[Child],
    ready: Callable[[Address], None],
    *,
    from_git: bool,
) -> None:
    from prefect import get_client

    from flows.home import declare_home, home_of
    from flows.runtime.form import Form
    from flows.runtime.reconciler import Reconciler
    from gates.slack.listener import listening
    from gates.slack.outbox import sync

    woken, stopped = threading.Event(), threading.Event()
    with (
        get_client(sync_client=True) as client,
        listening(workspace, lambda _: woken.set()),
        ExitStack() as stack,
    ):
        reconciler, board, form = Reconciler(workspace, client), Board(), Form(workspace, client)
        form.refresh()
        home = home_of(workspace)

        def run_url(job_id: str) -> str:
            run = reconciler.run_of(job_id)
            return address.page(f"runs/flow-run/{run}") if run else ""

        def post() -> None:
            sync(workspace.reloaded(), board.catch_up(workspace.ledger), datetime.now(UTC), run_url)

        def follow() -> None:
            follow_pull_requests(workspace.reloaded())

        def pull() -> None:
            follow_origin(workspace)
            require_pushed(workspace)

        def reconcile() -> None:
            nonlocal home
            woken.clear()
            if not is_served(workspace.ledger):  # the lock went with a restart of the database
                stack.enter_context(workspace.ledger.lock(SERVICE_LOCK))
            if home != (present := home_of(workspace.reloaded())):
                declare_home(workspace.reloaded())
                home = present
            reconciler.tick(datetime.now(UTC))
            form.refresh()

        # Slack gets a thread of its own, so that its rate limits never delay a wake-up.
        stack.callback(stopped.set)
        for chore, seconds in ({post: 1, follow: 60} | ({pull: 10} if from_git else {})).items():
            threading.Thread(
                target=_repeat, args=(chore, stopped, stopped.is_set, seconds), daemon=True
            ).start()
        announcement = stack.enter_context(announced(workspace, address))
        ready(address)
        _repeat(reconcile, woken, lambda: _check_on(children, announcement))


def _check_on(children: Sequence[Child], own_file: Path) -> None:
    """Raise if there is no point in going on. A folder that was deleted and made again lacks our file too."""
    if not own_file.exists():
        hint = "If the workspace was moved, start again from its new place."
        raise ServiceError("It was deleted or moved, so Ruleproof has stopped.", where=own_file, hint=hint)
    for child in children:
        if child.process.poll() is not None:
            raise child.failure()


def _repeat(
    action: Callable[[], None], sooner: threading.Event, over: Callable[[], bool | None], seconds: int = 1
) -> None:
    """Until `over` is true or raises. A fault in the action is logged once and outlived."""
    last_fault = ""
    while not over():
        try:
            action()
            last_fault = ""
        except Exception as error:
            if (fault := redact(str(error) or repr(error))) != last_fault:
                log.warning("%s Trying again.", fault)
                last_fault = fault
        sooner.wait(seconds)
