"""Asking a model which rules a passage holds."""

from collections.abc import Collection
from typing import Any

from pydantic import BaseModel, ValidationError

from rule_pool.ledger.events.extraction import Candidate, Extracted
from rule_pool.ledger.excerpts import Excerpt
from tasks.models.model import Model
from tasks.models.replies import UnusableReplyError, entries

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
    prompt = model.render("extract", passage=passage, domains=sorted(domains), most=MOST_RULES)
    try:
        rules = entries(model.ask("extract", prompt, schema=_Rules), "rules")[:MOST_RULES]
        return Extracted(source=passage.address, candidates=tuple(map(_candidate, rules)))
    except UnusableReplyError as error:
        return Extracted(source=passage.address, fault=str(error))


def _candidate(rule: Any) -> Candidate:
    try:
        return Candidate.model_validate({key: rule[key] for key in Candidate.model_fields if rule.get(key)})
    except (ValidationError, AttributeError):
        raise UnusableReplyError("a rule in the reply lacks its conclusion or its quote") from None
