"""Each flag at its threshold, and the causes of divergence."""

import pytest

from rule_pool.ledger.events.evolution import AgentScore, Calibrated
from tasks.evolution.versions import record_versions
from tests.support.office import forbid, rule

BAD = "violated: bad"
UNLIKE = [
    "Sales soared.",
    "A bold plan.",
    "客户非常满意。",
    "Nobody objects.",
    "Costs vanish.",
    "Work is joy.",
]
ALIKE = [f"It is arguably the fastest {thing}." for thing in ("tool", "parser", "way", "car", "route", "fix")]


@pytest.mark.parametrize(
    ("age", "jobs", "last_used", "flagged"),
    [(61, 10, 0, True), (59, 10, 0, False), (61, 9, 0, False), (70, 10, 61, True), (70, 10, 59, False)],
)
def test_zombie(office, past, age, jobs, last_used, flagged):
    workspace = office.rules(rule("A")).workspace
    record_versions(workspace.ledger, workspace.rules, past.ago(age))
    if last_used:
        past.job(last_used).seen("reviewer", {"A": "applied"})
    for _ in range(jobs):
        past.job().seen("reviewer", {"A": "not_applicable"})
    assert ("zombie" in past.health("A").flags) == flagged


@pytest.mark.parametrize(
    ("old", "recent", "flagged"),
    [("BBBkk", "", True), ("BBBB", "BBBB", False), ("BBkkk", "BBBB", False), ("BBBkk", "kk", False)],
)
def test_failing_must_last_a_week_even_if_always_corrected(office, past, old, recent, flagged):
    office.rules(rule("A"))
    for days, marks in ((8, old), (1, recent)):
        for mark in marks:
            job = past.job(days).seen("reviewer", {"A": BAD if mark == "B" else "applied"})
            job.text("Mended.").seen("reviewer", {"A": "applied"})
    assert ("failing" in past.health("A").flags) == flagged


def test_stale_lasts_until_confirmed(office, past, command):
    office.rules(forbid("A", "synergy"), rule("B")).settings(models=False).run(draft="A text.")
    office.rules(forbid("A", "synergy") | {"text": "No jargon."}, rule("B", "Other words."))
    office.run(draft="Another text.")
    assert (list(past.health("A").flags), past.health("B").flags) == (["stale"], {})
    command("rules", "confirm", "a")
    assert not past.health("A").flags


def test_declared_opposites_conflict_after_three_jobs(office, past):
    office.rules(forbid("A", "cheap", priority="highest"), forbid("B", "costly", conflicts_with=["A"]))
    for number in range(3):
        assert not past.health("A").flags
        office.settings(models=False).run(draft=f"Plan {number} is costly.")
    assert (past.health("A").opponents, past.health("B").opponents) == ({"B": 3}, {"A": 3})


@pytest.mark.parametrize(("harmless_fixes", "flagged"), [(0, True), (4, False)])
def test_a_fix_that_breaks_another_rule_as_a_rule_is_a_conflict(office, past, harmless_fixes, flagged):
    office.rules(rule("A"), rule("B"))
    for after in [BAD] * 3 + ["applied"] * harmless_fixes:
        job = past.job().seen("reviewer", {"A": BAD, "B": "applied"})
        job.text("Mended.").seen("reviewer", {"A": "applied", "B": after})
    assert ("conflicting" in past.health("B").flags) == flagged


@pytest.mark.parametrize(("disputes", "agreements", "flagged"), [(4, 0, False), (3, 7, True), (3, 8, False)])
def test_vague(office, past, disputes, agreements, flagged):
    office.rules(rule("A"))
    for quote in UNLIKE[:disputes]:
        past.dispute("A", quote).seen("reviewer", {"A": f"violated: {quote}"})
    for _ in range(agreements):
        past.job().seen("writer", {"A": "not_applicable"}).seen("reviewer", {"A": "applied"})
    past.job().seen("writer", {"A": BAD}).seen("reviewer", {"A": "unknown"})
    own = past.health("A")
    assert (own.pairs, len(own.disputes), "vague" in own.flags) == (disputes + agreements, disputes, flagged)


@pytest.mark.parametrize(
    ("quotes", "types", "agreed", "cause"),
    [
        (ALIKE, "ab", 13, "capability"),
        (ALIKE, "ab", 14, "boundary"),
        (UNLIKE, "ab", 14, "true"),
        (UNLIKE, "a", 14, "undetermined"),
    ],
)
def test_divergence_is_attributed_in_order(office, past, quotes, types, agreed, cause):
    score = AgentScore(agent="reviewer", identity="openai/reviewer", cases=20, agreed=agreed, unknown=0)
    office.rules(rule("A")).workspace.ledger.append(Calibrated(scores=[score]))
    for number, quote in enumerate(quotes):
        past.dispute("A", quote, types[number % len(types)])
    assert past.health("A").attribution.cause == cause


@pytest.mark.parametrize(
    ("weak", "real", "flagged"), [("reviewer", 0, False), ("reviewer", 5, True), ("writer", 0, True)]
)
def test_a_weak_reviewer_alone_does_not_make_a_rule_fail(office, past, weak, real, flagged):
    score = AgentScore(agent=weak, identity=weak, cases=20, agreed=10, unknown=0)
    office.rules(rule("A")).workspace.ledger.append(Calibrated(scores=[score]))
    for own in ["applied"] * 5 + [BAD] * real:
        past.job(8).seen("writer", {"A": own}, "writer").seen("reviewer", {"A": BAD}, "reviewer")
    assert ("failing" in past.health("A").flags) == flagged
