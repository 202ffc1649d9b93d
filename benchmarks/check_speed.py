"""`ruleproof check` and Vale, side by side as whole processes.

python -m benchmarks.check_speed PAGES [--files N] [--vale PATH] [--repeats N] [--one-rule]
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


def choose_terms(text: str) -> list[str]:
    """Fifty words of the documents, so that there are findings to place, and fifty that occur nowhere."""
    words = sorted(set(re.findall(r"\b[a-z]{6,}\b", text)))
    chosen = random.Random(SEED).sample(words, 50)
    return chosen + [f"{word}qx{at}" for at, word in enumerate(chosen)]


def write_pool(folder: Path, rules: list[list[str]]) -> None:
    """The same rules for both tools. Each forbids a list of terms."""
    (folder / "styles/House").mkdir(parents=True)
    (folder / "ruleproof.toml").touch()
    (folder / ".vale.ini").write_text("StylesPath = styles\n[*.md]\nBasedOnStyles = House\n")
    book, manifest = [], ["rules:"]
    for at, terms in enumerate(rules):
        listed = ", ".join(terms)
        book.append(f"## Rule {at}\n\nDo not write {listed}.\n")
        manifest.append(
            f"  - id: T-{at}\n    source: house.md#rule-{at}\n    check:\n      - forbid: [{listed}]"
        )
        (folder / f"styles/House/T{at}.yml").write_text(
            f"extends: existence\nmessage: Avoid '%s'.\nlevel: error\nignorecase: true\ntokens: [{listed}]\n"
        )
    (folder / "house.md").write_text("\n".join(book))
    (folder / "rules.yaml").write_text("\n".join(manifest))


def write_pages(folder: Path, pages: list[str]) -> int:
    """Returns their size in bytes."""
    folder.mkdir()
    return sum((folder / f"{at}.md").write_bytes(text.encode()) for at, text in enumerate(pages))


def median_runs(commands: list[list[str]], folder: Path, repeats: int) -> list[Run]:
    """The commands take turns, so that a busy moment slows both."""
    rounds = [[measure(command, folder) for command in commands] for _ in range(repeats)]
    medians = []
    for command, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        if failed := [run for run in runs if run.code != 1]:
            sys.exit(f"{' '.join(command)} should have found violations: {failed[0].errors}")
        middle = statistics.median_low(run.cpu for run in runs)
        medians.append(next(run for run in runs if run.cpu == middle))
    return medians


def compare(folder: Path, vale_path: str, repeats: int) -> list[object]:
    # Vale is faster when it collects garbage less often.
    at_its_best = ["env", "GOGC=1600", vale_path, "--no-global", "--output=JSON", "pages"]
    commands = [check_command("pages", "--json"), at_its_best]
    ours, vale = median_runs(commands, folder, repeats)
    files = json.loads(ours.output)["files"]
    our_findings = sum(len(row["evidence"]) for file in files for row in file["rules"])
    vale_findings = sum(map(len, json.loads(vale.output).values()))
    ratio = f"{vale.seconds / ours.seconds:.1f}x ({vale.cpu / ours.cpu:.1f}x)"
    return [_shown(ours), our_findings, _shown(vale), vale_findings, ratio]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="a folder of real Markdown pages, such as a site's source")
    parser.add_argument("--files", type=int, default=500, help="how many of them to draw")
    parser.add_argument("--vale", default="vale")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--one-rule", action="store_true", help="leave out the shape on which Vale is slow")
    arguments = parser.parse_args()
    if len(paths := sorted(arguments.pages.rglob("*.md"))) < arguments.files:
        sys.exit(f"{arguments.pages} has {len(paths)} pages, and {arguments.files} are needed.")
    pages = [path.read_text() for path in sorted(random.Random(SEED).sample(paths, arguments.files))]
    terms = choose_terms("\n".join(pages))
    shapes = {"One rule of 100 terms": [terms]}
    if not arguments.one_rule:
        shapes["100 rules of one term"] = [[term] for term in terms]
    rows = []
    for shape, rules in shapes.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_pool(folder, rules)
            size = write_pages(folder / "pages", pages)
            results = compare(folder, arguments.vale, arguments.repeats)
        rows.append([shape, f"{len(pages)} ({size / 1e6:.1f} MB)", *results])
    version = measure([arguments.vale, "--version"], Path.cwd()).output.split()[-1]
    header = ("Rules", "Files", "Ruleproof", "Findings", f"Vale {version}", "Findings", "Speed, wall (CPU)")
    print_table(header, rows)


def _shown(run: Run) -> str:
    return f"{run.seconds:.2f} s ({run.cpu:.2f} CPU), {run.megabytes:.0f} MB"


if __name__ == "__main__":
    main()
