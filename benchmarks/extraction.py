"""Extraction by a real model from a seeded sample of the passages of some rulebooks.

python -m benchmarks.extraction DATA --model MODEL [--passages N] [--seed S]

It counts what became of the passages, and prints each outcome for a reader to judge.
"""

import argparse
import random
import shutil
import sys
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.stats import print_table
from rule_pool.documents import parse
from rule_pool.library.source import Scope
from rule_pool.settings.agents import Agent
from rule_pool.workspace import Workspace
from tasks.evidence.library import open_library
from tasks.evolution.extraction import Extractor, every_passage
from tasks.importing.wording import is_directive
from tasks.models.model import make_model


def workspace_with(library: Path, root: Path) -> Workspace:
    shutil.copytree(library, root / "library")
    (root / "ruleproof.toml").touch()
    (root / "house.md").write_text("Sign each letter.\n")
    (root / "rules.yaml").write_text("rules:\n  - id: SIGN\n    source: house.md\n")
    return Workspace(root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds rulebooks/")
    parser.add_argument("--model", required=True)
    parser.add_argument("--passages", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    given, now = parser.parse_args(), datetime.now(UTC)
    with TemporaryDirectory() as folder:
        workspace = workspace_with(given.data / "rulebooks", Path(folder))
        passages = list(every_passage(open_library(workspace), Scope(workspace.today(now))))
        random.Random(given.seed).shuffle(passages)
        model = make_model("writer", Agent(model=given.model, family="any"), "writer", workspace.root)
        extractor, rows = Extractor(workspace, model, {}, now), []
        for number, passage in enumerate(passages[: given.passages], start=1):
            sentences = (sentence.text for sentence in parse(passage.text).sentences())
            baseline = " ".join(next(filter(is_directive, sentences), "").split())
            for one in extractor.extract([passage]):
                said = one.detail if one.proposal else one.quote
                rows.append((number, one.source, one.fate, said, baseline))
                print(f"{number} of {given.passages}: {one.fate}: {said}", file=sys.stderr)
    print_table(
        ["Passage", "Source", "ExtractionResult", "Rule or quote", "First instruction, found by code"], rows
    )
    print_table(["ExtractionResult", "Outcomes"], Counter(row[2] for row in rows).most_common())
    print(
        f"{min(given.passages, len(passages))} of {len(passages)} passages, {time.process_time():.0f} CPU s."
    )


if __name__ == "__main__":
    main()
