"""Outcomes, scores and ranking."""

import pytest

from rule_pool.ledger.events.jobs import Answered, RulingScope
from tasks.stages.ranking import rank_rules
from tests.support.endpoint import scripted
from tests.support.office import forbid, rule

BAD = "violated: bad"


def ruled(kind, quote):
    cover = RulingScope(kind=kind, rule_id="A", version="v", quote=quote)
    return Answered(request="r", answer="approve", by="cli:editor", covers=[cover])


@pytest.mark.parametrize(
    ("revisions", "expected"),
    [
        ([[("reviewer", "applied")], [("reviewer", "applied")]], (1, 0, 0)),
        ([[("reviewer", BAD)], [("reviewer", "applied")]], (0, 1, 0)),
        ([[("reviewer", BAD)], [("reviewer", "not_applicable")]], (0, 1, 0)),
        ([[("reviewer", BAD)], [("reviewer", "applied")], [("auditor", BAD)]], (0, 0, 1)),
        ([[("reviewer", BAD)], [("reviewer", "unknown")]], (0, 0, 1)),
        ([[("detector", "waived")]], (0, 0, 1)),
        ([[("reviewer", "unknown")], [("reviewer", "not_applicable")]], (0, 0, 0)),
        # Self-checks and retries move no vote.
        ([[("writer", BAD)], [("writer", "applied")]], (0, 0, 0)),
        ([[("writer", BAD), ("reviewer", "applied")]], (1, 0, 0)),
        ([[("reviewer", BAD)], [("writer", "applied")]], (0, 0, 1)),
        ([[("reviewer", BAD), ("reviewer", BAD), ("reviewer", BAD)]], (0, 0, 1)),
        # One kind of check cannot clear what the other found.
        ([[("detector", BAD), ("reviewer", "applied")]], (0, 0, 1)),
        ([[("reviewer", BAD)], [("detector", "applied")]], (0, 0, 1)),
    ],
)
def test_a_job_gives_one_outcome(office, past, revisions, expected):
    office.rules(rule("A"))
    job = past.job()
    for number, looks in enumerate(revisions):
        job.text(f"Revision {number}.")
        for observer, verdict in looks:
            job.seen(observer, {"A": verdict})
    assert past.outcomes("A") == expected


def test_people_and_gates_have_the_last_word(office, endpoint, past):
    office.rules(rule("A", risk="L3"), rule("B"))
    endpoint.scripts["reviewer"] = scripted(breaches={"A": "bad"})
    office.answer(office.run(draft="It is bad."), "dismiss", "It is not.", rule_id="A")
    past.job().seen("reviewer", {"A": BAD}).gate({"A": "B"})
    assert past.outcomes("A") == (0, 0, 0)
    job = past.job().seen("reviewer", {"A": "unknown"})
    job.add(ruled("vouched", job.revision))
    past.job().seen("reviewer", {"A": BAD}).add(ruled("waived", "bad"))
    assert past.outcomes("A") == (1, 0, 1)


@pytest.mark.parametrize(
    ("later", "expected"),
    [("Hello. No tea cures anything.", (0, 0, 0)), ("Our tea cures cancer.", (0, 0, 1))],
)
def test_a_dismissal_reaches_as_far_as_it_does_at_the_gate(office, endpoint, past, later, expected):
    endpoint.scripts["reviewer"] = scripted(breaches={"A": "cures"})
    job = office.rules(rule("A", risk="L3")).run(draft="No tea cures anything.")
    job = office.answer(job, "dismiss", "It is a denial.", rule_id="A")
    office.answer(job, "revise", "Another text.", text=later)
    assert past.outcomes("A") == expected


def test_a_dismissal_in_an_earlier_version_still_counts(office, endpoint, past):
    endpoint.scripts["reviewer"] = scripted(breaches={"A": "cures"})
    job = office.rules(rule("A", risk="L3")).run(draft="No tea cures anything.", name="note")
    office.answer(office.answer(job, "dismiss", "It is a denial.", rule_id="A"))
    office.run(draft="Hello. No tea cures anything.", name="note")
    assert past.outcomes("A") == (0, 0, 0)


def test_a_real_job_that_mends_a_rule_corrects_it(office, endpoint, past):
    office.rules(forbid("A", "synergy"), forbid("B", "paradigm"))
    endpoint.scripts["writer"] = scripted(edit=lambda passage: passage.replace("synergy", "help"))
    office.run(draft="We offer synergy.")
    assert (past.outcomes("A"), past.outcomes("B")) == ((0, 1, 0), (1, 0, 0))


def test_the_formulas(office, past):
    office.rules(rule("A"))
    past.job(91).seen("reviewer", {"A": BAD})
    past.job(50).seen("reviewer", {"A": BAD})
    past.job(40).seen("reviewer", {"A": BAD}).text("Mended.").seen("reviewer", {"A": "applied"})
    for days in (35, 30):
        past.job(days).seen("reviewer", {"A": "applied"})
    score = past.health("A").score
    assert (score.activation_rate, score.violation_rate) == (0.75, 0.5)
    assert score.health == pytest.approx(0.75 * 0.5 - 0.25, abs=1e-4)
    weights = office.workspace.settings.health.retrieval
    assert score.retrieval(1, weights) == pytest.approx(0.4 + 0.15 + 0.15 + 0.05, abs=1e-4)
    assert past.health("A", past.ago(45)).score.violated == 2


def test_ranking_weighs_the_brief_and_the_record_as_they_stood(database, office, past):
    office.rules(rule("A", "Be brief."), rule("B", "Be kind."), rule("C", "价格必须注明币种。"))

    def ranked(brief, at):
        return [one.id for one in rank_rules(office.workspace, office.workspace.rules, brief, at)]

    past.job(2).seen("reviewer", {"B": BAD})
    assert ranked("写一份价格说明", past.now) == ["C", "B", "A"]
    assert ranked("", past.now) == ["B", "A", "C"]
    assert ranked("", past.ago(3)) == ["A", "B", "C"]


def test_ranking_reads_only_the_latest_checks(office, past):
    office.rules(rule("A"), rule("B"), rule("C")).settings("[health]\nranking_checks = 1")
    past.job(2).seen("reviewer", {"B": "applied"})
    past.job(1).seen("reviewer", {"C": "applied"})
    assert [one.id for one in rank_rules(office.workspace, office.workspace.rules, "", past.now)] == [*"CAB"]


@pytest.mark.server
def test_ranking_finds_meaning_through_the_embedder(office, past, monkeypatch):
    from rule_pool.library.vectors import Embedder

    def embed(texts):
        return [[1, 0.1] if "price" in text or "报价" in text else [0.1, 1] for text in texts]

    monkeypatch.setattr("tasks.stages.ranking.embedder_for", lambda _: Embedder("two topics", embed))
    workspace = office.rules(rule("A", "Be kind."), rule("B", "Name each price's currency.")).workspace
    assert [one.id for one in rank_rules(workspace, workspace.rules, "写一份报价", past.now)] == ["B", "A"]
