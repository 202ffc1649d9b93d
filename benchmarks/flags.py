"""Precision and recall of each flag, on simulated histories with planted causes.

    python -m benchmarks.flags [--worlds N] [--jobs N] [--seed N]

A cause is planted as a probability, never as a count, so a rule may well miss or cross a threshold by chance.
"""

import argparse
import random
import tempfile
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.history import PastJob, write_pool
from benchmarks.stats import print_table, share
from rule_pool.health.assessment import assess
from rule_pool.ledger.events.evolution import AgentScore, Calibrated
from rule_pool.ledger.store import Ledger
from tasks.evolution.versions import confirm, record_versions

NOW = datetime(2026, 6, 1, tzinfo=UTC)
DAYS = 100
FLAGS = ("zombie", "failing", "stale", "conflicting", "vague")
CAUSES = ("capability", "boundary", "true")
# How many rules of each kind a world has. The first six should raise nothing.
KINDS = {"healthy": 30, "rare": 6, "new": 3, "bad week": 3, "reconfirmed": 2, "reworded": 2}
KINDS |= {"zombie": 4, "failing": 4, "stale": 4, "declared": 2, "seesaw": 2, **dict.fromkeys(CAUSES, 3)}
FLAG_OF = {"declared": "conflicting", "seesaw": "conflicting", **dict.fromkeys(CAUSES, "vague")}
# Made-up words, drawn as unevenly as real ones.
LATIN = [a + b + c for a in ("ba", "ke", "mi", "to", "ru", "sa", "ne") for b in "lmnprdt" for c in "aeiou"]
HAN = [chr(0x4E00 + 37 * n) + chr(0x5E00 + 11 * n) for n in range(len(LATIN))]
WEIGHTS = [1 / (rank + 5) for rank in range(len(LATIN))]

Result = tuple[str, set[str], set[str]]
"""A rule's kind, the flags and cause that were planted, and those that were found."""


@dataclass
class Planted:
    id: str
    kind: str
    applies: float
    breaks: float
    disputed: float
    chinese: bool
    phrase: list[str]
    ends: float
    """For a zombie, how many days ago it last applied."""

    def passage(self, rng: random.Random, *, on_the_boundary: bool = False) -> str:
        words = rng.choices(HAN if self.chinese else LATIN, WEIGHTS, k=rng.randint(5, 9))
        if on_the_boundary and rng.random() < 0.9:
            words = [*words[:2], *self.phrase, *words[2 : rng.randint(2, 4)]]
        return ("" if self.chinese else " ").join(words)

    def entry(self, *, edited: bool) -> dict[str, object]:
        changed = edited and self.kind in ("stale", "reconfirmed", "reworded")
        entry: dict[str, object] = {"id": self.id, "text": "Keep it, please." if changed else "Keep it."}
        if self.kind != "reworded":
            entry["examples"] = {"good": ["Kept."]}
        return entry | ({"conflicts_with": ["declared-1"]} if self.id == "declared-0" else {})


def plant(kind: str, number: int, rng: random.Random) -> Planted:
    chinese = rng.random() < 0.5
    applies = {"rare": rng.uniform(0.03, 0.08), "new": 0, "declared": 0.3, "seesaw": 1}
    breaks = rng.uniform(0.6, 0.95) if kind == "failing" else rng.uniform(0, 0.25)
    return Planted(
        id=f"{kind.replace(' ', '-')}-{number}",
        kind=kind,
        applies=applies.get(kind, rng.uniform(0.3, 1)),
        breaks={"seesaw": 0.05 if number else 0.2, "declared": 0.25}.get(
            kind, breaks / (1 + (kind in CAUSES))
        ),
        disputed=rng.uniform(0.4, 0.7) if kind in ("boundary", "true") else rng.uniform(0, 0.1),
        chinese=chinese,
        phrase=rng.sample(HAN if chinese else LATIN, 3),
        ends=rng.uniform(61, 120) if kind == "zombie" else 0,
    )


