"""What a sensitive rule matches, at each way out of the workspace."""

import asyncio
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client

from gates.slack.listener import listening
from rule_pool.health.golden import taught_cases
from rule_pool.ledger.events.jobs import Answered
from rule_pool.system.errors import InputError
from rule_pool.text.blotting import Blotter
from rule_pool.text.shorten import clipped
from ruleproof.mcp import build_server
from tasks.evolution.nightly import run_nightly
from tests.evidence.scripts import writer
from tests.library.shelves import put
from tests.privacy.planted import IDENTITY, NUMBER, leaks, prompts, tell_slack
from tests.support.endpoint import scripted
from tests.support.office import forbid, row, rule
from tests.support.slack import buttons, words

DRAFT = f"Her number is {NUMBER}, so hurry.\n"


def over_mcp(office, tool, **arguments):
    async def once():
        async with Client(build_server(office.workspace)) as client:
            return await client.call_tool(tool, arguments)

    result = asyncio.run(once())
    assert not result.is_error, result.content
    return result.structured_content


@given(
    st.text("ab .*“\n字", max_size=12), st.sampled_from(["-", " ", "**", "\u200b", ""]), st.integers(1, 30)
)
def test_known_words_are_found_however_they_are_spaced_or_cut(before, gap, room):
    message = clipped(f"{before}{NUMBER.replace('-', gap)} and so on", room)
    blotted = Blotter([NUMBER]).blotted(message)
    assert len(blotted) == len(message) and sum(map(str.isdigit, blotted)) < 3
    assert [one for one in blotted if one.isalpha()] == [one for one in message if one.isalpha()]


def test_a_short_word_is_not_sought_inside_others():
    assert Blotter(["AI"]).blotted("She said AI, 用ai写.") == "She said ██, 用██写."


def test_only_a_rule_that_sets_it_gets_a_new_version(office):
    entries = {}, {"sensitive": False}, {"sensitive": True}
    unset, off, on = (office.rules(forbid("A", "x", **one)).workspace.rules[0].version for one in entries)
    assert unset == off == "b60af2006adbdc19" != on


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github"])
@pytest.mark.parametrize("written", [NUMBER, "731-**58**-9264", f"`{NUMBER}`"])
def test_check_prints_no_secret_under_any_rule(office, cli, format, written):
    figures = rule("FIGURE", check=[{"forbid_pattern": r"\d{4}", "message": "Group %s."}])
    named = IDENTITY | {"check": [IDENTITY["check"][0] | {"message": "Remove %s."}]}
    office.rules(named, figures, forbid("RUSH", "hurry"))
    (office.root / "a.md").write_text(DRAFT.replace(NUMBER, written))
    done = cli("check", "a.md", "--format", format)
    assert done.exit_code == 1 and "RUSH" in done.output and not leaks(done.output)


@pytest.mark.parametrize("text", ["Falcon is near.", "Do hurry."])
def test_a_rules_own_words_give_no_secret_away(office, cli, text):
    names = forbid("NAME", "Falcon", sensitive=True, name="Falcon stays quiet")
    birds = rule("BIRD", sensitive=True, check=[{"forbid_pattern": r"\bFalcon\b|\bOsprey\b"}])
    office.rules(names, birds, forbid("RUSH", "hurry"))
    (office.root / "a.md").write_text(text)
    printed = [cli("check", "a.md", "--format", one).output for one in ("text", "json", "sarif", "github")]
    printed += cli("health", "--html", "health.html").output, cli("health", "--json").output
    for said in (*printed, (office.root / "health.html").read_text()):
        assert "Falcon" not in said and "Osprey" not in said
    assert "██████ stays quiet" in printed[1]


@pytest.mark.parametrize("text", ["Falcon is near.", "Do hurry."])
def test_a_note_in_a_rules_words_gives_no_other_secret_away(office, cli, text):
    birds = [{"forbid_pattern": r"\b(?:Falcon|Osprey)\b"}, {"forbid_pattern": r"\$\d+"}]
    office.rules(
        rule("BIRD", text="Name neither Falcon nor Osprey.", sensitive=True, check=birds),
        rule("RUSH", text="Do not rush Osprey.", check=[{"forbid_pattern": "hurry"}]),
    )
    (office.root / "a.md").write_text(f"I'd say: {text}")
    printed = cli("check", "a.md").output
    assert "I'd say" in printed and "Osprey" not in printed


def test_adopting_names_no_secret(office, cli):
    office.rules(forbid("S", "Falcon", name="Never name Falcon", sensitive=True))
    (office.root / "docs").mkdir()
    (office.root / "docs/a.md").write_text("Falcon flies.")
    said = cli("adopt", office.root / "docs").stdout
    assert "Never name" in said and "Falcon" not in said


def test_the_audit_masks_a_name_that_became_a_secret(office, cli):
    office.rules(forbid("A", "never")).answer(office.run(draft="It is new.", name="falcon-launch"))
    office.rules(forbid("NAME", "Falcon", sensitive=True))
    assert '"██████-launch","1","live"' in cli("audit", "--csv").output


