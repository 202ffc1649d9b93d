"""Golden cases that say the same thing. A judge that knows one of them proves nothing by getting the others right."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rule_pool.documents import fold
from rule_pool.health.golden import LONGEST_PASSAGE, Case, sentences_of
from rule_pool.health.likeness import keywords, likeness

SAME = 0.7
"""The likeness of two texts that differ in about one word of four."""


def twins(cases: Sequence[Case]) -> list[list[Case]]:
    """Every case, in groups of one label. No case has a twin outside its group."""
    by_label = {label: {c.text: c for c in cases if c.violated == label} for label in (False, True)}
    return [
        [own[text] for text in group]
        for label, own in by_label.items()
        for group in _groups(tuple(own), label)
    ]


@lru_cache(maxsize=1024)
def _groups(texts: tuple[str, ...], violated: bool) -> list[list[str]]:
    """Twins share most of their words, figures aside, or a sentence that may be the one at fault."""
    words = {text: keywords(re.sub(r"\d", " ", text)) for text in texts}
    sentences = {text: _telling(text, violated) for text in texts}
    groups, waiting = [], dict.fromkeys(texts)
    while waiting:
        group = [waiting.popitem()[0]]
        for text in group:  # it grows meanwhile
            for other in list(waiting):
                if likeness(words[text], words[other]) >= SAME or sentences[text] & sentences[other]:
                    group.append(other)
                    del waiting[other]
        groups.append(group)
    return groups


def _telling(text: str, violated: bool) -> set[str]:
    """Clean or long cases may well share a greeting or a required notice, so they are compared whole."""
    parts = sentences_of(text)
    parts = parts if violated and len(parts) <= LONGEST_PASSAGE else (text,)
    return {re.sub(r"[\W\d]", "", fold(part)) for part in parts}
