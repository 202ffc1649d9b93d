"""Choosing the golden cases that a chat model is shown, by the words that they share with a text."""

from collections.abc import Sequence

from rule_pool.documents import Document
from rule_pool.health.casebook import Casebook
from rule_pool.health.golden import EXAMPLE, examples_of
from rule_pool.health.likeness import keywords, likeness
from rule_pool.rules.rule import Examples, Rule

SHOWN = 3
"""Of each label."""
LONGEST = 300
"""In characters. A longer case is shown only if the manifest gives it as an example."""


def with_nearest_cases(rules: Sequence[Rule], casebook: Casebook, document: Document) -> list[Rule]:
    """Each rule with, as its examples, the cases that are most like some sentence of the document."""
    sentences: set[frozenset[str]] = set()

    def nearness(text: str) -> float:
        if not sentences:
            sentences.update(keywords(sentence.text) for sentence in document.sentences())
        words = keywords(text)
        return max((likeness(words, sentence) for sentence in sentences), default=0)

    def nearest(rule: Rule, *, violated: bool) -> tuple[str, ...]:
        texts = [
            case.text if case.source == EXAMPLE else " ".join(case.text.split())
            for case in (examples_of(rule) if rule.id in casebook.reworded else casebook.of(rule))
            if case.violated == violated and (case.source == EXAMPLE or len(case.text) <= LONGEST)
        ]
        return tuple(texts if len(texts) <= SHOWN else sorted(texts, key=nearness, reverse=True)[:SHOWN])

    shown = (Examples(good=nearest(rule, violated=False), bad=nearest(rule, violated=True)) for rule in rules)
    return [rule.model_copy(update={"examples": own}) for rule, own in zip(rules, shown, strict=True)]
