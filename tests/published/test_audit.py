"""Who approved what, when and over which findings."""

import csv
import io
import json
from datetime import timedelta
from types import SimpleNamespace

import pytest

from rule_pool.documents import parse
from rule_pool.records import Observation
from rule_pool.rules.allowances import with_allowances
from rule_pool.system.errors import InputError
from ruleproof.cli.common import print_table
from tests.support.endpoint import scripted
from tests.support.office import forbid, rule

QUOTED = "She called it guaranteed.\n"


@pytest.fixture
def office(office):
    office.settings('[people.mei]\nids = ["cli:mei", "slack:U1"]\n[people.tom]\nids = ["cli:tom"]')
    return office.rules(forbid("A", "guaranteed", risk="L3"))


def waive_and_publish(office, reason, name="note"):
    job = office.answer(office.run(draft=QUOTED, name=name), reason=reason, by="slack:U1")
    return office.answer(job, by="cli:tom")


def audited(cli, *options):
    return json.loads(cli("audit", "--json", *options).stdout)["publications"]


def test_a_waiver_is_listed_with_its_author_in_every_version_that_rests_on_it(office, cli):
    waive_and_publish(office, "A quotation.")
    for text in (f"{QUOTED}\nMore.\n", "Nothing is promised.\n"):
        office.answer(office.run(draft=text, name="note"), by="cli:tom")
    assert [(one["version"], one["approvers"]) for one in audited(cli)] == [
        (n, ["cli:tom"]) for n in (1, 2, 3)
    ]
    waivers = [
        (w["rule_id"], w["by"], w["reason"]) for one in audited(cli, "--waived") for w in one["waivers"]
    ]
    assert waivers == [("A", "slack:U1", "A quotation.")] * 2
    assert [len(audited(cli, "--approver", who)) for who in ("Mei", "cli:mei", "tom", "ann")] == [2, 2, 3, 0]
    assert "A waived by mei (slack:U1): A quotation." in " ".join(cli("audit").stdout.split())


def test_a_dismissal_and_a_rule_that_nobody_could_check_count_as_waivers(office, endpoint, cli):
    endpoint.scripts["reviewer"] = scripted(breaches={"J": "will win"})
    job = office.rules(rule("J", risk="L2")).run(draft="It will win.", name="dismissed")
    office.answer(office.answer(job, "dismiss", "A fact.", rule_id="J", by="cli:mei"), by="cli:tom")
    office.settings(models=False).publish("A text.", "vouched")
    assert [[w["kind"] for w in one["waivers"]] for one in audited(cli)] == [["dismissed"], ["vouched"]]


def test_both_ends_of_a_period_count(office, cli):
    waive_and_publish(office, "A quotation.")
    today, day = office.workspace.today(), timedelta(days=1)
    periods = [("--since", today, "--until", today), ("--since", today + day), ("--until", today - day)]
    assert [len(audited(cli, *period)) for period in periods] == [1, 0, 0]
    with pytest.raises(InputError, match="not a date"):
        cli("audit", "--since", "last quarter")


def test_text_in_the_csv_stays_text(office, cli):
    job = office.run(draft="A text.", name="2026-01")
    office.answer(job, reason='=SUM(1,2)\n"好"', by="cli:tom")
    (listed,) = csv.DictReader(io.StringIO(cli("audit", "--csv").stdout_bytes.decode("utf-8-sig")))
    assert (listed["name"], listed["reasons"]) == ("'2026-01", '\'=SUM(1,2)\n"好"')


def test_a_long_table_has_one_line_for_each_row(capsys):
    print_table(("Name", "Why"), [("试点", "One\nreason\x1b.")] * 201)
    assert capsys.readouterr().out.strip().splitlines() == ["Name   Why", *["试点   One reason."] * 201]


def test_a_ruling_is_listed_beside_another_finding_of_its_rule(office, endpoint, cli):
    endpoint.scripts["reviewer"] = scripted(breaches={"J": "will win"})
    office.rules(forbid("J", "guaranteed", risk="L2", judge=True))
    job = office.run(draft=f"It will win.\n\n{QUOTED}", name="note")
    job = office.answer(job, "dismiss", "A fact.", rule_id="J", by="cli:mei")
    while job.request:
        job = office.answer(job, reason="A quotation.", by="cli:tom")
    (listed,) = audited(cli, "--approver", "mei")
    assert [(w["kind"], w["by"]) for w in listed["waivers"]] == [
        ("dismissed", "cli:mei"),
        ("waived", "cli:tom"),
    ]


def test_an_allowance_is_listed_though_its_rule_is_broken_elsewhere(office, cli):
    office.settings(models=False).rules(forbid("B", "sure"))
    office.publish("<!-- ruleproof: allow B a quotation -->\nIt is sure.\n\nWe are sure.\n")
    (listed,) = audited(cli, "--waived")
    assert ([w["kind"] for w in listed["waivers"]], listed["open"]) == (["allowed inline"], ["B"])


def test_no_formula_starts_where_a_spreadsheet_parts_cells_by_semicolons(office, cli):
    office.answer(office.run(draft="A text."), reason="Fine;=1+1;\n@SUM(1)\t+2, a-b", by="cli:tom")
    assert "Fine;'=1+1;\n'@SUM(1)\t'+2, a-b" in cli("audit", "--csv").stdout


def test_a_partial_allowance_of_a_judged_rule_is_noted():
    document = parse("<!-- ruleproof: allow J a quotation -->\nIt will win.\n\nWe are sure.\n")
    judged = SimpleNamespace(id="J", risk="L1")
    found = (document.find("will win"), document.find("sure"))
    seen = Observation(rule_id="J", version="1", status="violated", evidence=found)
    left = with_allowances(document, judged, seen)
    assert (left.evidence, left.note) == (found[1:], "1 of 2 allowed inline: a quotation")
