"""CLAIMS outside a job."""

import json
import os
import shutil

import pytest

from ruleproof import Workspace
from ruleproof.mcp import Tools
from tests.evidence.scripts import checker, judged
from tests.library.shelves import put
from tests.support.endpoint import Raw
from tests.support.office import forbid, rule

TRUE, FALSE = "Tents cost $10 a night. [source: rooms]", "Tents cost $5 a night. [source: rooms]"
PAY = "Cooks earn $20 an hour. [source: pay]"


@pytest.fixture(autouse=True)
def library(office, endpoint):
    put(office.rules(forbid("A", "never")), "rooms.md", "Tents cost $10 a night.")
    put(office, "pay.md", "Cooks earn $20 an hour.", audience="staff")
    endpoint.scripts["reviewer"] = checker()


@pytest.mark.parametrize(
    ("text", "options", "status", "code"),
    [
        ("It is proven [source: no-such-doc].", "", "violated", 1),
        ("It is proven [source: no-such-doc].", "--review", "violated", 1),
        ("It is proven [source: no-such-doc].", "--rule A", None, 0),
        (FALSE, "", "unknown", 0),
        (FALSE, "--review", "violated", 1),
        (TRUE, "--review", "applied", 0),
        (f"# Sales tripled\n\n{TRUE}", "--review", "violated", 1),
        (PAY, "--review", "violated", 1),
        (PAY, "--review --audience staff", "applied", 0),
        ("Tents are free for all (Source: Reuters).", "--review", "not_applicable", 0),
        ("Tents are free for all.", "--review --rule claims", "violated", 1),
    ],
)
def test_the_command(cli, text, options, status, code):
    done = cli("check", "-", "--json", *options.split(), input=text)
    rows = {row["rule_id"]: row["status"] for row in json.loads(done.stdout)["files"][0]["rules"]}
    assert (rows.get("CLAIMS"), done.exit_code) == (status, code)


@pytest.mark.parametrize("output", ["text", "sarif", "github"])
def test_every_format_names_the_source(cli, output):
    assert "no source nowhere" in cli("check", "-", "--format", output, input="So [source: nowhere].").stdout


def test_a_library_does_not_make_an_unchecked_page_a_checked_one(office, cli):
    office.rules(rule("JUDGED"))
    assert cli("check", "-", input="Tents are free.").exit_code == 3


def test_a_claim_is_estimated_and_paid_for_once_and_a_failure_is_no_pass(cli, endpoint):
    def calls():
        return json.loads(cli("check", "-", "--estimate", "--json", input=TRUE).stdout)["calls"]

    assert calls() == 1
    for text in (TRUE, f"{TRUE}\n\n## End"):
        cli("check", "-", "--review", input=text)
    assert (calls(), len(judged(endpoint, "reviewer"))) == (0, 1)
    endpoint.scripts["reviewer"] = lambda asked: Raw(status=500)
    assert cli("check", "-", "--review", input=FALSE).exit_code == 3


def test_a_fresh_clone_pays_for_no_verdict_that_its_worker_has_kept(office, endpoint, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("RULEPROOF_CACHE", "~/kept/here")
    office.rules(rule("JUDGED"))

    def calls_in_a_clone(name):
        clone, before = shutil.copytree(office.root, tmp_path / name), len(endpoint.asked)
        assert [row.status for row in Workspace(clone).check(TRUE, review=True)] == ["applied", "applied"]
        assert (clone / ".ruleproof/verdicts").exists() == ("RULEPROOF_CACHE" not in os.environ)
        return len(endpoint.asked) - before

    assert [calls_in_a_clone("first"), calls_in_a_clone("second")] == [2, 0]
    kept = [tmp_path / "kept/here", *tmp_path.glob("kept/here/verdicts/**/*.json")]
    assert [path.stat().st_mode & 0o777 for path in kept] == [0o700, 0o600, 0o600]
    monkeypatch.delenv("RULEPROOF_CACHE")
    assert calls_in_a_clone("third") == 2


def test_python_and_an_agent_get_the_same(office):
    assert Workspace(office.root).check(FALSE, review=True)[-1].status == "violated"
    for audience, status in [("", "violated"), ("staff", "applied")]:
        checked = Tools(office.workspace, audience).check_text(PAY, review=True)
        assert (checked.rules[-1].rule_id, checked.rules[-1].status) == ("CLAIMS", status)
