"""The judge: fitted to each rule's golden cases, and going by the rule's wording where they are too few."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from pydantic import TypeAdapter

from rule_pool.documents import Document, Passage, parse
from rule_pool.health.casebook import Casebook, tally
from rule_pool.health.golden import one_line, sentences_of
from rule_pool.health.near_copies import twins
from rule_pool.records import Evidence, JudgeRecord, Observation
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule
from rule_pool.rules.selection import BUILT_IN
from rule_pool.settings.agents import Agent
from rule_pool.system.batches import in_batches
from rule_pool.system.files import digest
from tasks.models.languages import records_by_language
from tasks.models.model import Model
from tasks.models.taught.by_wording import judge_by_wording
from tasks.models.taught.cache import Cache
from tasks.models.taught.features import Reader, Vectors, ordinary_sentences
from tasks.models.taught.fitting import Regression, margins
from tasks.models.taught.lessons import Lesson

METHOD = "5"
"""Change it with the features or the fitting, so that cached fits, records and verdicts are made again."""
FOLDS = 16
SENTENCES_AT_A_TIME = 512
LIKE_A_BREACH = "It is like the rule's known breaches."
KNOWN_BREACH = "It is one of the rule's known breaches."
BEYOND_IT = "An entailment model reads one sentence at a time, and cannot judge this. It takes a chat model."
ALL = "all"
_RECORDS = TypeAdapter(dict[str, JudgeRecord])
"""On `ALL` of a rule's cases, and on those in each language."""


class TaughtJudge:
    def __init__(self, model: Model, casebook: Casebook, embedder: Agent | None) -> None:
        self._model, self._casebook, self._cache = model, casebook, Cache(model.root)
        self._encoders = [model.agent, embedder] if embedder else [model.agent]
        self._reader = Reader(self._encoders, model.root)
        self._records: dict[str, dict[str, JudgeRecord]] = {}

    def verdicts(self, document: Document, rules: Sequence[Rule]) -> list[Observation]:
        lessons = [self._lesson(rule) for rule in rules if rule.source != BUILT_IN]
        unlearnt = [(document, lesson.rule) for lesson in lessons if not lesson.is_learnt]
        worded = {seen.rule_id: seen for seen in judge_by_wording(self._model, unlearnt)}
        sentences = document.sentences()
        fitted = [lesson for lesson in lessons if lesson.passages]
        scored = dict(zip(fitted, self._margins(fitted, [one.text for one in sentences]).T, strict=True))
        reading = _Reading(document, sentences)
        decided = {
            one.rule.id: reading.decide(one, worded.get(one.rule.id), scored.get(one)) for one in lessons
        }
        return [decided.get(rule.id) or observation(rule, "unknown", BEYOND_IT) for rule in rules]

    def doubts(self, rule: Rule, texts: Sequence[str]) -> list[float]:
        """Higher where the judge is less sure. Until it knows a breach, higher where a text is like the rule."""
        if (lesson := self._lesson(rule)).passages:
            doubts = -abs(self._margins([lesson], texts)[:, 0])
        else:
            doubts = self._reader.vectors(texts) @ self._reader.vectors([rule.breach or rule.text])[0]
        return [float(doubt) for doubt in np.nan_to_num(doubts, nan=-np.inf)]

    def known_records(self, rule: Rule) -> dict[str, JudgeRecord]:
        """For the present cases. They are also held here, so that a cache that cannot be written hides no gap."""
        if (key := self._key("record", rule)) not in self._records:
            self._records[key] = _RECORDS.validate_json(self._cache.get([key]).get(key, b"{}"))
        return self._records[key]

    def known_record(self, rule: Rule) -> JudgeRecord | None:
        return self.known_records(rule).get(ALL)

    def record(self, rule: Rule) -> JudgeRecord | None:
        """Each case is judged as a document would be, by a judge that was fitted without it."""
        if not (lesson := self._lesson(rule)).cases:
            return None
        if not (records := self.known_records(rule)):
            accused = {*self._cross_validate(lesson, wary=False), *self._word(lesson)}
            if lesson.is_learnt and self._misses_too_many(tally(twins(lesson.cases), accused)):
                accused = set(self._cross_validate(lesson, wary=True))
            records |= {ALL: tally(twins(lesson.cases), accused)} | records_by_language(lesson.cases, accused)
            self._cache.put({self._key("record", rule): _RECORDS.dump_json(records)})
        return records[ALL]

    def _misses_too_many(self, record: JudgeRecord | None) -> bool:
        """Then it passes nothing anyway, so it had better accuse only what it is sure of."""
        needed = self._casebook.limits.record_caught
        return bool(record and record.caught / record.breaches < needed)

    def _cross_validate(self, lesson: Lesson, *, wary: bool) -> Iterator[str]:
        """The cases that the fit accuses. Each fold takes its share of both labels, and keeps twins together."""
        if not lesson.passages:
            return
        regression, readable = self._regression(lesson)
        self._reader.read([text for case in lesson.cases for text in sentences_of(case.text)])
        by_label = sorted(
            twins(lesson.cases), key=lambda own: (own[0].violated, min(digest(c.text) for c in own))
        )
        for fold in filter(None, (by_label[start::FOLDS] for start in range(FOLDS))):
            held_out = {case.text for group in fold for case in group}
            fit = regression.fit(np.array([text not in held_out for text in readable], bool), wary=wary)
            for text in filter(sentences_of, held_out):
                if (margins(self._reader.vectors(sentences_of(text)), fit[None]) > 0).any():
                    yield text

    def _word(self, lesson: Lesson) -> Iterator[str]:
        """The cases that the wording accuses. It is shown none of them, and no job pays for the asking."""
        if not lesson.is_learnt:
            documents = [parse(case.text) for case in lesson.cases]
            verdicts = judge_by_wording(
                replace(self._model, meter=None), [(d, lesson.rule) for d in documents]
            )
            yield from (c.text for c, v in zip(lesson.cases, verdicts, strict=True) if v.status == "violated")

    def _margins(self, lessons: Sequence[Lesson], texts: Sequence[str]) -> Vectors:
        if not lessons or not texts:
            return np.zeros((len(texts), len(lessons)), np.float32)
        fits = np.stack(list(self._fits(lessons)))
        parts = in_batches(texts, SENTENCES_AT_A_TIME)
        return np.vstack([margins(self._reader.vectors(part), fits) for part in parts])

    def _fits(self, lessons: Sequence[Lesson]) -> Iterator[Vectors]:
        keys = [self._key("fit", lesson.rule) for lesson in lessons]
        known = self._cache.get(keys)
        for key, lesson in zip(keys, lessons, strict=True):
            if key not in known:
                regression, readable = self._regression(lesson)
                wary = lesson.is_learnt and self._misses_too_many(self.record(lesson.rule))
                known[key] = regression.fit(np.ones(len(readable), bool), wary=wary).tobytes()
                self._cache.put({key: known[key]})
            yield np.frombuffer(known[key], np.float32)

    def _regression(self, lesson: Lesson) -> tuple[Regression, list[str]]:
        """With the texts of its cases: those in a language that the models read."""
        vectors = self._reader.vectors([" ".join(sentences_of(case.text)) for case in lesson.passages])
        readable = ~np.isnan(vectors[:, 0])
        cases = [case for case, read in zip(lesson.passages, readable, strict=True) if read]
        violated, ruled = np.array([c.violated for c in cases]), np.array([c.ruled for c in cases])
        return Regression(vectors[readable], violated, ruled, self._reader.ordinary), [c.text for c in cases]

    def _lesson(self, rule: Rule) -> Lesson:
        return Lesson(rule, self._casebook.of(rule), self._casebook.limits.record_cases)

    def _key(self, kind: str, rule: Rule) -> str:
        return digest(kind, self.method, self._casebook.digest_of(rule))

    @cached_property
    def method(self) -> str:
        encoders = (encoder.identity for encoder in self._encoders)
        limits = self._casebook.limits
        return digest(
            METHOD, f"{limits.record_cases} {limits.record_caught}", *encoders, *ordinary_sentences()
        )


