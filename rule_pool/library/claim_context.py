"""What a sentence leans on for its meaning: "It costs $10" says something else under another heading."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rule_pool.documents import Document, Passage

_REFERS_BACK = re.compile(
    r"(?i)\b(?:its?|they|their|them|this|these|those|s?he|his|her|both|former|latter)\b|^that\b"
    r"|[其它该該这這此他她]|上述|[两兩前后後]者"
)
_FURTHEST = 3
"""Sentences that a chain of pronouns is followed back through."""


class ClaimContext(NamedTuple):
    under: str
    """Its headings and, in a list or table, the lead-in."""
    after: str
    """The sentences that its pronouns refer back to."""


def contexts_of(
    document: Document, blocks: Iterable[Sequence[Passage]], words: Callable[[Passage], str]
) -> dict[int, ClaimContext]:
    """For each sentence of each block, by its start."""
    found: dict[int, ClaimContext] = {}
    headings: dict[int, str] = {}
    lead_in = ""
    chain: list[str] = []
    for sentences in blocks:
        first, said = sentences[0], [words(sentence) for sentence in sentences]
        is_listed = first.kind in ("item", "cell")
        under = " > ".join(filter(None, (*headings.values(), lead_in if is_listed else "")))
        for sentence, text in zip(sentences, said, strict=True):
            chain = chain[-_FURTHEST:] if first.kind != "cell" and _REFERS_BACK.search(text) else []
            found[sentence.start] = ClaimContext(under, " ".join(chain))
            chain.append(text)
        if first.kind in ("heading", "title"):
            level = _level(document.source, first)
            headings = {above: text for above, text in headings.items() if above < level} | {
                level: " ".join(said)
            }
            lead_in, chain = "", []
        elif not is_listed:
            lead_in = said[-1]
    return found


def _level(source: str, heading: Passage) -> int:
    """Where the format does not count with hashes, only the nearest heading is kept."""
    line = source[source.rfind("\n", 0, heading.start) + 1 : heading.start].lstrip()
    return len(line) - len(line.lstrip("#"))
