"""A real server, a real worker and the real slack-sdk clients, from trigger to publication."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest

from gates.approval.answers import Ruling, answer, local_identity
from gates.approval.requests import expire_if_due
from rule_pool.ledger.events.jobs import Published
from rule_pool.ledger.events.runs import RunLinked
from rule_pool.system.errors import RefusedError
from tests.support.endpoint import Endpoint, Raw, scripted
from tests.support.office import Office, forbid, rule
from tests.support.slack import FakeSlack, words
from tests.support.stack import Stack, eventually

pytestmark = [pytest.mark.server, pytest.mark.xdist_group("up")]


@pytest.fixture(scope="module")
def slack():
    with FakeSlack() as slack:
        yield slack


@pytest.fixture(scope="module")
def endpoint():
    served = Endpoint()
    yield served
    served.close()


@pytest.fixture(scope="module")
def stack(tmp_path_factory, slack, endpoint):
    office = Office(tmp_path_factory.mktemp("up"), endpoint.url)
    office.settings(slack.settings().replace("cli:editor", local_identity()))
    secret = forbid("S", "Nightjar", name="Never name Nightjar", sensitive=True, task_types=["report"])
    office.rules(forbid("A", "flawless", risk="L2"), rule("J", task_types=["report"]), secret)
    (office.root / "flows").mkdir()
    for name in ("tasks.py", "flows/__init__.py"):
        (office.root / name).write_text("raise SystemExit('the workspace shadowed Ruleproof')")
    with Stack(office, env=slack.env | {"PREFECT_UI_URL": "https://prefect.example"}) as running:
        yield running


def trigger_draft(stack, name):
    return stack.trigger(draft="It works.", name=name, task_type="note")


def has_ended(pid):
    return subprocess.run(["ps", "-p", str(pid)], capture_output=True).returncode != 0


def log_of(stack, run):
    return [log["message"] for log in stack.post("/logs/filter", logs={"flow_run_id": {"any_": [run]}})]


def test_from_the_form_through_slack_to_publication(stack, slack, endpoint):
    endpoint.scripts["writer"] = scripted(
        "It is flawless.", edit=lambda text: text.replace("flawless", "sound")
    )
    slack.fail("chat.postMessage", 429)
    run = stack.trigger(brief="Write.", name="first", task_type="Report")
    job = stack.job("first", "waiting")
    suspended = stack.reaches(run, "Suspended")
    assert suspended["tags"] == [f"first-{job.id}"]
    assert f"Waits for an answer to request {job.request.id}" in suspended["state"]["message"]

    assert suspended["state"]["message"].endswith(f"/jobs/{job.id}")
    eventually(lambda: any(line.endswith(f"/jobs/{job.id}") for line in log_of(stack, run)))
    assert ["OPEN" in one["description"] for one in stack.of_run("artifacts", run)] == [False] * 4 + [True]

    card = slack.card(job.request.id)
    assert f"https://prefect.example/v2/runs/flow-run/{run}" in json.dumps(card)
    stack.post(f"/flow_runs/{run}/resume")
    assert stack.reaches(run, "Suspended")["state"]["id"] != suspended["state"]["id"]
    assert job in stack.jobs("waiting")
    assert any("approves nothing" in log["message"] for log in stack.post("/logs/filter"))

    slack.disconnect()
    slack.click(card, "approve", times=2)
    assert "Approved by slack:U012AB3CD on" in stack.reaches(run, "Published")["state"]["message"]
    assert (stack.office.root / "published/first.md").read_text() == "It is sound.\n"
    assert [event.approved_by for event in stack.office.events(Published)] == ["slack:U012AB3CD"]
    assert "already answered" in slack.told()
    eventually(lambda: "approved" in words(card).lower())

    def tasks():
        return [(task["name"], task["state_name"]) for task in stack.of_run("task_runs", run)]

    names = ["draft", "review", "absorb 1", "iterate 1", "publish", "deliver"]
    eventually(lambda: tasks() == [(name, "Completed") for name in names], 30)
    artifacts = stack.of_run("artifacts", run)
    assert [artifact["description"] for artifact in artifacts] == [
        f"Step {n}: {name}" for n, name in enumerate(names[:5], 1)
    ]
    assert "<del>flawless</del><ins><b>sound</b></ins>" in artifacts[0]["data"]
    assert artifacts[-1]["data"].startswith("<h2><b>Published: first<")
    assert sum(line.startswith("Approved by slack:") for line in log_of(stack, run)) == 1


def test_a_rejected_run_is_not_green_and_keeps_the_name_that_was_typed(stack):
    run = stack.trigger(run_name="Spring launch", draft="It works.", name="spring", task_type="note")
    job = stack.job("spring", "waiting")
    assert stack.office.cli("reject", job.request.id, "--reason", "Too early.").returncode == 1
    found = stack.reaches(run, "Rejected")
    assert (found["state_type"], found["tags"]) == ("CANCELLED", [job.title])
    assert found["name"] == f"Spring launch ({job.title})"
    assert "Too early." in found["state"]["message"]
    assert stack.of_run("artifacts", run)[-1]["data"].startswith("<h2><b>Rejected: spring<")


@pytest.mark.parametrize("name", ["unanswered", "answered-at-once"])
def test_cancel_on_a_suspended_run_ends_the_job(stack, name):
    run = trigger_draft(stack, name)
    stack.reaches(run, "Suspended")
    request, approval = stack.job(name, "waiting").request, Ruling("approve", local_identity())
    stack.post(f"/flow_runs/{run}/set_state", state={"type": "CANCELLING"})
    if name == "answered-at-once":
        with suppress(RefusedError):
            answer(stack.office.workspace, request.id, approval, datetime.now(UTC))
    assert not stack.job(name, "cancelled").request
    with pytest.raises(RefusedError):
        answer(stack.office.workspace, request.id, approval, datetime.now(UTC))
    eventually(lambda: "in the Prefect UI" in (stack.reaches(run, "Cancelled")["state"]["message"] or ""), 30)
    assert not (stack.office.root / f"published/{name}.md").exists()


def test_cancel_on_a_run_at_work_fails_the_job_and_resume_continues_it(stack, endpoint):
    asked, released = threading.Event(), threading.Event()
    endpoint.scripts["reviewer"] = lambda question: asked.set() or (released.wait() and scripted()(question))
    run = stack.trigger(draft="It works.", name="halted", task_type="report")
    assert asked.wait(120)
    stack.post(f"/flow_runs/{run}/set_state", state={"type": "CANCELLING"})
    try:
        job = stack.job("halted", "failed")
    finally:
        released.set()
    assert stack.office.cli("resume", job.id).returncode == 3


def test_a_run_from_the_command_line_shows_a_later_rejection(stack):
    (stack.office.root / "draft.md").write_text("It works.")
    waiting = json.loads(stack.office.cli("run", "--draft", "draft.md", "--type", "note", "--json").stdout)
    ruling = Ruling("reject", local_identity(), "Not ours.")
    answer(stack.office.workspace, waiting["request"]["id"], ruling, datetime.now(UTC))
    (link,) = stack.office.workspace.ledger.read(RunLinked, job=waiting["job"])
    assert "Not ours." in stack.reaches(link.event.run, "Rejected")["state"]["message"]


def test_an_expired_run_says_so_and_resume_asks_again(stack):
    run, workspace = trigger_draft(stack, "late"), stack.office.workspace
    stack.reaches(run, "Suspended")
    job, next_week = stack.job("late", "waiting"), datetime.now(UTC) + timedelta(days=8)
    expire_if_due(workspace.ledger, job, workspace.settings.approval, next_week)
    assert "Nobody answered" in stack.reaches(run, "Expired")["state"]["message"]
    assert stack.of_run("artifacts", run)[-1]["data"].startswith("<h2><b>Expired: late<")
    stack.post(f"/flow_runs/{run}/resume")
    assert f"request {job.id}-2" in stack.reaches(run, "Suspended")["state"]["message"]


def test_the_form_lists_the_task_types_as_they_are_now(stack):
    def hint():
        schema = stack.get("/deployments/name/pipeline/pipeline")["parameter_openapi_schema"]
        return schema["properties"]["task_type"]["description"]

    assert hint().endswith("Known here: report.")
    with (stack.office.root / "ruleproof.toml").open("a") as settings:
        settings.write("\n[masks.press]\n")
    eventually(lambda: hint().endswith("mask. Known here: press, report."), 30)


def test_the_server_needs_its_password_and_trusts_no_other_origin(stack):
    assert httpx.post(f"{stack.url}/flow_runs/filter").status_code == 401
    assert (
        "access-control-allow-origin"
        not in stack.api.get("/health", headers={"Origin": "http://a.example"}).headers
    )
    assert (stack.office.root / ".ruleproof/up.json").stat().st_mode & 0o077 == 0
    assert stack.password not in stack.log.read_text()
    assert "already running" in stack.office.cli("up", "--port", "0").stderr


@pytest.mark.door("doctor")
def test_doctor_finds_everything_in_order(stack, slack):
    done = stack.office.cli("doctor", "--json", env=slack.env)
    checks = json.loads(done.stdout)["checks"]
    assert [check for check in checks if not check["ok"]] == []
    assert {check["part"] for check in checks} == {
        "rules",
        "database",
        "prefect",
        "models",
        "destination",
        "slack",
    }


def test_bad_input_in_the_form_fails_the_run_with_the_reason(stack):
    path = stack.trigger(draft="drafts/Spring launch.docx")
    failed = stack.reaches(stack.trigger(draft="A text.", as_of="next week"), "Failed")
    assert "Write it as YYYY-MM-DD" in failed["state"]["message"]
    eventually(lambda: has_ended(int(failed["infrastructure_pid"].rpartition(":")[2])))
    assert not any("Traceback" in line for line in log_of(stack, failed["id"]))
    assert "The draft is the name of a file." in stack.reaches(path, "Failed")["state"]["message"]


def test_a_providers_wait_and_failure_are_logged_by_their_cause(stack, endpoint, monkeypatch):
    busy, settings = [Raw("Busy.", status=429)], stack.office.root / "ruleproof.toml"
    settings.write_text((usual := settings.read_text()).replace("retries = 0", "retries = 1"))
    monkeypatch.setitem(
        endpoint.scripts, "writer", lambda _: busy.pop() if busy else Raw("No key.", status=401)
    )
    run = stack.trigger(brief="Write.", name="outage", task_type="note")
    cause = stack.reaches(run, "Failed")["state"]["message"]
    settings.write_text(usual)
    eventually(lambda: cause in log_of(stack, run))
    assert any(line.endswith("Busy. Trying again in 1 s.") for line in log_of(stack, run))
    assert not any("Traceback" in line for line in log_of(stack, run))


def test_an_answer_before_the_run_has_suspended_is_not_lost(stack):
    run = trigger_draft(stack, "early")
    job = eventually(
        lambda: [job for job in stack.jobs("waiting") if job.order.name == "early"], every=0.005
    )[0]
    answer(stack.office.workspace, job.request.id, Ruling("approve", local_identity()), datetime.now(UTC))
    stack.reaches(run, "Published")


def test_with_slack_down_a_foreground_run_waits_and_the_command_line_answers(stack, slack):
    slack.go_down()
    (stack.office.root / "draft.md").write_text("It works.")
    waiting = json.loads(stack.office.cli("run", "--draft", "draft.md", "--type", "note", "--json").stdout)
    assert waiting["state"] == "waiting"
    done = stack.office.cli("approve", waiting["request"]["id"], "--json")
    slack.come_up()
    assert (done.returncode, json.loads(done.stdout)["state"]) == (0, "published")
    links = [logged.event for logged in stack.office.workspace.ledger.read(RunLinked, job=waiting["job"])]
    assert [link.deployed for link in links] == [False, True]
    states = stack.get(f"/flow_run_states/?flow_run_id={links[0].run}")
    assert "Waiting" in [state["name"] for state in states]
    stack.reaches(links[0].run, "Continued")


def test_the_nightly_run_fires_from_its_schedule(stack):
    nightly = stack.get("/deployments/name/rule-health/nightly")
    (schedule,) = nightly["schedules"]
    assert (schedule["schedule"]["cron"], schedule["active"]) == ("0 3 * * *", True)
    path = f"/deployments/{nightly['id']}/schedules/{schedule['id']}"
    soon = datetime.fromtimestamp(datetime.now(UTC).timestamp() + 12, UTC)
    stack.api.patch(
        path, json={"schedule": {"cron": f"{soon.minute} {soon.hour} * * * {soon.second}"}}
    ).raise_for_status()
    stack.post(f"/deployments/{nightly['id']}/schedule")  # what the scheduler does, without its minute's wait
    (run,) = eventually(
        lambda: stack.post(
            "/flow_runs/filter",
            deployments={"id": {"any_": [nightly["id"]]}},
            flow_runs={"state": {"type": {"any_": ["COMPLETED"]}}},
        ),
        every=1,
    )
    assert run["auto_scheduled"]
    (report,) = stack.of_run("artifacts", run["id"])
    assert (
        report["key"] == "rule-health" and "Never name" in report["data"] and "Nightjar" not in report["data"]
    )


@pytest.mark.door("up")
def test_after_up_is_killed_waiting_and_running_jobs_go_on(stack, slack, endpoint):
    waiting_run = trigger_draft(stack, "patient")
    stack.reaches(waiting_run, "Suspended")
    asked, released = threading.Event(), threading.Event()
    endpoint.scripts["writer"] = scripted("It works.")
    endpoint.scripts["reviewer"] = lambda question: asked.set() or (released.wait() and scripted()(question))
    stack.trigger(brief="Write again.", name="cut")
    assert asked.wait(120)
    written = len(endpoint.calls("writer"))

    stack.stop(signal.SIGKILL)
    job = stack.job("patient", "waiting")
    answer(stack.office.workspace, job.request.id, Ruling("approve", local_identity()), datetime.now(UTC))
    stack.__enter__()
    released.set()
    stack.reaches(waiting_run, "Published")
    stack.job("cut", "waiting")
    assert len(endpoint.calls("writer")) == written


def test_prefect_deploy_works_from_the_root_and_up_stops_cleanly(stack):
    before = stack.get("/deployments/name/pipeline/pipeline")
    env = {"PREFECT_API_URL": stack.url, "PREFECT_API_AUTH_STRING": stack.password}
    env["PREFECT_HOME"] = str(stack.office.root / "another-home")
    command = [sys.executable, "-m", "prefect", "--no-prompt", "deploy", "--all"]
    subprocess.run(
        command, cwd=Path(__file__).parents[2], env=os.environ | env, check=True, capture_output=True
    )
    after = stack.get("/deployments/name/pipeline/pipeline")
    assert after["updated"] > before["updated"]
    assert (after["entrypoint"], after["path"], after["pull_steps"]) == (before["entrypoint"], None, [])
    fields = after["parameter_openapi_schema"]["properties"].values()
    assert all(field["type"] == "string" and field["description"] for field in fields)

    assert stack.stop() == 0
    assert not (stack.office.root / ".ruleproof/up.json").exists()
