"""Asking a model for its verdict on many rules at once, and believing only what the text bears out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, Literal

from pydantic import BaseModel

from rule_pool.documents import Document, parse
from rule_pool.records import Evidence, Observation
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule
from rule_pool.rules.selection import BUILT_IN
from rule_pool.system.batches import in_batches
from rule_pool.text.cutting import cut
from tasks.models.model import Model, in_smaller_parts_if_too_long
from tasks.models.parallel import parallel_map
from tasks.models.replies import Item, UnusableReplyError, ask_about_each
from tasks.review.examples import with_nearest_cases
from tasks.review.length import length_of
from tasks.review.quotes import find_quote

_UNCLEAR = "the reply did not give one clear verdict on each rule"


class JudgeVerdict(Item):
    rule_id: str
    status: Literal["applied", "violated", "not_applicable"]
    quote: str = ""
    reason: str = ""


class JudgeVerdicts(BaseModel):
    verdicts: list[JudgeVerdict]


@dataclass(frozen=True)
class Question:
    """One call: some of the rules, on one part of the text."""

    rules: Sequence[Rule]
    text: str
    part: int
    parts: int
    length: str = ""

    def prompt(self, model: Model, rules: Sequence[Rule] = (), fault: str = "") -> str:
        return model.render("judge", **vars(self) | {"rules": rules or self.rules, "fault": fault})


def judge(model: Model, document: Document, rules: Sequence[Rule]) -> list[Observation]:
    """An observation for every rule, in order. Only a provider's failure is raised; the rest is `unknown`."""
    said = unweighed_verdicts(model, document, rules) if rules else []
    return [model.weighed(document, rule, seen) for rule, seen in zip(rules, said, strict=True)]


def unweighed_verdicts(model: Model, document: Document, rules: Sequence[Rule]) -> list[Observation]:
    """What the model says, before its record has decided whether a pass is believed."""
    if (classified := model.classify(document, rules)) is not None:
        return classified
    return _ask_all(model, document, with_nearest_cases(rules, model.casebook(), document))


@in_smaller_parts_if_too_long
def _ask_all(model: Model, document: Document, rules: Sequence[Rule]) -> list[Observation]:
    asked = questions(model, document, rules)
    by_rule: dict[str, list[Observation]] = {rule.id: [] for rule in rules}
    for seen in chain(*parallel_map(partial(_ask, model, document), asked, model.limits.concurrency)):
        by_rule[seen.rule_id].append(seen)
    return [_across_parts(rule, by_rule[rule.id]) for rule in rules]


def questions(model: Model, document: Document, rules: Sequence[Rule]) -> list[Question]:
    """The calls that judging takes: rules get at most half of the context, and the text the rest."""
    context = model.agent.context_characters
    length = length_of(document) if rules else ""

    def overhead(batch: Sequence[Rule]) -> int:
        return len(Question(batch, "", 1, 2, length).prompt(model))

    asked: list[Question] = []
    for batch in in_batches(rules, model.limits.batch_size, lambda batch: overhead(batch) <= context / 2):
        room = max(context - overhead(batch), context // 2)
        parts = list(cut(document.source, room, room // 2))
        asked += [Question(batch, text, n, len(parts), length) for n, text in enumerate(parts, start=1)]
    return asked


def _ask(model: Model, document: Document, question: Question) -> list[Observation]:
    accused: set[str] = set()

    def read(rule: Rule, items: Sequence[Any]) -> Observation:
        verdicts = _verdicts_on(rule, items)
        if verdicts[0].status == "violated":
            accused.add(rule.id)
        elif rule.id in accused:  # asking again is for a better quote, and must not lose a breach
            raise UnusableReplyError("the model said violated, could not quote the words, and took it back")
        return _with_quotes_found(rule, verdicts, document)

    return ask_about_each(
        model,
        "judge",
        JudgeVerdicts,
        question.rules,
        prompt=partial(question.prompt, model),
        read=read,
        unknown=lambda rule, fault: observation(rule, "unknown", fault),
    )


def _verdicts_on(rule: Rule, items: Sequence[Any]) -> list[JudgeVerdict]:
    """One verdict, or several violations. Anything else is no verdict."""
    named = (item for item in items if isinstance(item, dict))
    own = [item for item in named if str(item.get("rule_id")).strip(" []").lower() == rule.id.lower()]
    verdicts = [JudgeVerdict.sole([item | {"rule_id": rule.id}], _UNCLEAR) for item in own]
    if len(verdicts) != 1 and {verdict.status for verdict in verdicts} != {"violated"}:
        raise UnusableReplyError(_UNCLEAR)
    return verdicts


def _with_quotes_found(rule: Rule, verdicts: Sequence[JudgeVerdict], document: Document) -> Observation:
    status, evidence, fault = verdicts[0].status, [], ""
    for verdict in verdicts:
        quote, reason = verdict.quote, verdict.reason
        if quote and (found := find_quote(document, quote)):
            evidence.append(found.model_copy(update={"note": reason}))
        elif (
            quote and status == "applied" and rule.source == BUILT_IN and find_quote(parse(rule.text), quote)
        ):
            evidence.append(Evidence(note=quote))  # such a rule may carry passages of its own
        elif quote:
            fault = f"the model said {status}, quoting words that are not in the text: “{quote[:80]}”"
        elif status == "violated" and reason:
            evidence.append(Evidence(note=reason))
        elif status == "violated":
            fault = "the model said violated, with neither a quote nor a reason"
    if fault and not evidence:
        raise UnusableReplyError(fault)
    note = evidence[0].note if evidence else verdicts[0].reason
    return observation(rule, status, note, list(dict.fromkeys(evidence)))


def _across_parts(rule: Rule, parts: Sequence[Observation]) -> Observation:
    """A breach in one part is never outvoted by another part."""
    if len(parts) == 1:
        return parts[0]
    found = list(dict.fromkeys(one for seen in parts if seen.status == "violated" for one in seen.evidence))
    kept = [seen for seen in parts if seen.status == "applied"]
    unknown = [seen for seen in parts if seen.status == "unknown"]
    if quoted := [evidence for evidence in found if evidence.quote]:
        unchecked = f"A part of the text was not judged: {unknown[0].note}" if unknown else ""
        return observation(rule, "violated", quoted[0].note, quoted, unchecked)
    if unknown:
        return unknown[0]
    best = max(kept, key=lambda seen: len(seen.evidence), default=parts[0])
    if found and kept:  # what one part lacks, another may hold: only a person can tell
        return observation(
            rule, "unknown", f"judged in parts, which disagree: {found[0].note}", best.evidence
        )
    return observation(rule, "violated", found[0].note, found[:1]) if found else best
