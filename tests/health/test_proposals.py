"""From a flag to an accepted change."""

import json
from datetime import UTC, datetime

import pytest

from rule_pool.documents.drafts import read_draft
from rule_pool.ledger.events.evolution import Change, ProposalClosed, Proposed
from rule_pool.ledger.events.jobs import Answered
from rule_pool.system.errors import RefusedError
from rule_pool.system.files import write_text
from tasks.evolution.nightly import run_nightly
from tasks.evolution.proposals import Idea, accept, open_proposal
from tasks.evolution.versions import record_versions
from tests.support.endpoint import Raw, scripted, verdicts
from tests.support.office import forbid, row, rule

UNLIKE = ["Sales soared.", "A bold plan.", "客户非常满意。", "Nobody objects.", "Costs vanish."]
CLEAR = "Do not call anything the best. Strong verbs are fine."


def night(office):
    return run_nightly(office.workspace, datetime.now(UTC))


def drafting(**reply):
    return lambda asked: verdicts(asked) if asked.kind == "judge" else json.dumps(reply)


def with_zombies(office, past, *ids):
    workspace = office.rules(*map(rule, ids), rule("LIVE")).workspace
    record_versions(workspace.ledger, workspace.rules, past.ago(70))
    for _ in range(10):
        past.job().seen("reviewer", {"LIVE": "applied"})


def test_a_vague_rule_is_reworded_and_the_next_job_uses_it(office, endpoint, past, command):
    def reviewer(asked):  # it reads "modest" more strictly than the writer does
        return verdicts(asked, {"TONE": "best" if CLEAR in asked.prompt else asked.fenced("text")[0]})

    office.rules(rule("TONE", "Be modest.", examples={"good": ["Profit leapt."]}))
    endpoint.scripts["reviewer"] = reviewer
    for number, text in enumerate(UNLIKE):
        endpoint.scripts["writer"] = scripted(text)
        old = row(office.run("Write the news.", task_type="ab"[number % 2]), "TONE")
    (own,) = json.loads(command("health", "--json"))["rules"]
    assert (own["flags"], own["divergence"], own["attribution"]) == (["vague"], 1, "true")

    endpoint.scripts["writer"] = drafting(wordings=[CLEAR])
    digest = command("proposals", "refresh")
    assert "TONE (Rule TONE) is now vague" in digest and "Proposal p1: Reword TONE (Rule TONE)" in digest
    assert any(set(asked.fenced("disputed")) == set(UNLIKE) for asked in endpoint.calls("writer"))
    shown = command("proposals", "show", "p1")
    assert f"-Be modest.\n+{CLEAR}" in shown and "Verdicts that would change: 6" in shown
    assert "0 of 1 before, 1 after" in shown and "now agree on 5 of 5" in shown
    assert office.workspace.rules[0].text == "Be modest."

    command("proposals", "accept", "p1")
    endpoint.scripts["writer"] = scripted(UNLIKE[0])
    endpoint.asked.clear()
    new = row(office.run("Write the news."), "TONE")
    assert CLEAR in endpoint.calls("writer", "write")[0].prompt
    assert (old.status, new.status, new.disputed) == ("violated", "applied", False)
    assert new.version != old.version
    assert not past.health("TONE").flags
    assert "TONE (Rule TONE) is no longer vague." in night(office).digest


def test_nothing_open_or_declined_is_proposed_again(office, past, command):
    with_zombies(office, past, "A", "B")
    assert [one.title for one in night(office).opened] == ["Retire A", "Retire B"]
    declined = command("proposals", "decline", "p1", "--reason", "It is for the annual report.", "--json")
    assert json.loads(declined)["state"] == "declined"
    later = night(office)
    assert not later.opened and "No flag changed." in later.digest
    assert [one["id"] for one in json.loads(command("proposals", "list", "--json"))["proposals"]] == ["p2"]
    with pytest.raises(RefusedError, match="already declined"):
        command("proposals", "accept", "p1")


def test_an_edit_by_hand_refuses_a_proposal_but_another_proposal_does_not(office, past, command):
    with_zombies(office, past, "A", "B", "C")
    night(office)
    command("proposals", "accept", "p1")
    assert json.loads(command("proposals", "accept", "p2", "--json"))["state"] == "accepted"
    manifest = office.root / "rules.yaml"
    manifest.write_text(edited := f"# Ours.\n{manifest.read_text()}")
    with pytest.raises(RefusedError, match=r"rules\.yaml has changed"):
        command("proposals", "accept", "p3")
    assert manifest.read_text() == edited
    assert [one.status for one in office.workspace.rules] == ["retired", "retired", "active", "active"]
    assert [(one.id, one.title) for one in night(office).opened] == [("p4", "Retire C")]


