"""Secrets that a person or a judge caught, and the ways out that no detector watches."""

import pytest

from rule_pool.system.errors import InputError
from tests.privacy.planted import NUMBER, leaks, prompts
from tests.support.endpoint import scripted
from tests.support.office import rule


def test_a_secret_that_a_person_flags_reaches_no_later_prompt(office, endpoint):
    job = office.run(draft="Her number is 731 58 9264. She left.")
    endpoint.asked.clear()
    job = office.answer(job, "flag", "It is her number.", rule_id="ID", quote="731 58 9264")
    office.answer(job, "revise", "Take it out.")
    assert endpoint.calls("writer") and not leaks(prompts(endpoint))


def test_a_secret_that_the_judge_catches_does_not_reach_the_writer(office, endpoint):
    endpoint.scripts["reviewer"] = scripted(breaches={"HEALTH": "has diabetes"})
    office.rules(rule("HEALTH", "Tell nobody's illness.", risk="L2", sensitive=True)).run(
        draft="Ann has diabetes."
    )
    assert {"diabetes" in asked.prompt for asked in endpoint.calls("writer")} == {False}


@pytest.mark.parametrize("stand_in", [r"\[withheld-1\]", "【withheld-1】"])
def test_a_stand_in_that_the_writer_respells_is_put_back(office, endpoint, stand_in):
    job = office.run(draft=f"Her number is {NUMBER}.")
    endpoint.scripts["writer"] = scripted(f"The number is {stand_in}.")
    assert office.answer(job, "revise", "Leave her out.").text == f"The number is {NUMBER}.\n"


def test_a_typed_name_may_not_hold_a_secret(office):
    with pytest.raises(InputError, match="matches the name"):
        office.run(draft="A case.", name=f"case-{NUMBER}")


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_with_no_terminal_only_show_prints_a_secret(office, cli, options):
    job = office.run(draft=f"Her number is {NUMBER}.")
    printed = [cli(*words, *options).stdout for words in (["inbox"], ["jobs"], ["resume", job.id])]
    assert all(job.id in one for one in printed) and not leaks(printed)
    assert NUMBER in cli("show", job.id, *options).stdout


def test_a_pattern_that_caught_one_secret_does_not_tell_the_others(office, cli):
    office.rules(rule("A", check=[{"forbid": ["never"]}])).answer(office.run(draft="Falcon is near."))
    office.rules(rule("BIRD", sensitive=True, check=[{"forbid_pattern": r"\bFalcon\b|\bOsprey\b"}]))
    job = office.run(draft="Falcon is here.", name="other")
    for printed in (cli("recheck", "--json").stdout, cli("resume", job.id, "--json").stdout):
        assert "BIRD" in printed and "Osprey" not in printed
