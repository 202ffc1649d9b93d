"""What a rule's golden cases can teach a judge that reads one sentence at a time."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from rule_pool.documents import Passage
from rule_pool.health.golden import LONGEST_PASSAGE, Case, one_line, sentences_of
from rule_pool.health.near_copies import twins
from rule_pool.rules.rule import Rule
from rule_pool.text.language import is_foreign
from tasks.models.taught.statements import asks_for_something


class Lesson:
    def __init__(self, rule: Rule, cases: Sequence[Case], enough: int) -> None:
        self.rule, self.cases, self._enough = rule, cases, enough

    @cached_property
    def passages(self) -> list[Case]:
        """The cases to fit to. There are none for a rule about the whole text, or about something missing."""
        short = [case for case in self.cases if 0 < len(sentences_of(case.text)) <= LONGEST_PASSAGE]
        mostly_short = 2 * _breaches(short) > _breaches(self.cases)
        return short if mostly_short and not asks_for_something(self.rule) else []

    @cached_property
    def is_learnt(self) -> bool:
        """Whether the cases alone decide. Until then, the rule's wording has a say too."""
        distinct = [group[0] for group in twins(self.passages)]
        return min(_breaches(distinct), len(distinct) - _breaches(distinct)) >= self._enough

    @cached_property
    def _labels(self) -> dict[str, bool]:
        """Whether each sentence that is itself a case breaks the rule. The fit never overrules these."""
        split = [(case, sentences_of(case.text)) for case in self.passages or self.cases]
        clean = {text: False for case, texts in split if not case.violated for text in texts}
        alone = (texts[0] for case, texts in split if case.violated and len(texts) == 1 and self.passages)
        # A case that was taken from a document is plain text already, and parsing it again may change it.
        verbatim = {case.text: case.violated for case in self.passages}
        labels = clean | dict.fromkeys(alone, True) | verbatim
        return {one_line(text): label for text, label in labels.items()}

    def is_breach(self, sentence: Passage, *, accused: bool) -> bool:
        if self.rule.language and is_foreign(sentence.prose, self.rule.language):
            return False
        return self._labels.get(one_line(sentence.text), accused)

    def known_breaches(self, texts: Sequence[str]) -> Iterator[range]:
        """Where these sentences repeat a breach that no one of them shows. `texts` are each on one line."""
        fitted = {case.text for case in self.passages}
        for case in self.cases:
            known = list(map(one_line, sentences_of(case.text))) if case.violated else []
            if case.text not in fitted:  # more text may supply what this one lacks
                yield from [range(len(texts))] if known and known == texts else ()
            elif len(known) > 1:
                starts = (at for at, text in enumerate(texts) if text == known[0])
                yield from (
                    range(at, at + len(known)) for at in starts if texts[at : at + len(known)] == known
                )


def _breaches(cases: Sequence[Case]) -> int:
    return sum(case.violated for case in cases)