def test_check_keeps_positions_and_a_baseline_holds_no_words(office, cli):
    (office.root / "a.md").write_text(DRAFT)
    (found,) = json.loads(cli("check", "a.md", "--json").stdout)["files"][0]["rules"][0]["evidence"]
    assert (found["quote"], found["column"], found["end_column"]) == ("███-██-████", 15, 26)
    cli("check", "a.md", "--write-baseline", "known.json")
    assert not leaks((office.root / "known.json").read_text())
    assert cli("check", "a.md", "--baseline", "known.json").exit_code == 0
    (office.root / "a.md").write_text(DRAFT.replace("731", "732"))
    assert cli("check", "a.md", "--baseline", "known.json").exit_code == 1


def test_compare_prints_no_secret(office, cli):
    (office.root / "a.md").write_text(DRAFT)
    (office.root / "b.md").write_text("她的号码已存档。\n")
    done = cli("compare", "a.md", "b.md", "--json")
    assert done.exit_code == 1 and "███" in str(json.loads(done.stdout)) and "731" not in done.output
    assert not leaks(done.output)


def test_the_starter_masks_identity_numbers(office, cli):
    cli("init", "new")
    (office.root / "a.md").write_text(DRAFT)
    printed = cli("--workspace", "new", "check", "a.md").output
    assert "COM-06" in printed and not leaks(printed)


def test_the_reviewer_of_a_file_quotes_around_a_secret_that_it_never_saw(office, cli, endpoint):
    endpoint.scripts["reviewer"] = scripted(breaches={"TONE": "[withheld-1], so hurry"})
    (office.root / "a.md").write_text(DRAFT)
    _, tone = json.loads(cli("check", "a.md", "--review", "--json").stdout)["files"][0]["rules"]
    assert tone["evidence"][0]["quote"] == "███-██-████, so hurry" and not leaks(prompts(endpoint))


def test_a_rewrite_around_a_secret_keeps_it(office, endpoint):
    endpoint.scripts["writer"] = scripted("Her number is [withheld-1].")
    job = office.answer(office.run(draft=DRAFT), "revise", "Do not rush her.")
    assert job.text.strip() == f"Her number is {NUMBER}." and job.request.held == ("ID",)
    assert endpoint.asked and not leaks(prompts(endpoint))


def test_slack_takes_no_blind_approval_until_the_secret_is_waived(office, slack):
    job = office.run(draft=DRAFT)
    tell_slack(office)
    card = slack.card(job.request.id)
    assert "approve" not in buttons(card) and f"ruleproof show {job.id}" in words(card)
    with listening(office.workspace, lambda job: None):
        stale = card | {"buttons": {"approve": card["buttons"]["reject"] | {"action_id": "approve"}}}
        slack.click(stale, "approve")
        assert "cannot be passed here" in slack.told() and not office.events(Answered)
        assert "text" not in [block.get("block_id") for block in slack.dialog(card, "revise")["blocks"]]
    assert slack.files(card) and not leaks(slack.messages, slack.views)
    job = office.answer(job, reason="It is a specimen.")
    tell_slack(office)
    card = slack.card(job.request.id)
    assert "approve" in buttons(card) and NUMBER in words(card)


def test_a_diff_gives_away_no_part_of_a_secret(office, slack):
    job = office.answer(
        office.run(draft=DRAFT), "revise", "Other one.", text=DRAFT.replace("731-58", "100-20")
    )
    office.answer(job, "revise", f"Drop {NUMBER}.", text="Her number is on file.\n")
    tell_slack(office)
    assert "on file" in str(slack.messages) and not leaks(slack.messages)


def test_what_a_judge_catches_is_masked_too(office, slack, endpoint):
    office.rules(rule("HEALTH", "Name no illness.", risk="L3", sensitive=True))
    endpoint.scripts["reviewer"] = scripted(breaches={"HEALTH": "has measles"})
    job = office.run(draft="Ann has measles.")
    tell_slack(office)
    assert row(job, "HEALTH").evidence[0].quote == "has measles"
    assert "Ann" in str(slack.messages) and "measles" not in str(slack.messages)


def test_a_typo_in_the_manifest_neither_stops_the_cards_nor_unmasks_them(office, slack):
    job = office.run(draft=DRAFT)
    (office.root / "rules.yaml").write_text("rules: [")
    tell_slack(office)
    assert slack.card(job.request.id) and not leaks(slack.messages)


def test_a_recheck_masks_what_a_new_rule_finds_in_a_live_text(office, slack, cli, endpoint):
    office.rules(forbid("A", "never")).publish(f"{'Long ' * 18}{DRAFT}")
    office.rules(IDENTITY, rule("TONE", "Be calm."), rule("LONG", check=[{"forbid_pattern": "Long.*hurry"}]))
    printed = cli("recheck").output
    digest = run_nightly(office.workspace, datetime.now(UTC)).digest
    assert "ID" in printed and "note, ID" in str(digest) and endpoint.asked
    assert not leaks(printed, digest, prompts(endpoint))


