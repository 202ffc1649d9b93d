"""Knowledge requests, from the plan to the waiver."""

import json
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from gates.approval.requests import reopen
from rule_pool.ledger.events.jobs import KnowledgeRequested, KnowledgeSettled
from rule_pool.system.errors import RefusedError
from tests.evidence.scripts import researching
from tests.experience.scripts import planning, shelve, writer
from tests.support.endpoint import Raw
from tests.support.office import forbid, row

HOUSE = forbid("HOUSE", "cheap", domain="customer-success")
PLAN = "DOMAIN: Customer Success\nQUESTION: Who signs?\nDOMAIN: Tax\nQUESTION: Which rate applies?"
RATE = "The rate for software is nine percent."


def resumed(office, job):
    return office.work(reopen(office.workspace, job.id, datetime.now(UTC)))


def drafting(endpoint):
    return [asked.prompt for asked in endpoint.asked if "house rules. Keep" in asked.prompt]


def test_a_pool_without_domains_pays_for_nothing_and_shows_nothing(office, endpoint, cli):
    endpoint.scripts["writer"] = writer(plan=PLAN, brief=["READ: tax", f"ANSWER: {RATE} [source: tax]"])
    job = shelve(office, tax=("tax", RATE)).rules(forbid("A", "cheap")).run("The rate.")
    assert not {call.purpose for call in job.calls} & {"plan", "extract"}
    assert job.stage == "publish" and not job.gaps and not job.contract.confidence
    assert "Confidence" not in cli("show", job.id).output


@pytest.mark.parametrize("domains", [[], ["Customer Success"]])
def test_a_clean_draft_needs_no_plan_and_a_masked_domain_is_not_missing(office, endpoint, domains):
    office.rules(HOUSE).settings("[masks.default]\ncustomer-success = 0")
    job = office.run(draft="A cheap note.", domains=domains)
    assert row(job, "HOUSE").status == "not_applicable"
    assert not job.gaps and not job.request.needs_reason and not endpoint.asked


def test_the_plan_finds_a_gap_and_the_job_goes_on_to_a_waiver(office, endpoint, cli):
    endpoint.scripts["writer"] = writer(plan=PLAN)
    job = office.rules(HOUSE).run("An invoice note.")
    (gap,) = json.loads(cli("inbox", "--json").output)["knowledge_requests"]
    assert (gap["job"], gap["domain"], gap["questions"]) == (job.id, "tax", ["Which rate applies?"])
    assert "`domain: tax`" in gap["wanted"]
    assert "no rules or sources on tax" in drafting(endpoint)[0]
    assert (job.stage, job.contract.confidence.score) == ("publish", 3)
    with pytest.raises(RefusedError, match="over tax needs a reason"):
        office.answer(job)
    assert office.answer(job, reason="Finance read it.").state == "published"
    assert office.events(KnowledgeSettled) == [KnowledgeSettled(domain="tax", outcome="waived")]
    assert "Nothing is waiting" in cli("inbox").output


def test_a_rule_fills_the_request_and_the_job_is_checked_under_it(office):
    job = (
        office.rules(HOUSE)
        .settings(models=False)
        .run(draft="---\nid: 1\n---\n# VAT\n\nIt is tax-free.", domains=["Tax"])
    )
    assert job.gaps["tax"].questions == ("What must “VAT” get right about tax?",)
    assert resumed(office, job).request == job.request
    office.rules(HOUSE, forbid("TAX", "tax-free", domain="tax", risk="L3"))
    job = resumed(office, job)
    assert (job.stage, job.request.held, job.gaps) == ("review", ("TAX",), {})
    assert office.events(KnowledgeSettled) == [KnowledgeSettled(domain="tax", outcome="filled")]


@pytest.mark.server
def test_the_reconciler_sends_a_job_back_to_review_once_its_request_is_filled(office):
    from flows.runtime.reconciler import Reconciler

    job = office.rules(HOUSE).settings(models=False).run(draft="A note.", domains=["tax"])
    reconciler = Reconciler(office.workspace, SimpleNamespace(read_flow_runs=lambda **_: []))
    for rules, state in [([], "waiting"), ([forbid("TAX", "tax-free", domain="tax")], "running")]:
        office.rules(HOUSE, *rules)
        reconciler.tick(datetime.now(UTC))
        job.catch_up(office.workspace.ledger)
        assert job.state == state
    assert job.step == "review"


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        ("1. **Domain:** 税务\n   - Question 1： 税率是多少？", {"税务": ("税率是多少？",)}),
        ("DOMAIN: tax", {}),
        ("DOMAIN: sales\nQUESTION: What can we sell?", {}),
        ("Dear customer, thank you.", {}),
        (Raw("DOMAIN: tax\nQUESTION: Who?\nQUESTION: Whi", finish_reason="length"), {"tax": ("Who?",)}),
        (
            "".join(f"DOMAIN: d{n}\nQUESTION: Why?\n" for n in range(9)),
            {f"d{n}": ("Why?",) for n in range(3)},
        ),
    ],
)
def test_plans_as_models_write_them(office, endpoint, plan, expected):
    endpoint.scripts["writer"] = writer(plan=plan)
    job = office.rules(HOUSE).settings("[masks.default]\nsales = -1").run("A note.")
    assert job.stage == "publish"
    assert {domain: gap.questions for domain, gap in job.gaps.items()} == expected


def test_a_source_that_answers_opens_no_request_and_may_be_cited(office, endpoint):
    cited = f"{RATE} [source: tax]"
    endpoint.scripts["writer"] = writer(plan=PLAN, questions=["READ: tax", f"ANSWER: {cited}"], text=cited)
    job = shelve(office, tax=("tax", RATE)).rules(HOUSE).run("An invoice note.")
    assert not job.asked_for and RATE in drafting(endpoint)[0]
    assert row(job, "CLAIMS", 0).status != "violated"


def test_a_failed_step_asks_nothing_twice(office, endpoint):
    script, down = writer(plan=PLAN), Raw("Down.", status=500)
    endpoint.scripts["writer"] = lambda asked: down if "house rules. Keep" in asked.prompt else script(asked)
    job = shelve(office, tax=("tax", RATE)).rules(HOUSE).run("An invoice note.")
    assert job.state == "failed" and "Nothing in the library answers" in job.gaps["tax"].wanted
    endpoint.scripts["writer"], endpoint.asked[:] = script, []
    assert resumed(office, job).stage == "publish"
    assert not any(planning(asked) or researching(asked) for asked in endpoint.asked)
    assert len(office.events(KnowledgeRequested)) == 1


@pytest.mark.parametrize("calls", [2, 3, 4, 9])
def test_a_small_budget_still_buys_the_draft_and_hides_no_gap(office, endpoint, calls):
    endless = [f"SEARCH: word{n}" for n in range(20)]
    endpoint.scripts["writer"] = writer(plan=PLAN, brief=endless, questions=endless)
    shelve(office, tax=("tax", RATE)).rules(HOUSE).settings(f"[budget]\ncalls = {calls}")
    job = office.run("An invoice note.", domains=["tax"])
    assert job.stage == "publish" and job.text and len(job.calls) <= calls
    assert "Research stopped" in job.gaps["tax"].wanted
