"""Beside a team's own Prefect: workers in other folders, cold starts, and Prefect Cloud."""

import os
import shutil
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import pytest
from sqlalchemy import make_url

from flows.runtime.address import Address, server_in_use, use_profile
from flows.runtime.source import pull_steps
from gates.approval.answers import Ruling, answer
from rule_pool.ledger.events.jobs import Published, Requested
from rule_pool.ledger.events.runs import RunLinked
from rule_pool.ledger.store import open_ledger
from rule_pool.system.errors import InputError
from rule_pool.workspace import Workspace
from tasks.intake.submission import Order, submit
from tasks.stages.loop import work
from tests.support.office import Office, forbid
from tests.support.site import commit, git, with_origin
from tests.support.stack import eventually, free_port, running

pytestmark = pytest.mark.server
CLOUD = "/api/accounts/a1/workspaces/w1"


@pytest.mark.door("listen", "worker")
def test_a_stock_worker_clones_the_workspace_and_keeps_to_its_ledger_and_destination(
    prefect, postgres, office, tmp_path_factory, monkeypatch
):
    def outcome(run, **env):
        """Of the run on a worker that has only a folder of its own."""
        home = tmp_path_factory.mktemp("worker")
        env |= {"PREFECT_HOME": str(home), "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        command = [sys.executable, "-m", "prefect", "worker", "start", "--pool", "ruleproof", "--run-once"]
        subprocess.run(command, cwd=home, env=os.environ | env, check=True, capture_output=True, timeout=300)
        return prefect.get(f"/flow_runs/{run}").json()["state"]

    def trigger():
        found = prefect.get("/deployments/name/pipeline/pipeline").json()
        form = {"parameters": {"draft": "It works."}}
        return prefect.post(f"/deployments/{found['id']}/create_flow_run", json=form).json()["id"]

    monkeypatch.setenv("RULEPROOF_DATABASE_URL", postgres.new_database())
    office.settings(models=False).rules(forbid("A", "flawless"))
    (office.root / "tasks.py").write_text("raise SystemExit('the workspace shadowed Ruleproof')")
    with_origin(office, remote := tmp_path_factory.mktemp("origin"))
    with running(office, "listen", "--from-git"):
        assert "ledger is not the deployment's" in outcome(trigger(), RULEPROOF_DATABASE_URL="")["message"]
        assert "Only this worker would see" in outcome(trigger())["message"]
        assert office.events() == []

        office.settings("[publish.git]", models=False)
        commit(office.root.parent)
        git(office.root, "push")
        job = office.run(draft="It works.", name="note")
        answer(office.workspace, job.request.id, Ruling("approve", "cli:editor"), datetime.now(UTC))
        (link,) = eventually(lambda: office.events(RunLinked))
        assert outcome(link.run)["name"] == "Published"
        page = office.root / "published/note.md"
        assert eventually(lambda: page.exists() and page.read_text()) == "It works."  # our clone follows
        with running(office, "worker"):
            trigger()
            eventually(lambda: len(office.events(Requested)) == 2)
    stray = office.cli("web", "--port", free_port(), env={"RULEPROOF_DATABASE_URL": ""})
    assert "workers use another ledger" in stray.stderr
    assert "Publish note" in git(remote, "log", "-1", "--format=%s")


def test_a_ledger_is_the_same_by_another_address_and_no_other_is(postgres, tmp_path):
    first, second = postgres.new_database(), postgres.new_database()
    alias = f"postgresql://postgres@/?host=127.0.0.1&port={make_url(first).port}&dbname={make_url(first).database}"
    own, same, other = (open_ledger(tmp_path, url).database.identity() for url in (first, alias, second))
    assert own == same != other


def test_a_copy_of_the_workspace_is_neither_its_ledger_nor_its_folder(office, tmp_path, monkeypatch):
    from flows import home

    declared = {}
    monkeypatch.setattr(home.Variable, "set", lambda _, value, overwrite: declared.update(value))
    home.declare_home(office.workspace)
    copy = home.home_of(Office(shutil.copytree(office.root, tmp_path / "copy")).workspace)
    assert home.home_of(office.workspace) == declared and not copy.items() & declared.items()


def test_a_later_run_finds_the_commit_that_a_killed_one_pushed(
    office, postgres, tmp_path_factory, monkeypatch
):
    def killed(*_):
        raise KeyboardInterrupt

    monkeypatch.setenv("RULEPROOF_DATABASE_URL", postgres.new_database())
    office.settings("[publish.git]", models=False).rules(forbid("A", "flawless"))
    with_origin(office, remote := tmp_path_factory.mktemp("origin"))
    job = office.run(draft="It works.", name="note")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("tasks.publish.delivery._record_result", killed)
        office.answer(job)
    pushed = git(remote, "rev-parse", "main").strip()
    git(office.root, "pull")
    commit(office.root)
    git(office.root, "push")
    git(clone := tmp_path_factory.mktemp("clone"), "clone", "--depth=1", remote.as_uri(), ".")
    work(Workspace(clone / office.root.name), job.id)
    assert [event.commit for event in office.events(Published)] == [pushed]


def test_a_login_is_kept_from_prefect(office, tmp_path_factory):
    with_origin(office, tmp_path_factory.mktemp("origin"))
    git(office.root, "remote", "set-url", "origin", "https://token@git.invalid/site.git")
    with pytest.raises(InputError, match="credential helper"):
        pull_steps(office.workspace)


@pytest.mark.parametrize(
    ("status", "silent_before", "minutes", "crashed"),
    [
        ("ONLINE", 0, 30, False),
        ("OFFLINE", 600, 30, False),
        ("OFFLINE", 20, 2, True),
        ("ONLINE", 0, 61, True),
    ],
)
def test_a_run_may_start_slowly_unless_its_worker_is_lost(office, status, silent_before, minutes, crashed):
    from prefect.client.schemas.objects import FlowRun, Worker
    from prefect.states import Pending

    from flows.runtime.reconciler import Reconciler

    now, forced = datetime.now(UTC), []
    run = FlowRun(flow_id=uuid4(), state=Pending(), work_pool_name="ruleproof")
    seen = now - timedelta(seconds=silent_before)
    worker = Worker(name="one", work_pool_id=uuid4(), status=status, last_heartbeat_time=seen)
    prefect = SimpleNamespace(
        read_flow_runs=lambda **_: [],
        read_flow_run=lambda _: run,
        read_workers_for_work_pool=lambda _: [worker],
        set_flow_run_state=lambda _, state, force: forced.append(state.name),
    )
    workspace = office.rules(forbid("A", "flawless")).workspace
    job = submit(workspace, Order(draft="It works."))
    workspace.ledger.append(RunLinked(run=str(run.id), deployed=True), job=job.id)
    reconciler = Reconciler(workspace, prefect)
    for moment in (now, now + timedelta(minutes=minutes)):
        reconciler.tick(moment)
    assert forced == ["Crashed"] * crashed


def test_a_queued_run_is_seldom_asked_about(office):
    from prefect.client.schemas.objects import FlowRun
    from prefect.states import Scheduled

    from flows.runtime.reconciler import Reconciler

    now, asked, run = datetime.now(UTC), [], FlowRun(flow_id=uuid4(), state=Scheduled())
    prefect = SimpleNamespace(read_flow_runs=lambda **_: [], read_flow_run=lambda id: asked.append(id) or run)
    workspace = office.rules(forbid("A", "flawless")).workspace
    job = submit(workspace, Order(draft="It works."))
    workspace.ledger.append(RunLinked(run=str(run.id), deployed=True), job=job.id)
    reconciler = Reconciler(workspace, prefect)
    for seconds in range(45):
        reconciler.tick(now + timedelta(seconds=seconds))
    assert asked == [run.id] * 2


class Cloud(BaseHTTPRequestHandler):
    """Every route of a workspace needs the key."""

    def do_GET(self):
        known = self.path.startswith(CLOUD) and self.headers["Authorization"] == "Bearer pnu_key"
        self.send_response(200 if known else 401)
        self.end_headers()
        self.wfile.write(b'[{"status": "ONLINE"}]')

    do_POST = do_GET


def test_clouds_key_comes_from_a_profile_that_is_named(office, cli, monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Cloud) as cloud:
        threading.Thread(target=cloud.serve_forever, daemon=True).start()
        api = f"http://127.0.0.1:{cloud.server_port}{CLOUD}"
        profile = f'active = "c"\n[profiles.c]\nPREFECT_API_URL = "{api}"\nPREFECT_API_KEY = "pnu_key"'
        (tmp_path / "profiles.toml").write_text(profile)
        workspace = office.settings(models=False).workspace
        monkeypatch.setattr(os, "environ", {"PREFECT_HOME": str(tmp_path)})
        assert server_in_use(workspace) is None
        use_profile()  # as `listen` does
        assert server_in_use(workspace).answers() and not Address(api).answers()
        for key, said in (
            ({}, "Workers online: 1"),
            ({"PREFECT_API_KEY": "old"}, "refuses the password or key"),
        ):
            monkeypatch.setattr(os, "environ", {"PREFECT_HOME": str(tmp_path), "PREFECT_PROFILE": "c", **key})
            assert said in cli("doctor", "--json").stdout
        cloud.shutdown()
    os.environ["PREFECT_PROFILE"] = "typo"
    with pytest.raises(InputError, match="typo"):
        server_in_use(workspace)


@pytest.mark.parametrize(
    ("address", "page"),
    [
        (
            Address(f"https://api.prefect.cloud{CLOUD}"),
            "https://app.prefect.cloud/account/a1/workspace/w1/runs",
        ),
        (Address("http://prefect:4200/api/"), "http://prefect:4200/v2/runs"),
        (Address("http://prefect:4200/api", ui="https://runs.example/"), "https://runs.example/v2/runs"),
    ],
)
def test_links_lead_to_the_ui(address, page):
    assert address.page("runs") == page
