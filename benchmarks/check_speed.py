"""`ruleproof check` and Vale, side by side as whole processes.

python -m benchmarks.check_speed DATA [--vale PATH]
"""

import argparse
import json
import random
import re
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import Run, check_command, measure
from benchmarks.stats import print_table

SEED = 4


def choose_terms(text: str, number: int) -> list[str]:
    """Half are words of the documents, so that there are findings to place. Half occur nowhere."""
    words = sorted(set(re.findall(r"\b[a-z]{6,}\b", text)))
    chosen = random.Random(SEED).sample(words, 50)
    return chosen + [f"{chosen[at % 50]}qx{at}" for at in range(number - 50)]


def write_pool(folder: Path, terms: list[str]) -> None:
    """The same rules for both tools, one term each."""
    (folder / "styles/House").mkdir(parents=True)
    (folder / "ruleproof.toml").touch()
    (folder / ".vale.ini").write_text("StylesPath = styles\n[*.md]\nBasedOnStyles = House\n")
    book, manifest = [], ["rules:"]
    for at, term in enumerate(terms):
        book.append(f"## Rule {at}\n\nDo not write {term}.\n")
        manifest.append(
            f"  - id: T-{at}\n    source: house.md#rule-{at}\n    check:\n      - forbid: [{term}]"
        )
        vale = f"extends: existence\nmessage: Avoid '%s'.\nlevel: error\nignorecase: true\ntokens: [{term}]\n"
        (folder / f"styles/House/T{at}.yml").write_text(vale)
    (folder / "house.md").write_text("\n".join(book))
    (folder / "rules.yaml").write_text("\n".join(manifest))


def median_run(command: list[str], folder: Path, repeats: int) -> Run:
    runs = [measure(command, folder) for _ in range(repeats)]
    if failed := [run for run in runs if run.code != 1]:
        sys.exit(f"{command[0]} should have found violations: {failed[0].errors}")
    middle = statistics.median_low(run.seconds for run in runs)
    return next(run for run in runs if run.seconds == middle)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds documents/")
    parser.add_argument("--vale", default="vale")
    arguments = parser.parse_args()
    joined = "\n".join(path.read_text() for path in sorted((arguments.data / "documents").glob("*.md")))
    rows = []
    for rules, copies, vale_repeats in ((100, 1, 7), (100, 11, 1), (100, 55, 0), (1000, 1, 1), (1000, 11, 0)):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_pool(folder, choose_terms(joined, rules))
            size = (folder / "text.md").write_bytes((joined * copies).encode())
            ours = median_run(
                check_command("text.md", "--json"), folder, 7 if rules == 100 and copies < 50 else 3
            )
            found = sum(len(row["evidence"]) for row in json.loads(ours.output)["files"][0]["rules"])
            row = [f"{size / 1000:,.0f} KB", rules, _shown(ours), found]
            if vale_repeats:
                command = [arguments.vale, "--no-global", "--output=JSON", "text.md"]
                vale = median_run(command, folder, vale_repeats)
                ratio = f"{vale.seconds / ours.seconds:.1f}x ({vale.cpu / ours.cpu:.1f}x)"
                row += _shown(vale), len(json.loads(vale.output)["text.md"]), ratio
            rows.append(row + ["not run"] * (7 - len(row)))
    print_table(("Text", "Rules", "Ruleproof", "Findings", "Vale", "Findings", "Speed, wall (CPU)"), rows)


def _shown(run: Run) -> str:
    return f"{run.seconds:.2f} s ({run.cpu:.2f} CPU), {run.megabytes:.0f} MB"


if __name__ == "__main__":
    main()
