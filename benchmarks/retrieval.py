"""Recall on multi-hop questions, and the time of a search over 10,000 documents.

python -m benchmarks.retrieval DATA [--embedder MODEL] [--keep DIR]
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.stats import print_table
from rule_pool.library.library import Library
from rule_pool.library.source import Scope, slug
from rule_pool.library.vectors import Embedder
from rule_pool.system.files import digest
from rule_pool.workspace import Workspace
from tasks.models.embedding import embedder_for

SCOPE = Scope(date(2026, 1, 1))
LARGE = 10_000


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


def many(corpus: Sequence[dict[str, Any]]) -> Iterable[dict[str, Any]]:
    """Halves of the corpus's entries, paired at random. One in five is for another audience."""
    draw = random.Random(1)
    for number in range(LARGE):
        first, second = draw.choice(corpus), draw.choice(corpus)
        text = first["text"][: len(first["text"]) // 2] + second["text"][len(second["text"]) // 2 :]
        yield {
            "title": f"{first['title']} {number}",
            "audience": "all" if number % 5 else "board",
            "text": text,
        }


def random_vectors(real: Embedder | None, queries: set[str]) -> Embedder:
    """Embedding 10,000 documents takes long and is not what is timed. Queries go to the real model, if any."""
    size = len(real.embed(["size"])[0]) if real else 384

    def embed(texts: Sequence[str]) -> Any:
        if real and texts[0] in queries:
            return real.embed(texts)
        return [np.random.default_rng(int(digest(text)[:8], 16)).normal(size=size).tolist() for text in texts]

    return Embedder("random", embed)


def timings(library: Library, queries: Sequence[str]) -> list[str]:
    library.sync()
    start = time.process_time()
    library.sync()
    resync = time.process_time() - start
    library.search(queries[0], SCOPE)
    walls, start = [], time.process_time()
    for query in queries:
        began = time.perf_counter()
        library.search(query, SCOPE)
        walls.append(time.perf_counter() - began)
    cpu = (time.process_time() - start) / len(queries)
    return [f"{1000 * s:.0f} ms" for s in (statistics.median(walls), np.percentile(walls, 95), cpu, resync)]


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
        large, queries = workspace_with(root / "large", many(corpus)), [one["question"] for one in questions]
        libraries = [Library(large), Library(large, random_vectors(embedder, set(queries)))]
        print_table(
            [
                f"Search of {LARGE:,} documents",
                "Median",
                "95th percentile",
                "Mean CPU",
                "CPU of an idle sync",
            ],
            ([one.method, *timings(one, queries)] for one in libraries),
        )


if __name__ == "__main__":
    main()
