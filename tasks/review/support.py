"""Asking a model whether passages support claims, and believing only what it can quote."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel

from rule_pool.documents import fold, parse
from rule_pool.ledger.events.evidence import ClaimVerdict
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.library.claim_cases import Case, Cases
from rule_pool.library.claims import Claim
from rule_pool.library.terms import is_nearer_another, words
from rule_pool.system.batches import in_batches
from tasks.models.model import Model, in_smaller_parts_if_too_long
from tasks.models.parallel import parallel_map
from tasks.models.replies import Item, UnusableReplyError, ask_about_each, group_by_number
from tasks.review.quotes import find_quote

_TOKENS_A_VERDICT = 120
_NOT_THERE = "a conflict quoted words that are not there; leave it empty if there is none"

_parsed = lru_cache(64)(parse)


class Finding(Item):
    claim: int
    status: Literal["supported", "unsupported", "contradicted", "no_claim"]
    quote: str = ""
    reason: str = ""
    conflict: str = ""
    contradicts: str = ""


class Findings(BaseModel):
    claims: list[Finding]


def claims_a_call(model: Model) -> int:
    """As many as a reply has room for, since every further call has to be sent the sources again."""
    return max(min(model.agent.max_tokens, 8192) // _TOKENS_A_VERDICT, 1)


@in_smaller_parts_if_too_long
def judge_claims(model: Model, cases: Sequence[Case], statements: Sequence[str] = ()) -> list[ClaimVerdict]:
    """A verdict for each case, in order. The cases must not contradict the text's other `statements`."""
    if (classified := model.classify_claims(cases, statements)) is not None:
        return classified
    context = model.agent.context_characters
    answers = parallel_map(
        lambda batch: _ask(model, batch, _around(batch, statements, context // 6)),
        _batches(model, cases),
        model.limits.concurrency,
    )
    return [verdict for verdicts in answers for verdict in verdicts]


def judge_nearest_first(
    model: Model, cases: Sequence[Cases], statements: Sequence[str] = ()
) -> tuple[list[ClaimVerdict], list[Case]]:
    """Also returns what each was judged by. None is faulted before its sources have been read whole."""
    shown = _shown_first(cases)
    verdicts = judge_claims(model, shown, statements)
    again = [
        at
        for at, verdict in enumerate(verdicts)
        if verdict.status in ("unsupported", "contradicted") and shown[at] != cases[at].whole
    ]
    second = judge_claims(model, [cases[at].whole for at in again], statements) if again else []
    for at, verdict in zip(again, second, strict=True):
        verdicts[at], shown[at] = verdict, cases[at].whole
    return verdicts, shown


def prompts_for(model: Model, cases: Sequence[Cases]) -> list[tuple[str, int]]:
    """For an estimate: what is asked first, and about how many claims."""
    return [(_prompt(model, batch), len(batch)) for batch in _batches(model, _shown_first(cases))]


def _shown_first(cases: Sequence[Cases]) -> list[Case]:
    """Where the paragraphs are most of the sources anyway, a second call would cost more than they save."""
    near, whole = [one.near for one in cases], [one.whole for one in cases]
    return whole if _size(whole) <= 2 * _size(near) else near


def _batches(model: Model, cases: Sequence[Case]) -> list[Sequence[Case]]:
    room = model.agent.context_characters * 2 // 3
    return list(in_batches(cases, claims_a_call(model), lambda batch: _size(batch) <= room))


def _prompt(model: Model, cases: Sequence[Case], others: Sequence[str] = (), fault: str = "") -> str:
    numbered = list(enumerate(cases, start=1))
    return model.render(
        "support", cases=numbered, passages=passages_of(cases), statements=others, fault=fault
    )


def passages_of(cases: Iterable[Case]) -> list[Excerpt]:
    """One for each section, with no words twice: claims share paragraphs, and some have their section whole."""
    by_section: dict[tuple[str, int], list[Excerpt]] = {}
    for one in dict.fromkeys(passage for case in cases for passage in (*case.passages, *case.rivals)):
        by_section.setdefault((one.doc_id, one.section), []).append(one)
    joined = []
    for _, own in sorted(by_section.items()):
        texts: list[str] = []
        for text in sorted((one.text for one in own), key=len, reverse=True):
            if not all(any(block in kept for kept in texts) for block in text.split("\n\n")):
                texts.append(text)
        joined.append(own[0].model_copy(update={"text": "\n\n[…]\n\n".join(texts)}))
    return joined


def _size(cases: Sequence[Case]) -> int:
    claims = sum(len(case.claim.text) + len(case.claim.after) for case in cases)
    return claims + sum(len(passage.text) for passage in passages_of(cases))


def _around(batch: Sequence[Case], statements: Sequence[str], room: int) -> list[str]:
    """All the statements or, in a long text, as many as fit of those nearest to the batch."""
    if len(statements) < 2:
        return []
    middle, kept = statements.index(batch[len(batch) // 2].claim.text), []
    own = {case.claim.text for case in batch}
    for index in sorted(range(len(statements)), key=lambda index: abs(index - middle)):
        room -= 0 if statements[index] in own else len(statements[index])
        if room >= 0 or statements[index] in own:
            kept.append(index)
    return [statements[index] for index in sorted(kept)]


def _ask(model: Model, cases: Sequence[Case], statements: Sequence[str]) -> list[ClaimVerdict]:
    if _size(cases) > model.agent.context_characters:
        reason = "its sources are longer than the model's context"
        return [ClaimVerdict(status="unknown", reason=reason) for _ in cases]
    opposed: dict[Case, str] = {}
    """For each claim that has been held against the rest of the text, what contradicts it, if anything."""
    accused: set[Case] = set()

    def prompt(asked: Sequence[Case], fault: str) -> str:
        own = {case.claim.text for case in asked}
        others = [] if all(case in opposed for case in asked) else [s for s in statements if s not in own]
        return _prompt(model, asked, others, fault)

    def read(case: Case, items: Sequence[Any]) -> ClaimVerdict:
        finding = Finding.sole(items, "the reply did not give one clear verdict on each claim")
        if finding.status in ("unsupported", "contradicted"):
            accused.add(case)
        elif case in accused:  # asking again is for a better quote, and must not lose a fault
            raise UnusableReplyError("the model faulted the claim, misquoted, and took it back")
        if case not in opposed:
            opposed[case] = _contradiction(finding, case, statements)
        return _with_quotes_found(finding, case, passages_of(cases), opposed[case])

    return ask_about_each(
        model,
        "support",
        Findings,
        cases,
        prompt=prompt,
        read=read,
        unknown=lambda _, fault: ClaimVerdict(status="unknown", reason=fault),
        group=_group_by_claim,
    )


def _group_by_claim(cases: Sequence[Case], items: list[Any]) -> list[list[Any]]:
    """A model that skips a claim may count on without a gap, and its verdicts then belong to later claims."""
    groups, texts = group_by_number(items, "claim", len(cases)), [case.claim.text for case in cases]
    for at, own in enumerate(groups if not groups[-1] else ()):
        if any(is_nearer_another(str(one.get("quote")), texts[at], texts[at + 1 :]) for one in own):
            return [*groups[:at], *([] for _ in groups[at:])]
    return groups


def _contradiction(finding: Finding, case: Case, statements: Sequence[str]) -> str:
    if not (said := fold(finding.contradicts)):
        return ""
    for statement in statements:
        if said in fold(statement) and statement != case.claim.text:
            return statement
    raise UnusableReplyError(_NOT_THERE)


def _with_quotes_found(finding: Finding, case: Case, shown: Sequence[Excerpt], opposed: str) -> ClaimVerdict:
    own = {passage.doc_id for passage in case.passages}  # the model is told its sources by id, not by section
    source, quote = locate(finding.quote, [*case.passages, *(one for one in shown if one.doc_id in own)])
    rival, rival_quote = locate(finding.conflict, shown)
    if finding.status == "no_claim" and not may_assert_nothing(case.claim):
        raise UnusableReplyError("a sentence with a citation was called no claim")
    if finding.status in ("supported", "contradicted") and not quote:
        raise UnusableReplyError("a verdict quoted no words that are in the claim's own sources")
    if finding.conflict and not rival:
        raise UnusableReplyError(_NOT_THERE)
    return ClaimVerdict(
        status=finding.status,
        reason=finding.reason,
        source=source,
        quote=quote,
        rival=rival,
        rival_quote=rival_quote,
        contradicts=opposed,
    )


def may_assert_nothing(claim: Claim) -> bool:
    return not (claim.marked or (claim.sources and claim.has_quantity))


def locate(quote: str, passages: Sequence[Excerpt]) -> tuple[str, str]:
    """The source that holds the words, and the words as it has them."""
    for passage in passages if words(quote) else ():
        if found := find_quote(_parsed(passage.text), quote):
            return passage.doc_id, found.quote
    return "", ""
