"""The languages that a judge's record speaks for. Those that share a script are told apart by their words."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from statistics import mean

from rule_pool.documents import Document
from rule_pool.health.casebook import tally
from rule_pool.health.golden import Case
from rule_pool.health.near_copies import twins
from rule_pool.records import JudgeRecord
from rule_pool.rules.rule import Rule
from rule_pool.settings.health import Calibration
from rule_pool.text.language import NAMES, language_name, language_names

ENGLISH, NOT_ENGLISH = NAMES["en"], "a language in Latin letters that does not read as English"
_FEWEST_WORDS, _FEWEST_IN_A_PART = 4, 6
"""To tell the language of a whole text, and of a passage among others."""
_READS_AS_ENGLISH, _SURELY_ENGLISH = 0.4, 0.55
_AS_FAMILIAR = 0.85
"""A text in the cases' language is nearly as familiar from them as each of them is from the rest."""


@cache
def ordinary_sentences() -> tuple[str, ...]:
    lines = (files(__package__) / "taught" / "ordinary.txt").read_text("utf-8").splitlines()
    return tuple(line for line in lines if not line.startswith("#"))


def _words(text: str) -> list[str]:
    """Without the names, which look alike in every language. Shouting and titles are no names."""
    found = re.findall(r"[^\W\d_]+", text)
    common = [word for at, word in enumerate(found) if word.islower() or not at]
    return [word.lower() for word in (common if any(map(str.islower, found)) else found)]


def _triples(words: Iterable[str]) -> list[str]:
    return [f" {word} "[at : at + 3] for word in words for at in range(len(word))]


class _Sample:
    def __init__(self, texts: Iterable[str]) -> None:
        self._words = {word for text in texts for word in _words(text)}
        self._triples = set(_triples(self._words))

    def familiarity(self, text: str) -> float:
        """From 0 to 1: how many of its words, and of its runs of three letters, the sample has."""
        if not (words := _words(text)):
            return 1
        triples = _triples(words)
        known = sum(word in self._words for word in words) / len(words)
        return (known + sum(triple in self._triples for triple in triples) / len(triples)) / 2

    def fit(self, text: str) -> float:
        """For a large sample. It has nearly all of its language's shortest words, so any others count against."""
        words = _words(text)
        strange = sum(1 < len(word) < 4 and word not in self._words for word in words)
        return self.familiarity(text) - strange / max(1, 2 * len(words))


@cache
def _everyday() -> _Sample:
    return _Sample(ordinary_sentences())


def _english_among(texts: Iterable[str]) -> _Sample:
    """Everyday English, with the terms of trade that these texts use in plainly English sentences."""
    own = (text for text in texts if _everyday().fit(text) >= _SURELY_ENGLISH)
    return _Sample([*ordinary_sentences(), *own])


def _name(text: str, english: _Sample, fewest: int = _FEWEST_WORDS) -> str:
    if (name := language_name(text)) != ENGLISH or len(_words(text)) < fewest:
        return name
    return ENGLISH if english.fit(text) >= _READS_AS_ENGLISH else NOT_ENGLISH


def _by_language(cases: Sequence[Case]) -> dict[str, list[Sequence[Case]]]:
    english, groups = _english_among(case.text for case in cases), dict[str, list[Sequence[Case]]]()
    for group in twins(cases):
        groups.setdefault(_name(group[0].text, english), []).append(group)
    return groups


def records_by_language(cases: Sequence[Case], accused: Container[str]) -> dict[str, JudgeRecord]:
    return {name: tally(own, accused) for name, own in _by_language(cases).items()}


@lru_cache(maxsize=4)  # every rule asks
def _passages_by_language(document: Document) -> dict[str, list[str]]:
    sentences = [sentence.prose for sentence in document.sentences()]
    english = _english_among(sentences)
    found: dict[str, list[str]] = {name: [] for name in language_names(sentences)}
    for text in dict.fromkeys([*sentences, *(block.prose for block in document.blocks)]):
        if (name := _name(text, english, _FEWEST_IN_A_PART)) in (*found, NOT_ENGLISH):
            found.setdefault(name, []).append(text)
    if _name(whole := " ".join(sentences), english) == NOT_ENGLISH:
        found.pop(ENGLISH, None)
        found[NOT_ENGLISH] = [whole]
    return found


def _is_like(text: str, groups: Sequence[Sequence[Case]]) -> bool:
    known = [group[0].text for group in groups][:100]
    if len(known) < 2:
        return False
    usual = mean(_Sample(known[:at] + known[at + 1 :]).familiarity(one) for at, one in enumerate(known))
    return _Sample(known).familiarity(text) >= _AS_FAMILIAR * usual


def gap_in_languages(
    rule: Rule,
    document: Document,
    cases: Sequence[Case],
    records: Mapping[str, JudgeRecord],
    limits: Calibration,
) -> tuple[str, bool]:
    """Why the records do not speak for this text, or nothing; and whether the judge was tested and failed."""
    fewest, gap = (limits.record_cases + 1) // 2, ""
    how = f"Teach it with `ruleproof rules teach {rule.id} PATH`."
    for language, passages in sorted(_passages_by_language(document).items()):
        if rule.language and NAMES[rule.language] != (ENGLISH if language == NOT_ENGLISH else language):
            continue
        own = records.get(language)
        if language not in NAMES.values() and not _is_like(
            " ".join(passages), _by_language(cases).get(language, ())
        ):
            own = None
        if not own or not own.breaches:
            gap = gap or f"The judge knows no breach in {language}. {how}"
        elif own.breaches < fewest or own.caught / own.breaches < limits.record_caught:
            short = (
                f"The judge caught {own.caught} of {own.breaches} known breaches in {language}, and needs "
                f"{limits.record_caught:.0%} of at least {fewest}. {how}"
            )
            if own.breaches >= fewest:
                return short, True
            gap = gap or short
    return gap, False
