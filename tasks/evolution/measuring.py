"""Measuring a chat judge on golden cases, many to a call. It is never shown a case that it is judging."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest
from typing import Any, Literal

from pydantic import BaseModel

from rule_pool.documents import parse
from rule_pool.health.casebook import tally, wording_of
from rule_pool.health.golden import Case, open_to
from rule_pool.health.near_copies import twins
from rule_pool.ledger.events.evolution import AgentScore, Calibrated, RuleScore
from rule_pool.ledger.store import Ledger
from rule_pool.rules.rule import Rule
from rule_pool.system.batches import in_batches
from rule_pool.system.errors import ServiceError
from rule_pool.system.files import digest
from rule_pool.text.language import language_name
from tasks.models.failures import RejectedError
from tasks.models.languages import records_by_language
from tasks.models.meter import PoolMeter
from tasks.models.model import Model
from tasks.models.parallel import parallel_map
from tasks.models.replies import UnusableReplyError, ask_about_each, group_by_number
from tasks.review.examples import with_nearest_cases
from tasks.review.judging import unweighed_verdicts

CASES_TO_A_CALL = 60
LONGEST = 1000
"""In characters. A longer case is not one among many."""
SAMPLE = 10
"""The cases of each label on which a job measures a rule: the fewest of which one may be accused."""


class CaseVerdict(BaseModel):
    case: int
    status: Literal["applied", "violated"]


class CaseVerdicts(BaseModel):
    cases: list[CaseVerdict]


def measure_on_first_use(ledger: Ledger, judge: Model, rules: Sequence[Rule]) -> None:
    """Give a chat judge a record on each of these rules that has the cases for one. No job pays for it.

    A rule is tried once for each wording, unless the provider is down.
    """
    book, identity = judge.casebook(), judge.agent.identity
    if judge.agent.is_local:
        return
    public = replace(book, taught={id: open_to(cases) for id, cases in book.taught.items()})
    model = replace(judge, meter=PoolMeter(ledger), casebook=lambda: public)
    judged = (rule for rule in rules if rule.judged and rule.id not in book.reworded)
    due = (rule for rule in judged if not book.has_tried(identity, rule))
    if not (cases := [case for rule in due for case in _sample(model, rule)]):
        return
    with suppress(ServiceError):
        verdicts = verdicts_on(model, cases)
        failed = {case.rule.id for case, said in zip(cases, verdicts, strict=True) if said is None}
        score = score_of(model, cases, verdicts)
        whole = tuple(one for one in score.rules if one.rule_id not in failed)
        run = Calibrated(
            scores=(score.model_copy(update={"rules": whole}),),
            first_use={case.rule.id: wording_of(case.rule) for case in cases},
        )
        ledger.append(run)
        book.runs.append(run)


def verdict_on(model: Model, rule: Rule, text: str) -> bool | None:
    """Whether it calls one text a breach, when asked as about a document."""
    (seen,) = unweighed_verdicts(model, parse(text), [rule])
    return None if seen.status == "unknown" else seen.status == "violated"


def verdicts_on(model: Model, cases: Sequence[Case]) -> list[bool | None]:
    """Whether it calls each case a breach. None where it gave no verdict."""
    room = model.agent.context_characters // 2

    def fits(batch: Sequence[Case]) -> bool:
        return len(_prompt(model, batch, [case.rule for case in batch])) <= room

    halves = _halves([case for case in cases if len(case.text) <= LONGEST])
    batches = [batch for half in halves for batch in in_batches(half, CASES_TO_A_CALL, fits)]
    answers = parallel_map(partial(_ask, model), batches, model.limits.concurrency)
    said = dict(zip(map(_key, chain(*batches)), chain(*answers), strict=True))
    return [said.get(_key(case)) for case in cases]


def score_of(model: Model, cases: Sequence[Case], verdicts: Sequence[bool | None]) -> AgentScore:
    judged = list(zip(cases, verdicts, strict=True))
    rules = []
    # A model gets no credit for agreeing with its own labels.
    for own in _by_rule([case for case in cases if case.by != model.agent.identity]):
        rule = own[0].rule
        if model.keeps_own_record:
            model.record(rule)
            continue
        accused = {case.text for case, said in judged if said and case.rule.id == rule.id}
        record, languages = tally(twins(own), accused), records_by_language(own, accused)
        rules.append(RuleScore(rule_id=rule.id, wording=wording_of(rule), record=record, languages=languages))
    return AgentScore(
        agent=model.name,
        identity=model.agent.identity,
        cases=len(cases),
        agreed=sum(said == case.violated for case, said in judged),
        unknown=verdicts.count(None),
        rules=tuple(rules),
    )


def _sample(model: Model, rule: Rule) -> list[Case]:
    """Distinct cases, from each language in turn. Nothing, if they are too few for a record."""
    book, enough = model.casebook(), model.casebook().limits.record_cases
    usable = [c for c in book.of(rule) if c.by != model.agent.identity and len(c.text) <= LONGEST]
    piles: dict[bool, dict[str, list[Case]]] = {False: {}, True: {}}
    for case in _shuffled([group[0] for group in twins(usable)]):
        piles[case.violated].setdefault(language_name(case.text), []).append(case)
    turns = [list(filter(None, chain(*zip_longest(*own.values())))) for own in piles.values()]
    most = max(SAMPLE, enough)
    return [case for own in turns for case in own[:most]] if min(map(len, turns)) >= enough else []


def _halves(cases: Sequence[Case]) -> list[list[Case]]:
    """Each has half of every rule's cases of either label, so that the other half can be its examples."""
    groups = [group for own in _by_rule(_shuffled(cases)) for group in twins(own)]
    return [sorted(_shuffled([*chain(*groups[at::2])]), key=lambda case: case.rule.id) for at in (0, 1)]


def _ask(model: Model, batch: Sequence[Case]) -> list[bool | None]:
    texts = [case.text for case in batch]
    rules = [own[0].rule for own in _by_rule(batch)]
    shown = with_nearest_cases(rules, model.casebook().without(*texts), parse("\n\n".join(texts)))
    try:
        return ask_about_each(
            model,
            "measure",
            CaseVerdicts,
            batch,
            prompt=lambda cases, fault: _prompt(model, cases, shown, fault),
            group=lambda cases, items: group_by_number(items, "case", len(cases)),
            read=_is_accused,
            unknown=lambda *_: None,
        )
    except RejectedError:
        return [None] * len(batch)


def _is_accused(_: Case, items: Sequence[Any]) -> bool:
    said = {str(item.get("status")).strip().lower() for item in items}
    if said not in ({"violated"}, {"applied"}, {"not_applicable"}):
        raise UnusableReplyError("the reply did not give one clear verdict on each rule")
    return said == {"violated"}


def _prompt(model: Model, cases: Sequence[Case], rules: Sequence[Rule], fault: str = "") -> str:
    asked = {case.rule.id for case in cases}
    rules = list({rule.id: rule for rule in rules if rule.id in asked}.values())
    return model.render("cases", cases=cases, rules=rules, fault=fault)


def _key(case: Case) -> tuple[str, str]:
    return case.rule.id, case.text


def _by_rule(cases: Sequence[Case]) -> list[list[Case]]:
    found: dict[str, list[Case]] = {}
    for case in cases:
        found.setdefault(case.rule.id, []).append(case)
    return list(found.values())


def _shuffled(cases: Sequence[Case]) -> list[Case]:
    """In an order that says nothing of their labels, and is the same every time."""
    return sorted(cases, key=lambda case: digest(case.text))