def simulate_job(ledger: Ledger, rules: list[Planted], age: float, rng: random.Random) -> None:
    job = PastJob(ledger, NOW - timedelta(days=age), rng.choice(["report", "memo", "post"]))
    reviewer = rng.choice(["weak", "strong"])
    used = [rule for rule in rules if rng.random() < rule.applies and age > rule.ends]
    chance = {rule.id: 0.9 if rule.kind == "bad week" and age < 6 else rule.breaks for rule in used}
    broken = {rule.id for rule in used if rng.random() < chance[rule.id]}
    for turn in range(2):
        views: dict[str, dict[str, str]] = {"writer": {}, "reviewer": {}}
        for rule in used:
            odds = 0.85 if rule.kind == "capability" and reviewer == "weak" else rule.disputed
            verdicts = [rule.id in broken] * 2
            if disputed := rng.random() < odds:
                wrong = rule.kind == "capability" or rng.random() < 0.3
                verdicts[wrong] = not verdicts[wrong]
            quote = rule.passage(rng, on_the_boundary=disputed and rule.kind == "boundary")
            for own, violated in zip(views.values(), verdicts, strict=True):
                own[rule.id] = (
                    "unknown" if rng.random() < 0.03 else f"violated: {quote}" if violated else "applied"
                )
        job.text(f"{job.id} {turn}").seen("writer", views["writer"], "writer")
        for _ in range(1 + (rng.random() < 0.1)):  # a retry
            job.seen("reviewer", views["reviewer"], reviewer)
        pair = [views["reviewer"].get(f"declared-{number}", "") for number in (0, 1)]
        if all(pair) and "violated" in "".join(pair):
            job.gate({"declared-1": "declared-0"})
        mended = {rule_id for rule_id in sorted(broken) if rng.random() < 0.8}
        broken = broken - mended | {
            rule.id for rule in used if rng.random() < 0.02
        }  # any edit may break any rule
        if "seesaw-0" in mended and rng.random() < 0.8:
            broken.add("seesaw-1")


def simulate_world(root: Path, jobs: int, rng: random.Random) -> list[Result]:
    rules = [plant(kind, number, rng) for kind, count in KINDS.items() for number in range(count)]
    workspace = write_pool(root, (rule.entry(edited=False) for rule in rules))
    scores = [
        AgentScore(agent=name, identity=name, cases=40, agreed=agreed, unknown=0)
        for name, agreed in {"writer": 34, "strong": 36, "weak": 23}.items()
    ]
    with workspace.ledger.writing() as ledger:
        for rule in workspace.rules:
            record_versions(ledger, [rule], NOW - timedelta(days=30 if rule.id.startswith("new") else DAYS))
        ledger.append(Calibrated(scores=scores), now=NOW - timedelta(days=DAYS))
        for age in sorted((rng.uniform(0.01, DAYS) for _ in range(jobs)), reverse=True):
            simulate_job(ledger, rules, age, rng)
    workspace = write_pool(root, (rule.entry(edited=True) for rule in rules))
    for rule in workspace.rules:
        if rule.id.startswith("reconfirmed"):
            confirm(workspace.ledger, rule, "cli:editor", NOW)
    return [
        (
            rule.kind,
            {rule.kind, FLAG_OF.get(rule.kind, "")} & {*FLAGS, *CAUSES},
            {*own.flags, *(own.attribution[:1] if own.attribution else ())},
        )
        for rule, own in zip(rules, assess(workspace, NOW).rules, strict=True)
    ]


def row(label: str, name: str, results: list[Result]) -> tuple[str, ...]:
    hits = sum(name in planted & found for _, planted, found in results)
    wrong = Counter(kind for kind, planted, found in results if name in found - planted)
    present = sum(name in planted for _, planted, _ in results)
    alarms = ", ".join(f"{count} {kind}" for kind, count in wrong.most_common())
    return label, share(hits, hits + wrong.total()), share(hits, present), alarms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=20)
    parser.add_argument("--jobs", type=int, default=150)
    parser.add_argument("--seed", type=int, default=2000)
    options = parser.parse_args()
    results = []
    for world in range(options.worlds):
        with tempfile.TemporaryDirectory() as folder:
            results += simulate_world(Path(folder), options.jobs, random.Random(options.seed + world))
    rows = [row(name if name in FLAGS else f"vague: {name}", name, results) for name in (*FLAGS, *CAUSES)]
    print(f"{options.worlds} histories of {options.jobs} jobs and {sum(KINDS.values())} rules\n")
    print_table(("Flag", "Precision", "Recall", "False alarms, by what was planted"), rows)


if __name__ == "__main__":
    main()
