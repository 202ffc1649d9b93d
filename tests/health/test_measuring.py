"""A chat judge is measured on a rule's cases, many to a call, when a job first has it judge that rule."""

import json
import re

import pytest

from rule_pool.ledger.events.calls import ModelCalled
from rule_pool.records import JudgeRecord
from tests.support.endpoint import Raw, scripted
from tests.support.office import row, rule

THINGS = ["tea", "lamps", "boots", "maps", "soap", "rugs", "pens", "jam", "hats", "kites", "oil", "nets"]
BREACHES = {"A": "best", "B": "hurry", "FEW": "worst"}
PERFECT = JudgeRecord(caught=10, breaches=10, accused=0, clean=10)


def is_a_batch(asked):
    return '{"cases"' in asked.prompt


def judge(batch=None):
    """It finds the words of any rule. `batch` changes its entries on many cases."""

    def reply(asked):
        if not is_a_batch(asked):
            return scripted(breaches=BREACHES)(asked)
        found = [
            {"case": number, "status": "violated" if re.search("best|hurry", text) else "applied"}
            for number, text in enumerate(asked.fenced("case"), start=1)
        ]
        return batch(found) if batch else json.dumps({"cases": found})

    return reply


def batches(endpoint):
    return list(filter(is_a_batch, endpoint.calls("reviewer")))


@pytest.fixture(autouse=True)
def pool(office, endpoint):
    office.rules(rule("A", "Do not boast."), rule("B", "Do not rush."), rule("FEW", "Do not sneer."))
    lines = (
        json.dumps({"rule": id, "text": f"Our {thing}: {how}.", "label": label})
        for id, word in BREACHES.items()
        for thing in THINGS[: 7 if id == "FEW" else None]
        for how, label in ((word, "violated"), ("cheap", "applied"))
    )
    (office.root / "cases").mkdir()
    (office.root / "cases/own.jsonl").write_text("\n".join(lines))
    endpoint.scripts["reviewer"] = judge()


def test_two_calls_outside_the_budget_give_every_record_once(office, endpoint):
    job = office.settings("[budget]\ncalls = 1").run(draft="It is new.")
    assert [row(job, id).judge_record for id in BREACHES] == [PERFECT, PERFECT, None]
    assert (len(batches(endpoint)), len(job.calls), len(office.events(ModelCalled))) == (2, 1, 3)
    for asked in batches(endpoint):
        shown = re.findall("would (?:break|keep) it: (.*)", asked.prompt)
        assert shown and not set(shown) & set(asked.fenced("case")) and "sneer" not in asked.prompt
    assert "never been calibrated" in " ".join(job.request.reasons)

    office.rules(
        rule("A", "Do not boast.", risk="L2"), rule("B", "Do not rush."), rule("FEW", status="retired")
    )
    job = office.run(draft="It is old.")
    assert (row(job, "A").judge_record, len(batches(endpoint))) == (PERFECT, 2)
    assert "calibrated" not in " ".join(job.request.reasons)


@pytest.mark.parametrize(
    "batch",
    [
        lambda _: json.dumps({"verdicts": [{"rule_id": id, "status": "applied"} for id in BREACHES]}),
        lambda found: json.dumps({"cases": found[1:-1]}),
        lambda found: json.dumps({"cases": [one | {"case": one["case"] - 1} for one in found]}),
        lambda found: json.dumps({"cases": [*found, *(one | {"status": "violated"} for one in found)]}),
        lambda found: Raw(json.dumps({"cases": found}), finish_reason="length"),
        lambda _: Raw("The prompt is too long.", status=400),
    ],
    ids=["by rule", "some left out", "misnumbered", "of two minds", "cut off", "too long"],
)
def test_a_reply_that_cannot_be_used_gives_no_record_and_the_next_job_does_not_ask(office, endpoint, batch):
    endpoint.scripts["reviewer"] = judge(batch)
    first, asked = office.run(draft="It is new."), len(batches(endpoint))
    for job in first, office.run(draft="It is old."):
        assert {(row(job, id).status, row(job, id).judge_record) for id in BREACHES} == {("applied", None)}
    assert len(batches(endpoint)) == asked < 20


def test_a_reply_that_runs_out_is_asked_for_in_halves(office, endpoint):
    endpoint.scripts["reviewer"] = judge(
        lambda found: Raw(json.dumps({"cases": found}), finish_reason="length" if found[10:] else "stop")
    )
    job = office.run(draft="It is new.")
    assert [row(job, id).judge_record for id in BREACHES] == [PERFECT, PERFECT, None]
    assert sorted(len(asked.fenced("case")) for asked in batches(endpoint)) == [10, 10, 10, 10, 20, 20]


def test_after_an_outage_the_next_job_measures(office, endpoint):
    endpoint.scripts["reviewer"] = judge(lambda _: Raw("Down.", status=503))
    assert row(office.run(draft="It is new."), "A").untested
    endpoint.scripts["reviewer"] = judge()
    assert row(office.run(draft="It is old."), "A").judge_record == PERFECT


def test_a_record_rests_on_no_case_that_has_an_audience(office, endpoint):
    office.rules(rule("A"), rule("B"), rule("FEW", "Do not sneer."))
    job = office.run(draft="We shall buy Zenith. Nadir is the worst.", audience="board")
    job = office.answer(job, "dismiss", "A fact.", rule_id="FEW")
    office.answer(job, "flag", "A sneer.", rule_id="FEW", quote="buy Zenith")
    assert row(office.run(draft="We shall wait.", audience="board"), "FEW").judge_record is None


def test_calibrate_asks_in_the_same_way(office, endpoint, command):
    agents = {one["agent"]: one for one in json.loads(command("calibrate", "--json"))["agents"]}
    assert (agents["reviewer"]["agreed"], agents["reviewer"]["cases"]) == (55, 62)  # it misses every sneer
    assert len(endpoint.calls("reviewer")) == 2
    assert (agents["writer"]["unknown"], len(endpoint.calls("writer"))) == (
        0,
        2 * 2 + 62,
    )  # again, then one by one
