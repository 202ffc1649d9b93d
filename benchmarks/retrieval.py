"""How many of the passages that a question needs are among a search's first five hits.

python -m benchmarks.retrieval DATA [--embedder MODEL] [--keep DIR]
"""

import argparse
import json
import statistics
import tempfile
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from benchmarks.stats import print_table
from rule_pool.library.library import Library
from rule_pool.library.source import Scope, slug
from rule_pool.workspace import Workspace
from tasks.models.embedding import embedder_for

SCOPE = Scope(date(2026, 1, 1))


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def workspace_with(root: Path, entries: Iterable[dict[str, Any]], embedder: str = "") -> Workspace:
    """A file for each entry, named after its title. Vectors that `root` already holds are used again."""
    (root / "library").mkdir(parents=True, exist_ok=True)
    (root / "ruleproof.toml").write_text(f"[library]\nembedder = {json.dumps(embedder)}\n")
    taken: set[str] = set()
    for entry in entries:
        name = slug(entry["title"]).replace("/", "-")[:60]
        if name in taken:
            name += f"-{len(taken)}"
        taken.add(name)
        about = (
            f"{key}: {json.dumps(value, ensure_ascii=False)}\n"
            for key, value in entry.items()
            if key != "text"
        )
        (root / "library" / f"{name}.md").write_text(f"---\n{''.join(about)}---\n{entry['text']}\n", "utf-8")
    return Workspace(root)


def recall(library: Library, questions: Sequence[dict[str, Any]]) -> list[str]:
    """Over all questions, and over the odd ones, on which no weight was chosen."""
    library.sync()
    shares: dict[str, list[tuple[int, float]]] = {}
    for index, asked in enumerate(questions):
        gold, top = set(asked["gold_titles"]), library.search(asked["question"], SCOPE, 5)
        shares.setdefault(asked["source"], []).append(
            (index, len(gold & {hit.title for hit in top}) / len(gold))
        )

    def mean(found: Sequence[tuple[int, float]]) -> str:
        return f"{100 * statistics.mean(share for _, share in found):.1f} (n={len(found)})"

    return [
        f"{mean(found)}; not tuned on: {mean([one for one in found if one[0] % 2])}"
        for found in shares.values()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds qa/")
    parser.add_argument("--embedder", default="")
    parser.add_argument(
        "--keep", type=Path, help="keep the indexes here, so that a second run embeds nothing"
    )
    given = parser.parse_args()
    corpus, questions = (read_lines(given.data / f"qa/{name}.jsonl") for name in ("corpus", "questions"))
    with tempfile.TemporaryDirectory() as scratch:
        root = given.keep or Path(scratch)
        english = workspace_with(root / "en", corpus, given.embedder)
        embedder = embedder_for(english)
        libraries = [Library(english), *([Library(english, embedder)] if embedder else [])]
        sets = dict.fromkeys(asked["source"] for asked in questions)
        print_table(["Recall@5", *sets], ([one.method, *recall(one, questions)] for one in libraries))
        chinese = Library(workspace_with(root / "zh", read_lines(given.data / "qa/corpus_zh.jsonl")))
        asked = read_lines(given.data / "qa/questions_zh.jsonl")
        print_table(["Recall@5", "cmrc2018"], [[chinese.method, *recall(chinese, asked)]])


if __name__ == "__main__":
    main()
