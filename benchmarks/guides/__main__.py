"""Imports public style guides with no model, and tries each labelled rule's detectors.

    python -m benchmarks.guides GUIDES [--labels FILE] [--documents FOLDER]

A detector is right if the rule at the labelled line reports the text that breaks it and passes the text that
keeps it. With --documents, it also lists what the imported rules find there, for someone to label.
"""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

import yaml

from rule_pool.documents import Document, parse, read_document
from rule_pool.rules.detection import detect
from rule_pool.rules.manifest import load_rules, split_source
from rule_pool.rules.rule import Rule
from rule_pool.rules.rulebook import Rulebook
from rule_pool.system.errors import InputError
from tasks.importing import import_rules


def imported(guide: Path) -> tuple[Rule, ...]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        try:
            import_rules(root, [Path(shutil.copy(guide, root))])
        except InputError:
            return ()
        return load_rules(root)


def rules_at(line: int, book: Rulebook, rules: tuple[Rule, ...]) -> list[Rule]:
    def holds(rule: Rule) -> bool:
        anchor = split_source(rule.source)[1]
        start, end = book.span(anchor, rule.item)
        start = start if rule.item else book.section(anchor).start
        return book.source.count("\n", 0, start) < line <= book.source.count("\n", 0, end) + 1

    return list(filter(holds, rules))


def finds(rules: list[Rule], text: str) -> bool:
    return any(seen.status == "violated" for seen in detect(parse(text + "\n"), rules))


def list_findings(rule: Rule, documents: list[Document], most: int) -> int:
    found = [(page, each) for page in documents for seen in detect(page, [rule]) for each in seen.evidence]
    if found:
        print(f"  {len(found)} findings: {rule.name}")
    for page, evidence in random.Random(0).sample(found, min(most, len(found))):
        start, end = page.span(evidence)
        before, after = page.source[max(start - 30, 0) : start], page.source[end : end + 20]
        print(f"      {before + '⟦' + evidence.quote[:90] + '⟧' + after!r} {evidence.note[:50]}")
    return len(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("guides", type=Path)
    parser.add_argument("--labels", type=Path, default=Path(__file__).with_name("rulebooks.yaml"))
    parser.add_argument("--documents", type=Path)
    parser.add_argument("--sample", type=int, default=10, help="findings to list for each rule")
    options = parser.parse_args()
    documents = (
        [read_document(path) for path in sorted(options.documents.iterdir())] if options.documents else []
    )
    right = total = findings = 0
    for name, rows in yaml.safe_load(options.labels.read_text()).items():
        guide = options.guides / name
        rules, book = imported(guide), Rulebook(guide.read_text())
        misses = []
        for line, bad, good in rows:
            own = rules_at(line, book, rules)
            if finds(own, good) or not finds(own, bad):
                misses.append(
                    f"  line {line}: {'flags ' + repr(good) if finds(own, good) else 'misses ' + repr(bad)}"
                )
        print("\n".join([f"{name}: {len(rows) - len(misses)} of {len(rows)}", *misses]))
        right, total = right + len(rows) - len(misses), total + len(rows)
        findings += sum(list_findings(rule, documents, options.sample) for rule in rules)
    print(f"Right detectors: {right} of {total} ({right / total:.0%})")
    if documents:
        print(f"Findings in {len(documents)} documents: {findings}")


if __name__ == "__main__":
    main()
