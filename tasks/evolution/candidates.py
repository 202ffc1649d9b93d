"""Asking a model which rules a passage holds."""

import re
from collections.abc import Collection

from pydantic import BaseModel, ValidationError

from rule_pool.documents import parse
from rule_pool.ledger.events.extraction import Candidate, Extracted
from rule_pool.ledger.excerpts import Excerpt
from tasks.asking.replies import UnusableReplyError, entries
from tasks.importing.wording import is_directive
from tasks.models.model import Model

MOST_RULES = 5
"""From one passage."""

_LEAD_IN = re.compile(r'\A[^"“]*:\s*["“]')


class _Rule(BaseModel):
    name: str | None
    condition: str | None
    conclusion: str
    domain: str | None
    quote: str


class _Rules(BaseModel):
    rules: list[_Rule]


def read_passage(model: Model, passage: Excerpt, domains: Collection[str]) -> Extracted:
    try:
        found = _draw_up(model, passage, domains) if model.writes_json else _pick(model, passage)
    except UnusableReplyError as error:
        return Extracted(source=passage.address, fault=str(error))
    return Extracted(source=passage.address, candidates=tuple(found))


def _draw_up(model: Model, passage: Excerpt, domains: Collection[str]) -> list[Candidate]:
    prompt = model.render("extract", passage=passage, domains=sorted(domains), most=MOST_RULES)
    rules = entries(model.ask("extract", prompt, schema=_Rules), "rules")[:MOST_RULES]
    try:
        return [
            Candidate.model_validate({key: rule[key] for key in Candidate.model_fields if rule.get(key)})
            for rule in rules
        ]
    except (ValidationError, AttributeError):
        raise UnusableReplyError("a rule in the reply lacks its conclusion or its quote") from None


def _pick(model: Model, passage: Excerpt) -> list[Candidate]:
    """A small model only picks a sentence, which is then the rule. Code says whether it is an instruction."""
    document = parse(passage.text)
    directives = [sentence.text for sentence in document.sentences() if is_directive(sentence.text)]
    if not directives:
        return []
    prose = "\n".join(" ".join(block.text.split()) for block in document.blocks)
    reply = model.ask("extract", model.render("extract_one", prose=prose), max_tokens=model.short_reply)
    copied = parse(reply.text)  # it may wrap the sentence in words of its own, or run on past it
    if picked := [text for text in directives if copied.find(re.sub(r"\W+$", "", text))]:
        return [Candidate(conclusion=picked[0], quote=picked[0])]
    if not reply.usable or not (said := _LEAD_IN.sub("", reply.text).strip(' "“”')):
        raise UnusableReplyError("the reply was empty or cut off")
    if document.find(said):
        raise UnusableReplyError("the model picked a sentence that is no instruction")
    return [Candidate(conclusion=said, quote=said)]
