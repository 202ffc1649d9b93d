"""Violations that reach publication: 75 briefs under pools of 5, 15 and 40 rules, in four arms.

python -m benchmarks.governance --writer MODEL --reviewer MODEL [--held-out] [--keep DIR] [--chart FILE]
"""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from benchmarks.governance.report import print_report, save_chart
from benchmarks.governance.trials import BRIEFS, POOL, run_trial
from benchmarks.replies import remembering
from rule_pool.system.errors import RuleproofError
from rule_pool.system.files import write_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--writer", required=True, help="a litellm model, or local/<name>")
    parser.add_argument("--reviewer", required=True, help="one of another family")
    parser.add_argument(
        "--pools", type=int, nargs="+", default=[5, 15, 40], choices=range(1, len(POOL) + 1), metavar="SIZE"
    )
    parser.add_argument(
        "--briefs", type=int, default=len(BRIEFS), choices=range(1, len(BRIEFS) + 1), metavar="N"
    )
    parser.add_argument("--held-out", action="store_true", help="only the briefs that nothing was tuned on")
    parser.add_argument(
        "--keep",
        type=Path,
        default=Path(".governance_cache"),
        help="where replies and texts are kept; run again to resume (default: %(default)s)",
    )
    parser.add_argument("--chart", type=Path, help="an .svg or .png file to draw")
    given = parser.parse_args()
    briefs = [n for n, one in enumerate(BRIEFS) if one.get("held_out") or not given.held_out][: given.briefs]
    trials = []
    with remembering(given.keep / "replies"):
        for brief in briefs:
            for pool in given.pools:
                trials.append(trial := run_trial(brief, pool, given.writer, given.reviewer))
                print(f"Brief {brief + 1}, {pool} rules: {trial.error or 'done'}", file=sys.stderr)
    write_text(given.keep / "trials.jsonl", "".join(f"{json.dumps(asdict(trial))}\n" for trial in trials))
    finished = [trial for trial in trials if trial.texts]
    print(f"{len(finished)} of {len(trials)} jobs were published. Any other is left out of every arm.\n")
    if finished:
        print_report(finished)
    if finished and given.chart:
        writer, reviewer = (model.rpartition("/")[2] for model in (given.writer, given.reviewer))
        save_chart(finished, given.chart, f"{len(briefs)} briefs. Writer: {writer}. Reviewer: {reviewer}.")


if __name__ == "__main__":
    try:
        main()
    except RuleproofError as error:
        sys.exit(str(error))
