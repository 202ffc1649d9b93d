"""Running every rule's detectors over a document."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from rule_pool.detectors.base import CannotCheckError, Check, Home, Origins, Scan
from rule_pool.documents import Document
from rule_pool.records import Evidence, Observation
from rule_pool.rules.allowances import with_allowances
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule
from rule_pool.text.language import Language, is_foreign
from rule_pool.text.offsets import Spans
from rule_pool.text.shorten import clipped

Sieve = Callable[[str, Sequence[Evidence]], list[Evidence]]
"""Takes a rule's id and its findings, and gives those that are new."""


def detect(
    document: Document,
    rules: Iterable[Rule],
    *,
    origins: Origins | None = None,
    new: Sieve | None = None,
    home: Home | None = None,
    in_names: bool = False,
) -> list[Observation]:
    """One observation for each rule that has detectors. A secret is one `in_names` too, such as a file's."""
    checked = [rule for rule in rules if rule.check]
    terms = (term for rule in checked for check in rule.check for term in check.terms())
    scan = Scan(document, terms, origins, home)
    return [_observe(rule, scan, new, in_names or rule.sensitive) for rule in checked]


def _observe(rule: Rule, scan: Scan, new: Sieve | None, in_names: bool) -> Observation:
    document = scan.document
    found: dict[Evidence, None] = {}
    notes, unfinished = [], False
    for check in rule.check:
        try:
            own = [_in_own_words(one, check, rule) for one in check.findings(scan, in_names=in_names)]
            found |= dict.fromkeys(map(_as_suggestion, own) if own and rule.is_guess(check) else own)
        except CannotCheckError as error:
            notes.append(str(error))
            unfinished = True
    findings = sorted(found, key=lambda evidence: (evidence.line, evidence.column))
    if rule.language and findings:
        findings = _in_language(findings, document, rule.language)
    seen = observation(rule, "violated" if findings else "applied", " ".join(notes), findings)
    seen = with_allowances(document, rule, seen)
    if new and seen.status == "violated":
        left = tuple(new(rule.id, seen.evidence))
        seen = seen.model_copy(update={"evidence": left, "status": "violated" if left else "waived"})
    if unfinished and seen.status != "violated":
        return seen.as_unknown(seen.note)
    return seen


def _in_own_words(evidence: Evidence, check: Check, rule: Rule) -> Evidence:
    words = check.words_for(evidence, rule.message, _opening(rule.text))
    return evidence.model_copy(update={"note": words, "detail": evidence.note}) if words else evidence


@cache
def _opening(text: str) -> str:
    return clipped(text)


def _as_suggestion(evidence: Evidence) -> Evidence:
    return evidence.model_copy(update={"fix": None, "suggestion": evidence.fix})


def _in_language(findings: list[Evidence], document: Document, language: Language) -> list[Evidence]:
    """On a page in two languages, each one's rules leave the other's passages alone."""
    foreign = Spans(
        (block.start, block.end) for block in document.blocks if is_foreign(block.prose, language)
    )
    return [one for one in findings if not (one.quote and foreign.cover(*document.span(one)))]