def test_an_agent_gets_no_secret_name_or_reason(office):
    job = office.answer(office.run(draft=DRAFT), "flag", "It hounds her.", rule_id="TONE", quote="so hurry")
    put(office, "staff.md", f"Ann has {NUMBER}.")
    status = over_mcp(office, "job_status", job=job.id)
    assert status["text"] == "Her number is ███-██-████, so hurry.\n"
    assert "hounds" not in str(status) and "flagged by ██████: " in str(status)
    assert not leaks(
        status,
        over_mcp(office, "check_text", text=DRAFT),
        over_mcp(office, "search_knowledge_base", query="Ann")["hits"][0],
        over_mcp(office, "read_document", doc_id="staff"),
    )


def test_a_secret_never_becomes_a_case(office, cli, endpoint):
    job = office.run(draft=f"{DRAFT}\nAct now.\n")
    for quote in ("so hurry", "Act now"):
        job = office.answer(job, "flag", "Pushy.", rule_id="TONE", quote=quote)
    assert [case.text for case in taught_cases(office.workspace)] == ["Act now."]
    (office.root / "a.md").write_text(f"{DRAFT}\nTake your time.\n")
    cli("rules", "teach", "TONE", "a.md", input="yy")
    (taught,) = (office.root / "cases/TONE.jsonl").read_text().splitlines()
    assert json.loads(taught)["text"] == "Take your time." and "cli:" not in taught


def test_the_report_and_proposals_quote_no_secret_and_no_reason_reaches_a_model(office, cli, endpoint):
    office.rules(IDENTITY, forbid("RUSH", "hurry", risk="L3"))
    for number in range(5):
        job = office.run(draft=f"{DRAFT}\nDo hurry, guest {number}.\n")
        job = office.answer(job, "revise", "Open with a QUOKKA summary.", text=f"Do hurry, host {number}.\n")
        office.answer(office.answer(job, reason=f"Waived {number}."))
    endpoint.asked.clear()
    opened = run_nightly(office.workspace, datetime.now(UTC)).opened
    cli("health", "--html", "report.html")
    report = (office.root / "report.html").read_text()
    assert "Do hurry" in report and "Add a rule: Open with a QUOKKA summary." in [one.title for one in opened]
    assert not leaks(report, [one.model_dump() for one in opened]) and "QUOKKA" not in prompts(endpoint)
    assert "QUOKKA" not in report and "cli:" not in report


def test_a_reason_enters_the_rulebook_only_in_the_approvers_words_and_not_from_a_restricted_job(office, cli):
    for audience, reason in 3 * [
        ("", "Open with a QUOKKA summary."),
        ("board", "Never name the ZEBRA merger."),
    ]:
        job = office.run(draft="A text.", audience=audience)
        office.answer(job, "revise", reason, text="Another text.")
    opened = [one for one in run_nightly(office.workspace, datetime.now(UTC)).opened if one.kind == "add"]
    assert [one.title for one in opened] == ["Add a rule: Open with a QUOKKA summary."]
    assert "--wording" in cli("proposals", "show", opened[0].id).stdout
    with pytest.raises(InputError, match="your own words"):
        cli("proposals", "accept", opened[0].id)
    cli("proposals", "accept", opened[0].id, "--wording", "Start with a summary.")
    assert office.workspace.rules[-1].text == "Start with a summary."
    assert "QUOKKA" not in "".join(file.read_text() for file in office.root.glob("rules/*.md"))


@pytest.mark.parametrize("before", ["", "word " * 36])
def test_the_library_prints_no_secret_even_where_a_snippet_ends_in_it(office, cli, endpoint, before):
    put(office, "staff.md", said := f"{before}Her number {NUMBER} is on file.")
    endpoint.scripts["writer"] = writer("SEARCH: number", "READ: staff", f"ANSWER: {said} [source: staff]")
    found, answered = (
        cli("library", "search", "number", "--json").stdout,
        cli("ask", "Her number?", "--trace").stdout,
    )
    assert "Her number" in found and "is on file" in answered
    assert not leaks(found, answered, prompts(endpoint))


def test_the_audit_masks_a_secret_in_a_reason_unless_it_was_waived(office, cli):
    job = office.answer(office.run(draft=DRAFT), "revise", "Out.", text="It is on file.\n")
    office.answer(job, reason=f"I took {NUMBER} out.")
    office.publish("A specimen is 000-12-3456.\n", "specimen")
    printed = [cli("audit", option).stdout for option in ("--json", "--csv")]
    assert not leaks(printed) and "I took" in printed[1] and "000-12-3456" in printed[0]


def test_a_sensitive_rule_with_no_risk_given_lets_nothing_out_unwaived(office):
    office.rules({key: value for key, value in IDENTITY.items() if key != "risk"})
    assert office.run(draft=DRAFT).request.held == ("ID",)
