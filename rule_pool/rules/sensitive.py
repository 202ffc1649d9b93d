"""What sensitive rules match, and keeping it out of whatever leaves the workspace."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, is_dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Any, Self, TypeVar, cast

from pydantic import BaseModel

from rule_pool.detectors.base import CannotCheckError, Check, Scan
from rule_pool.detectors.forbid import Forbid
from rule_pool.detectors.forbid_pattern import ForbidPattern
from rule_pool.detectors.replace import Replace
from rule_pool.documents import Document, parse
from rule_pool.records import Evidence, Observation
from rule_pool.rules.rule import Rule
from rule_pool.rules.selection import applicable
from rule_pool.text.blotting import Blotter, is_telling, letters, whole_word
from rule_pool.text.offsets import Span, Spans

T = TypeVar("T")

# Fields that hold our own ids, digests and keywords, by which a masked copy is still read.
_OURS = frozenset(
    {"id", "job", "key", "request", "rule_id", "revision", "version", "base", "earlier", "detectors"}
    | {"kind", "stage", "step", "state", "status", "answer", "observer", "format", "doc_id"}
    | {"risk", "tier", "grade", "decision", "said"}
)
_OURS_WHOLE = ("binding", "formats", "authors")


@dataclass(frozen=True)
class Secrets:
    """The words to keep in. Calling it on any value gives a copy with a blot for each of their letters."""

    rules: tuple[Rule, ...] = ()
    """The sensitive ones."""
    words: frozenset[str] = frozenset()
    waived: frozenset[str] = frozenset()
    """Words that a person has let go out."""

    @classmethod
    def under(cls, rules: Iterable[Rule], task_type: str = "") -> Self:
        return cls(tuple(rule for rule in applicable(rules, task_type) if rule.sensitive))

    def __call__(self, value: T) -> T:
        return cast(T, _with_strings(value, self._blotter.blotted)) if self._blotter else value

    def spans(self, text: str) -> list[Span]:
        return self._blotter.spans(text)

    def with_words(self, words: Iterable[str]) -> Self:
        return replace(self, words=self.words.union(words))

    def matched_in(self, document: Document, quoted: Iterable[Evidence] = ()) -> Self:
        """Also what the detectors match anywhere in a document, and each piece of it that is `quoted`."""
        try:
            spans = set(_matches(document, self._checks))
        except CannotCheckError:  # a pattern ran out of time, so any of it may be a secret
            spans = {(block.start, block.end) for block in document.blocks}
        source = document.source
        spans = {span for span in spans if letters(source[slice(*span)]) not in self._waived}
        words = [form for span in spans for form in _forms(document, *span)]
        caught = Spans(spans)
        for start, end in map(document.span, quoted) if spans else ():
            if (start, end) not in spans and caught.overlap(start, end):
                pieces = (source[max(start, first) : min(end, last)] for first, last in spans)
                words += filter(is_telling, pieces)
        return self.with_words(words)

    def quoted_in(self, found: Iterable[Observation]) -> Self:
        """Also what a judge or a person has quoted under a sensitive rule, and what a note may quote of the rule."""
        ids = {rule.id for rule in self.rules}
        broken = [seen for seen in found if seen.rule_id in ids and seen.status in ("violated", "waived")]
        quotes = [one.quote for seen in broken for one in seen.evidence]
        texts = [rule.text for rule in self.rules]
        return self.with_words([*quotes, *self.patterns]).sought_in(texts) if quotes else self

    def in_checked(self, document: Document, found: Sequence[Observation]) -> Self:
        """All that a check of a document, and what it `found`, could give away."""
        evidence = [one for seen in found for one in seen.evidence]
        return self.matched_in(document, evidence).quoted_in(found).sought_in([one.note for one in evidence])

    def sought_in(self, value: object) -> Self:
        """Also what the detectors match in any string of a value."""
        if not self._checks:
            return self
        strings: dict[str, str] = {}
        _with_strings(value, lambda text: strings.setdefault(text, text))
        return self.matched_in(parse("\n\n".join(strings)))

    def out_of(self, value: T) -> T:
        return self.sought_in(value)(value)

    def are_in(self, text: str) -> bool:
        return bool(self.sought_in(text).spans(text))

    @property
    def patterns(self) -> list[str]:
        """A finding quotes its pattern. One of escapes alone names nothing, and would blot the d of "I'd"."""
        typed = (check.forbid_pattern for check in self._checks if isinstance(check, ForbidPattern))
        return [one for one in typed if letters(re.sub(r"\\.", "", one))]

    @cached_property
    def _checks(self) -> list[Check]:
        checks = (check for rule in self.rules for check in rule.check)
        return [check for check in checks if isinstance(check, Forbid | ForbidPattern | Replace)]

    @cached_property
    def _waived(self) -> set[str]:
        return set(map(letters, self.waived))

    @cached_property
    def _blotter(self) -> Blotter:
        return Blotter(word for word in self.words if letters(word) not in self._waived)


def _matches(document: Document, checks: list[Check]) -> Iterator[Span]:
    """Whatever a rule's language or an inline allowance says, and in the parts that detectors skip too."""
    if not checks:
        return
    from rule_pool.documents.skipped_parts import Unread

    for reading in (document, Unread(document).exposed):
        scan = Scan(reading, (term for check in checks for term in check.terms()), None)
        yield from (reading.span(found) for check in checks for found in check.find(scan))


def _forms(document: Document, start: int, end: int) -> Iterator[str]:
    """As it is saved, and as a note would quote it."""
    yield (saved := document.source[start:end])
    yield whole_word(document.source, start, end)
    if not {"<", "&", "]"}.isdisjoint(saved):
        yield parse(saved).prose


def _is_ours(field: str, value: object) -> bool:
    return field in _OURS_WHOLE or (field in _OURS and isinstance(value, str))


def _with_strings(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of records, dataclasses and collections at any depth, with each string changed."""

    def changed(fields: dict[str, Any]) -> dict[str, Any]:
        return {
            name: one if _is_ours(name, one) else _with_strings(one, change) for name, one in fields.items()
        }

    match value:
        case Enum() | type():
            return value
        case str():
            return change(value)
        case BaseModel():
            return value.model_copy(update=changed(dict(value)))
        case dict():
            return {key: _with_strings(one, change) for key, one in value.items()}
        case tuple() if hasattr(value, "_asdict"):
            return type(value)(**changed(value._asdict()))
        case list() | tuple() | set():
            return type(value)(_with_strings(one, change) for one in value)
        case _ if is_dataclass(value):
            result = copy(value)
            for name, one in changed({name: getattr(value, name) for name in value.__match_args__}).items():  # type: ignore[union-attr]
                object.__setattr__(result, name, one)
            return result
        case _:
            return value
