"""Judging claims with an entailment model, which only gives scores. Code picks the quotes."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rule_pool.documents import parse
from rule_pool.ledger.events.evidence import ClaimVerdict, Support
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.library.claim_cases import Case
from rule_pool.library.terms import stems
from rule_pool.text.quantities import figures
from tasks.models.model import Model
from tasks.models.taught.entailment import ENTAILED, entailment

PREMISE = 800
"""Bytes of a source that a claim is scored against. These models were trained on short premises."""
CONTRADICTED = 0.9
ALIKE = 0.8
"""Such models call any two statements about different things a contradiction, so they are asked only about
one that has this share of the claim's words."""


class Sentence(NamedTuple):
    doc_id: str
    text: str
    stems: frozenset[str]


def judge_by_entailment(model: Model, cases: Sequence[Case], statements: Sequence[str]) -> list[ClaimVerdict]:
    own = [Sentence("", text, stems(text)) for text in statements]
    closest = [_closest(case.claim.text, _sentences(case.passages)) for case in cases]
    premises = [
        " ".join(one.text for one in _sentences(c.passages) if one in near)
        for c, near in zip(cases, closest, strict=True)
    ]
    alike = [
        [*_alike(case.claim.text, _sentences((*case.passages, *case.rivals))), *_alike(case.claim.text, own)]
        for case in cases
    ]
    pairs = [
        (text, case.claim.text)
        for case, premise, others in zip(cases, premises, alike, strict=True)
        for text in (premise, *(other.text for other in others))
    ]
    scores = entailment(model, pairs)
    verdicts = []
    for case, near, premise, others in zip(cases, closest, premises, alike, strict=True):
        claim, score = case.claim, scores[premise, case.claim.text]
        against = [one for one in others if scores[one.text, claim.text].contradiction >= CONTRADICTED]
        rival = next((one for one in against if one.doc_id), None)
        status: Support = "unsupported"
        reason, shown = "The closest passage does not bear out all of it.", near[0] if near else None
        if score.unread:
            status, reason = "unknown", score.unread
        elif premise and score.entailment >= ENTAILED:
            status, reason = "supported", ""
        elif rival:
            status, reason, shown, rival = "contradicted", "", rival, None
        elif not claim.marked and not figures(claim.text):
            status, reason = "unknown", "it cites nothing, and this model cannot tell whether it needs to"
        verdicts.append(
            ClaimVerdict(
                status=status,
                reason=reason,
                source=shown.doc_id if shown else "",
                quote=shown.text if shown else "",
                rival=rival.doc_id if rival else "",
                rival_quote=rival.text if rival else "",
                contradicts=next((one.text for one in against if not one.doc_id), ""),
            )
        )
    return verdicts


def _closest(claim: str, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences that cover the claim, best first: words not yet covered count most."""
    wanted = left = stems(claim)
    rest, room = list(sentences), PREMISE
    chosen: list[Sentence] = []
    while rest and room > 0:
        best = max(rest, key=lambda one: 3 * len(left & one.stems) + len(wanted & one.stems))
        if chosen and not wanted & best.stems:
            break
        rest.remove(best)
        chosen.append(best)
        left, room = left - best.stems, room - len(best.text.encode())
    return chosen


def _alike(claim: str, sentences: Iterable[Sentence]) -> list[Sentence]:
    """Up to three others that say nearly the same, figures aside, and name whatever the claim names."""
    wanted = {stem for stem in stems(claim) if not stem.isdigit()}
    names = stems(" ".join(word for word in claim.split()[1:] if word[0].isupper()))
    return [
        one
        for one in sentences
        if one.text != claim and names <= one.stems and len(wanted & one.stems) >= max(ALIKE * len(wanted), 1)
    ][:3]


def _sentences(passages: Iterable[Excerpt]) -> list[Sentence]:
    return [sentence for passage in passages for sentence in _split(passage)]


@lru_cache(64)
def _split(passage: Excerpt) -> list[Sentence]:
    return [Sentence(passage.doc_id, one.text, stems(one.text)) for one in parse(passage.text).sentences()]
