"""Live documents under today's rules and sources."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from rule_pool.detectors.forbid import Forbid
from rule_pool.ledger.events.notices import Drafted
from rule_pool.system.errors import InputError
from tasks.evolution.nightly import run_nightly
from tasks.publish.recheck.documents import recheck_documents
from tasks.stages import gate
from tests.evidence.scripts import checker, judged
from tests.support.endpoint import scripted
from tests.support.office import forbid, row, rule

A = forbid("A", "guaranteed", risk="L3")
SOURCE = "We served 12,000 people. The clinic opens on Mondays.\n\nParking is free.\n"


def found(office, days=0):
    results = recheck_documents(office.workspace, datetime.now(UTC) + timedelta(days=days))
    return [
        (broken.rule_id, one.quote, one.note)
        for result in results
        for broken in result.rules
        for one in broken.evidence
    ]


def quotes(office):
    return [(rule_id, quote) for rule_id, quote, _ in found(office)]


def test_only_a_breach_that_nobody_was_shown_is_new(office, endpoint, cli):
    endpoint.scripts["reviewer"] = scripted(breaches={"A": "She called it"})
    rules = [A | {"judge": True}, forbid("SLIGHT", "very"), forbid("EARLY", "sure", stages=["draft"])]
    office.rules(*rules).publish("She called it guaranteed. It is very sure.")
    office.publish("It was sure.", "replaced")
    office.publish("It is mended.", "replaced")
    assert cli("recheck").exit_code == 0
    office.rules(*rules, forbid("NEW", "sure"))
    result = cli("recheck", "--json")
    (listed,) = json.loads(result.stdout)["documents"]
    assert (result.exit_code, listed["command"]) == (1, "ruleproof run --name note")
    assert [row["rule_id"] for row in listed["rules"]] == ["NEW"]
    assert cli("recheck", "replaced.md").exit_code == 0
    with pytest.raises(InputError, match="Nothing has been published"):
        cli("recheck", "other")


def test_the_reviewer_is_paid_once_and_only_for_a_changed_rule(office, endpoint, cli):
    office.rules(rule("OLD")).publish("It will win.")
    endpoint.scripts["reviewer"] = scripted(breaches={"OLD": "It", "NEW": "will win"})
    calls = len(endpoint.asked)
    office.rules(rule("OLD"), rule("NEW", "Predict nothing."))
    assert "NEW L1 is unknown" in cli("recheck", "--no-review").stdout
    assert quotes(office) == quotes(office) == [("NEW", "will win")]
    assert len(endpoint.asked) == calls + 1


def test_what_cannot_be_rechecked_is_no_pass(office, endpoint, cli):
    office.rules(A).publish("Say `sure` to it.")
    office.rules(forbid("NEW", "sure", risk="L3"))
    assert cli("recheck").exit_code == 3
    endpoint.scripts["reviewer"] = lambda _: "No idea."
    office.rules(rule("J"))
    assert cli("recheck").exit_code == 3
    assert "not fully rechecked: 1" in " ".join(run_nightly(office.workspace, datetime.now(UTC)).digest)


def test_an_edit_by_hand_is_what_gets_rechecked(office):
    text = office.rules(A).publish("She called it guaranteed.\n").text
    (office.root / "published/note.md").write_text(f"A new line.\n\n{text}")
    assert not found(office)
    (office.root / "published/note.md").write_text(f"We say Guaranteed.\n\n{text}")
    assert quotes(office) == [("A", "Guaranteed")]


def test_an_upgrade_finds_what_older_detectors_missed(office, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(Forbid, "find", lambda *_: iter(()))
        older.setattr(gate, "detectors_fingerprint", str)
        office.settings(models=False).rules(
            A, rule("SHORT", check=[{"length": {"unit": "words", "max": 1}}])
        ).publish("It is guaranteed.")
    assert quotes(office) == [("A", "guaranteed")]


def test_a_link_dies_with_its_page(office):
    office.rules(rule("L", check=[{"links": {}}])).publish("A guide.", "guide")
    office.publish("See [it](guide.md) and [this](gone.md).")
    (office.root / "published/guide.md").unlink()
    assert quotes(office) == [("L", "[it](guide.md)")]


def test_a_finding_is_announced_once_and_again_if_it_returns(office):
    def announced():
        return any("--name note" in line for line in run_nightly(office.workspace, datetime.now(UTC)).digest)

    office.rules(A).publish("It is sure.")
    office.settings('[slack]\nchannel = "C1"\n[approval]\napprovers = ["slack:U1"]').rules(
        A, forbid("NEW", "sure")
    )
    assert [announced(), announced()] == [True, False]
    assert len(office.events(Drafted)) == 1
    office.rules(A)
    assert not announced()
    office.rules(A, forbid("NEW", "sure"))
    assert announced()


@pytest.fixture
def source(office, endpoint):
    endpoint.scripts["reviewer"] = checker()
    (office.root / "library").mkdir()
    (file := office.root / "library/pilot.md").write_text(SOURCE)
    office.rules(A).publish(
        "We served 12,000 people [source: pilot]. The clinic opens on Mondays [source: pilot]."
    )
    assert not found(office)
    return file


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        (SOURCE.replace("free", "dear"), []),
        (
            SOURCE.replace("12,", "14,"),
            ["It said “We served 12,000 people.” It now says “We served 14,000 people.”"],
        ),
        (SOURCE.replace("Mondays", "Fridays"), ["now says “The clinic opens on Fridays.”"]),
        (f"---\nvalid_until: 2020-01-01\n---\n{SOURCE}", ["expired after 2020-01-01"] * 2),
        (None, ["no longer has pilot"] * 2),
    ],
)
def test_a_claim_is_reported_when_its_own_source_changes(office, source, text, notes):
    source.unlink()
    if text:
        source.write_text(text)
    assert all(note in said for note, (_, _, said) in zip(notes, found(office), strict=True))


def test_a_source_is_superseded_on_its_day(office, source):
    day = office.workspace.today() + timedelta(days=2)
    source.with_name("final.md").write_text(f"---\nsupersedes: pilot\nvalid_from: {day}\n---\nIt is over.\n")
    assert not found(office)
    assert {note for _, _, note in found(office, days=2)} == {"pilot is superseded. See final."}


def test_the_reviewer_can_clear_a_rewording_and_is_asked_once(office, endpoint, source):
    source.write_text(SOURCE.replace("The clinic", "As before: The clinic"))
    calls = len(judged(endpoint, "reviewer"))
    assert found(office) == found(office) == []
    assert len(judged(endpoint, "reviewer")) == calls + 1


def test_a_new_rule_about_sources_is_counted(office, source):
    assert len(found(office.rules(A, rule("TWO", check=[{"sources": {"min": 2}}])))) == 2


@pytest.mark.server
def test_several_cores_give_the_same_report(office, endpoint, cli, database):
    office.rules(A)
    for number, text in enumerate(["It is sure.", "Say `sure`.", "It will win.", "一定会赢，我们很有把握。"]):
        office.publish(text, f"note-{number}")
    endpoint.scripts["reviewer"] = scripted(breaches={"ZH": "一定会赢"})
    office.rules(A, forbid("NEW", "sure", risk="L2"), rule("ZH", language="zh"))
    script = "from ruleproof.cli import main, parallel; parallel._FILES_FOR_A_CORE = 1; main()"
    command = [sys.executable, "-P", "-c", script, "recheck"]
    together = subprocess.run(command, cwd=office.root, capture_output=True, text=True)
    assert (together.returncode, together.stdout + together.stderr) == (1, cli("recheck").output)
    assert "Live documents: 4. With something new: 2. Not fully checked: 1." in together.stdout


@pytest.mark.parametrize("linked", [False, True])
def test_a_live_file_that_has_gone_is_no_pass(office, cli, linked):
    office.rules(A).publish("A text.")
    (file := office.root / "published/note.md").unlink()
    if linked:
        file.symlink_to(office.root / "rules/house.md")
    result = cli("recheck")
    assert (result.exit_code, "published/note.md is missing" in result.stdout) == (3, True)


@pytest.mark.parametrize("setting", ['folder = "site"', 'command = ["true"]'])
def test_a_file_is_rechecked_where_it_went_out(office, setting):
    office.rules(A).publish("A text.")
    (office.root / "published/note.md").write_text("It is guaranteed.")
    assert quotes(office.settings(f"[publish]\n{setting}")) == [("A", "guaranteed")]


def test_an_edition_is_in_doubt_once_its_original_is_edited_by_hand(office, cli):
    office.settings(models=False).rules(A).publish("We served 12,000 people.")
    office.publish("我们服务了1.2万人。", "zh/note", edition_of="note")
    assert cli("recheck").exit_code == 0
    (office.root / "published/note.md").write_text("We served 14,000 people.")
    result = cli("recheck", "zh/note")
    assert (result.exit_code, "Its original, note, has been edited by hand" in result.stdout) == (3, True)


def test_a_breach_is_new_once_nothing_overrules_it(office):
    weaker, stronger = forbid("W", "sure"), forbid("S", "maybe", priority="highest", conflicts_with=["W"])
    job = office.rules(weaker, stronger).publish("It is sure.")
    assert (row(job, "W").status, quotes(office)) == ("not_applicable", [])
    assert quotes(office.rules(weaker)) == [("W", "sure")]


def test_a_rule_that_does_not_apply_overrules_no_new_rule(office, endpoint):
    endpoint.scripts["reviewer"] = lambda asked: scripted()(asked).replace('"applied"', '"not_applicable"')
    job = office.rules(rule("S", priority="highest")).publish("It is sure.")
    assert row(job, "S").status == "not_applicable"
    office.rules(rule("S", priority="highest"), forbid("W", "sure", conflicts_with=["S"]))
    assert quotes(office) == [("W", "sure")]
