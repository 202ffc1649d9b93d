"""What a writer says of one passage, as it ends up in the text."""

import json

import pytest

from tests.support.office import forbid


@pytest.mark.parametrize(("ending", "theirs"), [("\r\n", "\n"), ("\n", "\r\n")])
def test_a_rewrite_takes_the_drafts_line_endings(office, endpoint, ending, theirs):
    answer = {"passage": 1, "decision": "accept", "reason": "Cut.", "rewrite": f"The new app{theirs}is out."}
    endpoint.scripts["writer"] = lambda _: json.dumps({"answers": [answer]})
    job = office.rules(forbid("A", "flawless")).run(draft=f"The flawless app{ending}is out.{ending}")
    assert job.text == f"The new app{ending}is out.{ending}"


def test_an_answer_is_understood_however_its_choice_and_number_are_spelt(office, endpoint):
    answer = {"passage": "Passage 1", "decision": " Accept", "reason": "Cut.", "rewrite": "It is good."}
    endpoint.scripts["writer"] = lambda _: json.dumps({"answers": [answer]})
    assert office.rules(forbid("A", "flawless")).run(draft="It is flawless.\n").text == "It is good.\n"
