"""People read a rule's words beside a finding, and never its pattern."""

import json
from importlib.resources import files

import pytest

from rule_pool.documents import parse
from rule_pool.rules.detection import detect
from rule_pool.workspace import Workspace
from tests.support.office import row, rule

WORDS = "Give no figure."


@pytest.mark.parametrize(
    ("keys", "note"),
    [
        ({"check": [{"forbid_pattern": r"\d+"}]}, WORDS),
        ({"check": [{"require_pattern": r"^\D+$"}]}, WORDS),
        ({"check": [{"forbid_pattern": r"\d+"}], "message": "Spell out %s."}, "Spell out 12."),
        ({"check": [{"forbid": ["12"]}], "message": "Spell out %s."}, "Spell out 12."),
        ({"check": [{"forbid_pattern": r"\d+", "message": "Its own."}], "message": "Other."}, "Its own."),
        ({"check": [{"forbid": ["12"]}]}, 'Do not use "12".'),
    ],
)
def test_a_finding_has_the_rules_message_or_else_its_words(office, cli, keys, note):
    office.settings(models=False).rules(rule("A", WORDS, risk="L3", **keys))
    (office.root / "a.md").write_text("We have 12.\n")
    printed = cli("check", "a.md").output + cli("show", office.run(draft="We have 12.").id).output
    assert printed.count(note) >= 2 and "\\" not in printed


def test_two_missing_patterns_stay_two_findings_and_a_waiver_covers_them(office):
    office.settings(models=False).rules(
        rule("A", WORDS, risk="L3", check=[{"require_pattern": "one"}, {"require_pattern": "two"}])
    )
    job = office.run(draft="A text.")
    assert len(row(job, "A").evidence) == 2
    assert row(office.answer(job, reason="Fine."), "A").status == "waived"


def test_a_baseline_from_before_messages_still_holds(office, cli):
    office.settings(models=False).rules(rule("A", WORDS, risk="L3", check=[{"require_pattern": "one"}]))
    (office.root / "a.md").write_text("A text.\n")
    known = {"ruleproof_baseline": 1, "files": {"a.md": {"A": ["049afbfef2b89f01:"]}}}
    (office.root / "known.json").write_text(json.dumps(known))
    assert cli("check", "a.md", "--baseline", "known.json").exit_code == 0


def test_the_starter_shows_no_pattern():
    rules = [one for one in Workspace(files("ruleproof") / "starter").rules if one.check]
    found = [seen for one in rules for bad in one.examples.bad for seen in detect(parse(bad), [one])]
    notes = {evidence.note for seen in found for evidence in seen.evidence}
    assert len(notes) > 10 and not [note for note in notes if "(?" in note or "\\" in note]


def test_a_list_is_not_summed_up_by_its_first_item(office, cli):
    office.rules(rule("A", "- revolutionary\n- synergy", check=[{"forbid": ["revolutionary", "synergy"]}]))
    (office.root / "a.md").write_text("It has synergy.\n")
    assert "A Rule A: revolutionary; synergy\n" in cli("check", "a.md").output