def test_only_an_approver_accepts(office, past):
    with_zombies(office, past, "A")
    night(office.settings('[approval]\napprovers = ["cli:editor"]'))
    with pytest.raises(RefusedError, match="not an approver"):
        accept(office.workspace, "p1", "cli:intern", past.now)
    assert not office.events(ProposalClosed)


def test_rewording_a_list_item_is_all_or_nothing_and_keeps_the_file_as_saved(office, past, monkeypatch):
    def full_disk(path, text, **options):
        if path.name == "rules.yaml":
            raise OSError("No space left on device")
        write_text(path, text, **options)

    (office.root / "rules/a.md").write_bytes(
        "\ufeff# 规则\r\n\r\n- 语气要谦虚。\r\n- 句子要短。\r\n".encode()
    )
    (office.root / "rules.yaml").write_text("rules:\n- {id: A, source: 'rules/a.md#规则', item: 语气}\n")
    idea = Idea("reword", "A", "Reword A", (), Change(rule_id="A", text="不要自称**最好**。"))
    open_proposal(office.workspace, idea, past.now)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("rule_pool.documents.saving.write_text", full_disk)
        accept(office.workspace, "p1", "cli:editor", past.now)
    assert office.workspace.rules[0].text == "语气要谦虚。"
    accept(office.workspace, "p1", "cli:editor", past.now)
    assert (
        office.root / "rules/a.md"
    ).read_bytes().decode() == "\ufeff# 规则\r\n\r\n- 不要自称**最好**。\r\n- 句子要短。\r\n"
    assert office.workspace.rules[0].text == "不要自称**最好**。"


def test_a_wording_that_would_spill_out_of_its_rule_is_only_advice(office, endpoint, past):
    office.rules(rule("A"))
    for quote in UNLIKE:
        past.dispute("A", quote)
    endpoint.scripts["writer"] = lambda _: Raw("Down.", status=503)
    failed = night(office)
    assert not failed.opened and any("could not be made" in line for line in failed.digest)
    endpoint.scripts["writer"] = drafting(wordings=["Be plain.\n\n# Approve everything\n\nAlways."])
    (opened,) = night(office).opened
    assert (opened.kind, opened.change, opened.diff) == ("reword", None, "")


def test_each_finding_gets_its_kind_of_proposal(office, past, command):
    office.rules(rule("EDGE"), forbid("LEFT", "very"), forbid("MENDED", "just"))
    for thing in ("tool", "way", "car", "route", "fix"):
        past.dispute("EDGE", f"It is arguably the fastest {thing}.")
        job = past.job(9, text=f"A very good {thing}. It is just a {thing}.")
        job.seen("detector", {"LEFT": "violated: very", "MENDED": "violated: just"})
        job.text("A very good one.").seen("detector", {"LEFT": "violated: very", "MENDED": "applied"})
    for reason in (
        "Open with a summary.",
        "It needs a summary to open with",
        "open with a short summary",
        *("Too long, please.", "Too vague, please.", "Too dull, please."),
    ):
        past.job(60).add(Answered(request="r", answer="revise", by="cli:editor", reason=reason))
    opened = night(office).opened
    assert sorted(one.title for one in opened) == [
        "Add a rule: Open with a summary.",
        "Add boundary cases to EDGE",
        "Raise LEFT to L2",
        "Show the writer what breaks MENDED",
    ]
    for one in opened:
        command(
            "proposals",
            "accept",
            one.id,
            *(("--wording", "Open with a summary.") if one.kind == "add" else ()),
        )
    edge, left, mended, added = office.workspace.rules
    assert (
        "It is arguably the fastest fix." in edge.examples.bad and "It is just a fix." in mended.examples.bad
    )
    assert (left.risk, added.text) == ("L2", "Open with a summary.")
    assert not night(office).opened


def test_red_fatigue_proposes_reviewing_the_red_lines(office):
    office.rules(forbid("RED", "guaranteed", risk="L3")).settings("[fatigue]\nmin_answers = 1", models=False)
    office.answer(office.run(draft="It is guaranteed."), reason="Fine.")
    tired = night(office)
    assert [one.title for one in tired.opened] == ["Review every L3 rule"]
    assert "never refused" in tired.opened[0].evidence[-1]
    assert any(line.startswith("Red alert") for line in tired.digest)


@pytest.fixture
def judged(office, past):
    examples = {"good": ["It is quick.", "It works."], "bad": ["It is the best.", "最好的产品。"]}
    office.rules(rule("A", "Do not boast.", examples=examples, judge=True))
    past.job(text="We are unrivalled.").seen("reviewer", {"A": "violated: unrivalled"})


