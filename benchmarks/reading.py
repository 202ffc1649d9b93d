"""On real Markdown: is a planted red line ever passed, and does `--fix` change anything but prose?

python -m benchmarks.reading DATA [--places N]
"""

import argparse
import random
import re
import sys
from pathlib import Path

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from benchmarks.stats import print_table
from rule_pool.detectors import apply_fixes
from rule_pool.documents import Document, parse, read_document
from rule_pool.documents.formats.markdown import front_matter
from rule_pool.rules.detection import detect
from rule_pool.rules.rule import Rule
from tasks.check.unread import with_unread_parts

SEED = 14
PLANTS = (" best on the market ", "销量第一")


def rule_of(check: dict[str, object]) -> Rule:
    entry = {"id": "R-1", "source": "house.md", "text": "A rule.", "version": "1", "risk": "L3"}
    return Rule.model_validate(entry | {"check": [check]})


def planted(document: Document, places: int) -> list[str]:
    """The status that a job gives the red line, for each sampled word boundary."""
    source, rules, statuses = document.source, [rule_of({"forbid": [plant.strip() for plant in PLANTS]})], []
    boundaries = [found.start() for found in re.finditer(r"\b", source)]
    for turn, at in enumerate(random.Random(SEED).sample(boundaries, min(places, len(boundaries)))):
        changed = parse(source[:at] + PLANTS[turn % 2] + source[at:], document.format)
        (seen,) = detect(changed, rules)
        if seen.status == "applied":
            (seen,) = with_unread_parts(changed, rules, [seen])
        statuses.append(seen.status)
    return statuses


def not_prose(markdown: str) -> list[object]:
    """Tags, addresses and code, as another parser renders them."""
    html = MarkdownIt().enable("table").render(markdown.removeprefix(front_matter(markdown)))
    return [
        (
            tag.name,
            tag.attrs | {"alt": ""},
            tag.text if tag.name in ("code", "pre", "script", "style") else "",
        )
        for tag in BeautifulSoup(html, "html.parser").find_all()
    ]


def fixed(document: Document) -> tuple[int, int, bool]:
    """With a rule that replaces every word: the findings, the fixes, and whether all else is as it was."""
    words = set(re.findall(r"\b[a-z]{3,}\b", document.source))
    (seen,) = detect(document, [rule_of({"replace": {word: f"{word}qx" for word in words | {"the"}}})])
    text = apply_fixes(document, seen.evidence)
    intact = not_prose(text) == not_prose(document.source)
    return len(seen.evidence), text.lower().count("qx") - document.source.lower().count("qx"), intact


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds documents/")
    parser.add_argument("--places", type=int, default=500, help="word boundaries to try in each document")
    arguments = parser.parse_args()
    rows, failed = [], []
    for file in sorted((arguments.data / "documents").glob("*.md")):
        document = read_document(file)
        statuses = planted(document, arguments.places)
        findings, fixes, intact = fixed(document)
        rows.append(
            (file.name, *map(statuses.count, ("violated", "unknown", "applied")), findings, fixes, intact)
        )
        if "applied" in statuses or not intact:
            failed.append(file.name)
    print_table(
        ("Document", "Violated", "Unknown", "Applied", "Findings", "Fixed", "The rest is intact"), rows
    )
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
