"""A text that a person supplied at a gate."""

import pytest

from tests.support.endpoint import scripted
from tests.support.office import forbid, row, rule

MINE = "We play a Whitelist song. The tour is flawless. It opens in May.\n"


@pytest.fixture
def edited(office, endpoint):
    terms = rule("TERM", "Write allowlist.", check=[{"replace": {"whitelist": "allowlist"}}])
    job = office.rules(terms, forbid("HYPE", "flawless")).run(draft="We play a Whitelist song.\n")
    assert "Allowlist" in job.text
    endpoint.scripts["writer"] = scripted(edit=lambda passage: passage.replace("flawless", "good"))
    return office.answer(job, "revise", "It is the album's title.", text=MINE)


def test_it_stands_and_its_findings_are_shown(office, endpoint, edited, cli):
    assert (edited.text, edited.stage, endpoint.calls("writer")) == (MINE, "publish", [])
    shown = cli("show", edited.id).stdout
    assert "“Whitelist”" in shown and "“flawless”" in shown
    assert office.answer(edited).text == MINE


def test_a_later_change_mends_nothing_of_theirs_on_the_way(office, endpoint, edited):
    eager = "We play an Allowlist song. The tour is good. It opens in June. Join the whitelist.\n"
    endpoint.scripts["writer"] = scripted(eager)
    job = office.answer(edited, "revise", "It opens in June. Ask them to join.")
    assert job.text == MINE.replace("May.", "June. Join the allowlist.")
    assert [found.quote for found in row(job, "TERM").evidence] == ["Whitelist"]
    assert "Leave them as they are" in endpoint.calls("writer", "write")[0].prompt


@pytest.mark.parametrize("reason", ["Drop “flawless”.", "Mend HYPE.", "Just call the tour good."])
def test_their_words_change_when_they_ask(office, endpoint, edited, reason):
    endpoint.scripts["writer"] = scripted(MINE.replace("flawless", "good").replace("White", "Allow"))
    assert office.answer(edited, "revise", reason).text == MINE.replace("flawless", "good")


def test_their_words_stand_in_the_next_version_too(office, edited):
    name = office.answer(edited).order.name
    job = office.run(draft=MINE.replace("May.", "June. Join the whitelist."), name=name)
    assert job.text == MINE.replace("May.", "June. Join the allowlist.")
