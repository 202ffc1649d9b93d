"""Asking a model which rules a passage holds."""

from collections.abc import Collection

from pydantic import BaseModel, ValidationError

from rule_pool.ledger.events.extraction import Candidate, Extracted
from rule_pool.ledger.excerpts import Excerpt
from tasks.asking.replies import UnusableReplyError, entries
from tasks.models.model import Model

MOST_RULES = 5
"""From one passage."""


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
        found = _draw_up(model, passage, domains)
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