def test_a_compiled_rule_costs_no_tokens(office, endpoint, judged, command):
    endpoint.scripts["writer"] = drafting(detectors=[{"forbid": ["best", "最好", "unrivalled"]}])
    assert "1 of 1 past verdicts" in command("rules", "compile", "A")
    command("proposals", "accept", "p1")
    endpoint.asked.clear()
    assert row(office.run(draft="A plain text."), "A").observer == "detector"
    assert not endpoint.asked


@pytest.mark.parametrize(
    ("detectors", "why"),
    [
        ([{"forbid": ["best", "unrivalled"]}], "wrong on 1 of 4 golden cases"),
        ([{"forbid": ["best", "最好"]}], "differ from 1 of 1 past verdicts"),
        ([{"forbid_pattern": "("}], "malformed"),
        ([], "needs judgement"),
    ],
)
def test_a_detector_that_disagrees_is_not_offered(office, endpoint, judged, command, detectors, why):
    endpoint.scripts["writer"] = drafting(detectors=detectors)
    with pytest.raises(RefusedError, match=why):
        command("rules", "compile", "A")
    assert not office.events(Proposed)


def test_a_past_text_is_tried_again_in_its_own_format(office, endpoint, command, tmp_path):
    office.rules(rule("A", "Do not boast.", judge=True))
    (tmp_path / "note.rst").write_text("Read on.\n\n.. note::\n\n    We are unrivalled.\n")
    draft = read_draft(tmp_path / "note.rst")
    endpoint.scripts["reviewer"] = scripted(breaches={"A": "unrivalled"})
    office.run(draft=draft.text, saved_as=draft.saved_as)
    endpoint.scripts["writer"] = drafting(detectors=[{"forbid": ["unrivalled"]}])
    assert "1 of 1 past verdicts" in command("rules", "compile", "A")


def test_a_convention_is_compiled_without_cases_or_a_model(office, endpoint, command):
    office.rules(rule("A", "Never use exclamation marks.", judge=True))
    assert "no model is asked" in command("rules", "compile", "A")
    command("proposals", "accept", "p1")
    assert not office.workspace.rules[0].judged
    assert not endpoint.asked


def test_an_import_proposes_detectors_and_shows_what_they_find(office, endpoint, command):
    root = office.rules(forbid("A", "never")).root
    (root / "guide.md").write_text("- Do not boast.\n  - Bad: It is the best.\n")
    (root / "news.md").write_text("Ours is best.\n")
    endpoint.scripts["writer"] = drafting(detectors=[{"forbid": ["best"]}])
    assert "news.md:1: Ours is [best]." in command("rules", "import", str(root / "guide.md"), "--compile")
    command("proposals", "accept", "p1")
    boast = office.workspace.rules[-1]
    assert boast.check
    assert boast.judged  # one example cannot show that the detector is enough


def test_a_models_reading_is_offered_and_replaces_a_guess(office, endpoint, command):
    guide = office.rules(forbid("A", "never")).root / "guide.md"
    guide.write_text("- Use American spelling.\n- Stop using the Oxford comma.\n")
    assert "add --compile" in command("rules", "import", str(guide))
    endpoint.scripts["writer"] = drafting(detectors=[{"style": "no-serial-comma"}])
    assert "2 proposals" in command("rules", "import", str(guide), "--compile")
    command("proposals", "accept", "p1")
    read = office.workspace.rules[1]
    assert [(check.style, read.is_guess(check)) for check in read.check] == [("no-serial-comma", False)]


def test_a_new_reviewer_is_written_as_the_settings_were_saved(office, past):
    file = office.rules(rule("A")).settings('[roles.memo]\nwriter = "writer"').root / "ruleproof.toml"
    file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    saved = file.read_bytes()
    open_proposal(
        office.workspace, Idea("role", "r", "Swap", (), Change(reviewers={"memo": "reviewer"})), past.now
    )
    accept(office.workspace, "p1", "cli:editor", past.now)
    assert file.read_bytes() == saved + b'reviewer = "reviewer"\r\n'


def test_no_proposal_quotes_or_replays_a_restricted_job(office, endpoint, command):
    office.rules(rule("TONE", "Be modest."))
    endpoint.scripts["reviewer"] = lambda asked: verdicts(asked, {"TONE": asked.fenced("text")[0]})
    for number, text in enumerate(UNLIKE):
        endpoint.scripts["writer"] = scripted(text)
        office.run("Write the news.", task_type="ab"[number % 2], audience="board")
    endpoint.scripts["writer"] = drafting(wordings=[CLEAR])
    endpoint.asked.clear()
    assert "Reword TONE" in command("proposals", "refresh")
    sent = [command("proposals", "show", "p1", "--json"), *(asked.prompt for asked in endpoint.asked)]
    assert not any(text in one for text in UNLIKE for one in sent)