class _Reading:
    """One document, and what the wording and the fit together make of it."""

    def __init__(self, document: Document, sentences: Sequence[Passage]) -> None:
        self._document, self._sentences = document, sentences
        self._texts = [one_line(sentence.text) for sentence in sentences]

    def decide(self, lesson: Lesson, worded: Observation | None, scores: Vectors | None) -> Observation:
        rule, document = lesson.rule, self._document
        found = worded.evidence if worded and worded.status == "violated" else ()
        notes = {document.span(one)[0]: one.note for one in found if one.quote}
        evidence = [one for one in found if not one.quote]
        for at, sentence in enumerate(self._sentences):
            accused = sentence.start in notes or (scores is not None and scores[at] > 0)
            if lesson.is_breach(sentence, accused=accused):
                note = notes.get(sentence.start, LIKE_A_BREACH)
                evidence.append(document.evidence(sentence.start, sentence.end, note))
        if evidence := evidence or list(self._known_breaches(lesson)):
            return observation(rule, "violated", evidence[0].note, evidence)
        if worded and worded.status != "violated":
            return worded
        if not self._sentences:
            return observation(rule, "unknown", "There is no text to read.")
        if scores is not None and np.isnan(scores).any():
            return observation(rule, "unknown", "This model does not read Chinese.")
        return observation(rule, "applied", "")

    def _known_breaches(self, lesson: Lesson) -> Iterator[Evidence]:
        for run in lesson.known_breaches(self._texts):
            start, end = self._sentences[run[0]].start, self._sentences[run[-1]].end
            yield self._document.evidence(start, end, KNOWN_BREACH)
