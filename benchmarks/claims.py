"""Claim checking against people's labels, beside what counting words achieves.

python -m benchmarks.claims DATA --model MODEL [--set wice|citecheck_zh] [--cases N]
"""

import argparse
import random
from collections.abc import Sequence
from math import sqrt
from pathlib import Path

from benchmarks.retrieval import read_lines
from benchmarks.stats import print_table, share
from rule_pool.health.scores import Z_95
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.library.claim_cases import Case
from rule_pool.library.claims import Claim
from rule_pool.settings.agents import Agent
from tasks.models.roles import make_model
from tasks.models.taught.claims import stems
from tasks.review.support import judge_claims

OVERLAP = {"wice": 0.7, "citecheck_zh": 0.6}
"""The baseline's best thresholds on the cases that were used for tuning."""


def scored(outcomes: Sequence[tuple[bool, bool | None]]) -> list[str]:
    """Pairs of label and verdict. An unknown is wrong under either label."""
    counts = [
        (
            sum(verdict == label for truth, verdict in outcomes if truth == label),
            sum(t == label for t, _ in outcomes),
        )
        for label in (True, False)
    ]
    rates = [(right / max(total, 1), max(total, 1)) for right, total in counts]
    margin = Z_95 * sqrt(sum(rate * (1 - rate) / total for rate, total in rates)) / 2
    balanced = f"{50 * sum(rate for rate, _ in rates):.1f} ± {100 * margin:.1f}"
    return [
        balanced,
        *(share(*count) for count in counts),
        str(sum(verdict is None for _, verdict in outcomes)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds support/")
    parser.add_argument("--model", required=True)
    parser.add_argument("--set", default="wice", choices=list(OVERLAP))
    parser.add_argument("--cases", type=int, default=40, help="how many to draw, with a fixed seed")
    given = parser.parse_args()
    rows = read_lines(given.data / f"support/{given.set}.jsonl")
    unseen = set(sorted({row["group"] for row in rows})[1::2])
    rows = random.Random(1).sample(rows, min(given.cases, len(rows)))
    cases = [
        Case(
            Claim(row["claim"], 0, 0, sources=(row["id"],), marked=True),
            (Excerpt(doc_id=row["id"], title="", text=row["evidence"]),),
        )
        for row in rows
    ]
    model = make_model("reviewer", Agent(model=given.model, family="any"), "reviewer", Path.cwd())
    said: dict[str, list[bool | None]] = {
        given.model: [
            None if v.status == "unknown" else v.status == "supported" for v in judge_claims(model, cases)
        ],
        "word overlap": [
            len(stems(row["claim"]) & stems(row["evidence"])) >= OVERLAP[given.set] * len(stems(row["claim"]))
            for row in rows
        ],
    }
    table = []
    for judge, verdicts in said.items():
        for label, groups in (("all", {row["group"] for row in rows}), ("not tuned on", unseen)):
            pairs = zip(rows, verdicts, strict=True)
            outcomes = [
                (row["label"] == "supported", verdict) for row, verdict in pairs if row["group"] in groups
            ]
            table.append([judge, f"{given.set}, {label} ({len(outcomes)})", *scored(outcomes)])
    print_table(
        ["Judge", "Cases", "Balanced accuracy", "Supported passed", "Unsupported caught", "Unknown"], table
    )


if __name__ == "__main__":
    main()
