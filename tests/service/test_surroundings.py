"""Offices as they really are: with a proxy, and a hosted database behind a pooler."""

import os
import shutil
import socket
import subprocess
import sys
from datetime import UTC, datetime
from urllib.request import proxy_bypass_environment

import httpx
import pytest

from gates.approval.answers import Ruling, answer, local_identity
from rule_pool.system.proxies import tidy_proxies
from tests.support.office import forbid, rule
from tests.support.postgres import POOLER
from tests.support.stack import Stack, is_listening

HOSTED = "sslmode=prefer&channel_binding=prefer&connect_timeout=10&application_name=house&keepalives=1"


@pytest.fixture
def pooled(postgres, monkeypatch):
    if not POOLER and not os.environ.get("CI"):
        pytest.skip("PgBouncer is not installed")
    with postgres.pooled_database() as url:
        monkeypatch.setenv("RULEPROOF_DATABASE_URL", f"{url}?{HOSTED}")
        yield


@pytest.mark.parametrize(
    "variables",
    [
        {"http_proxy": "http://127.0.0.1:1", "no_proxy": "intranet.test"},
        {"HTTP_PROXY": "http://127.0.0.1:1", "NO_PROXY": "intranet.test, [::1], fd00::/8"},
        {"all_proxy": "socks://127.0.0.1:1", "no_proxy": "*"},
        {"ALL_PROXY": "socks://127.0.0.1:1", "no_proxy": "", "NO_PROXY": "intranet.test"},
    ],
)
def test_loopback_and_the_users_own_exceptions_pass_the_proxy_by(variables, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(variables))
    tidy_proxies()
    assert all(map(proxy_bypass_environment, ("127.0.0.1:4200", "localhost:11434", "intranet.test")))
    assert proxy_bypass_environment("provider.test") == (variables.get("no_proxy") == "*")
    httpx.Client(verify=False).close()  # it raises at once on a variable that it cannot use


def test_without_a_proxy_nothing_is_set(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    tidy_proxies()
    assert os.environ == {}


@pytest.mark.server
def test_behind_a_pooler_a_lock_excludes_and_dies_with_its_process(office, pooled):
    hold = "from rule_pool.workspace import Workspace as W\nwith W.find().ledger.lock('a'): input('held\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    ledger = office.workspace.ledger
    with subprocess.Popen([sys.executable, "-c", hold], cwd=office.root, **pipes) as holder:
        assert holder.stdout.readline() == b"held\n"
        with ledger.lock("a") as ours, ledger.database.reading() as connection:
            assert not ours
            snapshots = "SELECT backend_xmin FROM pg_stat_activity WHERE state = 'idle in transaction'"
            assert set(connection.exec_driver_sql(snapshots).scalars()) == {None}  # so vacuuming goes on
        holder.kill()
    with ledger.lock("a", seconds=10) as ours:
        assert ours


@pytest.mark.server
def test_up_publishes_behind_a_proxy_and_a_pooler_and_stops_when_its_workspace_goes(office, pooled):
    office.rules(forbid("A", "flawless"), rule("J"))
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        place = f"127.0.0.1:{proxy.getsockname()[1]}"
        env = {"http_proxy": f"http://{place}", "all_proxy": f"socks://{place}", "no_proxy": "intranet.test"}
        with Stack(office, env=env) as stack, stack.log.open() as log:
            run = stack.trigger(draft="It works.", name="note")
            request = stack.job("note", "waiting").request
            answer(office.workspace, request.id, Ruling("approve", local_identity()), datetime.now(UTC))
            stack.reaches(run, "Published")
            assert office.cli("doctor", env=env).returncode == 0
            assert "Traceback" not in (office.workspace.state / "prefect/server.log").read_text()

            shutil.rmtree(office.root)
            assert stack.process.wait(60) == 2
            assert "deleted or moved" in log.read()
            assert not is_listening(stack.port) and not office.root.exists()
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
