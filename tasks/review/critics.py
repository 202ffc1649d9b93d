"""Asking a critic about what no rule covers, and later whether its points are met."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from rule_pool.documents import Document
from rule_pool.ledger.critic_thread import Exchange
from rule_pool.ledger.events.calls import Reply
from rule_pool.ledger.events.critics import Grade, Outcome, Remark, SecondLook
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.records import Evidence
from rule_pool.rules.rule import Rule
from rule_pool.system.errors import ServiceError
from rule_pool.system.files import digest
from rule_pool.system.secrets import redact
from rule_pool.text.changes import changed_sentences
from rule_pool.text.cutting import cut
from rule_pool.text.shorten import clipped
from tasks.models.model import BudgetSpentError, Model, in_smaller_parts_if_too_long
from tasks.models.prompt_room import fitting
from tasks.models.replies import (
    Item,
    UnusableReplyError,
    ask_about_each,
    entries,
    group_by_number,
)
from tasks.review.length import length_of
from tasks.review.quotes import find_quote

MOST = 6
"""Comments that one call asks for."""
FEWEST_NEW_WORDS = 25
"""A correction with fewer is not worth a critic's reading."""
_UNGRADED = "a comment had no problem, or no grade of must, should or may"
_UNCLEAR = "the reply did not give one clear outcome for each point"


@dataclass(frozen=True)
class Reading:
    """All that a critic is shown. It never sees what another has said."""

    document: Document
    guide: str = ""
    brief: str = ""
    audience: str = ""
    rules: Sequence[Rule] = ()
    sources: Sequence[Excerpt] = ()
    approved: str = ""
    """The live text that this one corrects."""


@dataclass(frozen=True)
class Critique:
    remarks: tuple[Remark, ...] = ()
    fault: str = ""
    """Why the critic could not be heard."""


class CriticComment(Item):
    grade: Grade
    quote: str = ""
    problem: str
    suggestion: str = ""
    lesson: str = ""


class CriticComments(BaseModel):
    comments: list[CriticComment]


class PointOutcome(Item):
    point: int
    outcome: Outcome
    quote: str = ""
    reason: str = ""


class PointOutcomes(BaseModel):
    points: list[PointOutcome]


def criticise(critic: Model, reading: Reading) -> Critique:
    """A critic that is down fails no job: the request names it."""
    try:
        said = _ask_all(critic, reading)
    except ServiceError as error:
        return Critique(fault=redact(str(error)))
    except (BudgetSpentError, UnusableReplyError) as error:
        return Critique(fault=error.what)
    return Critique(tuple(dict.fromkeys(_anchored(one, reading.document) for one in said)))


@in_smaller_parts_if_too_long
def _ask_all(critic: Model, reading: Reading) -> list[CriticComment]:
    return [one for told in questions(critic, reading) for one in _ask(critic, reading.document, told)]


def questions(critic: Model, reading: Reading) -> list[dict[str, object]]:
    """What each call is told. The text comes before the sources, and is split only if it alone is too long."""
    context, text = critic.agent.context_characters, reading.document.source
    told: dict[str, object] = {
        "guide": reading.guide,
        "brief": reading.brief,
        "audience": reading.audience,
        "rules": fitting(reading.rules, context // 10),
        "length": length_of(reading.document),
        "most": MOST,
        "changed": [" ".join(one.after) for one in changed_sentences(reading.approved, text) if one.after]
        if reading.approved
        else (),
        "misquoted": (),
        "fault": "",
    }
    room = context - len(critic.render("critique", **told, text="", sources=(), part=1, parts=2))
    size = max(room, context // 2)
    parts = list(cut(text, size, size // 2))
    return [
        told
        | {
            "text": part,
            "sources": fitting(reading.sources, room - len(part)),
            "part": n,
            "parts": len(parts),
        }
        for n, part in enumerate(parts, start=1)
    ]


def reconsider(critic: Model, reading: Reading, exchanges: Sequence[Exchange]) -> list[SecondLook]:
    """A point that gets no clear word is left out, and so stays open or unchecked."""
    try:
        return _look_again(critic, reading, exchanges)
    except ServiceError:
        return []


@in_smaller_parts_if_too_long
def _look_again(critic: Model, reading: Reading, exchanges: Sequence[Exchange]) -> list[SecondLook]:
    text = reading.document.source
    if (room := critic.agent.context_characters - len(text)) < 0:
        return []

    def prompt(asked: Sequence[Exchange], fault: str) -> str:
        # Whether a point is met shows in the text. Whether the writer was right may take the sources.
        sources = fitting(reading.sources, room * 3 // 4) if any(one.goes_back for one in asked) else []
        return critic.render(
            "reconsider", brief=reading.brief, sources=sources, text=text, exchanges=asked, fault=fault
        )

    def group_by_point(asked: Sequence[Exchange], items: list[Any]) -> list[list[Any]]:
        groups = group_by_number(items, "point", len(asked))
        if not groups[-1]:  # it may have skipped one and counted on
            raise UnusableReplyError(_UNCLEAR)
        return groups

    def read(exchange: Exchange, own: Sequence[Any]) -> SecondLook | None:
        look = PointOutcome.sole(own, _UNCLEAR)
        if look.outcome == "met" and exchange.was_kept_in(digest(text)):
            raise UnusableReplyError("a point on this very text cannot be met by it, only withdrawn or kept")
        asked_about = exchange.remark.evidence.quote if look.outcome == "met" else look.quote
        quote = (find_quote(reading.document, asked_about) or Evidence()).quote
        return SecondLook(point=exchange.number, outcome=look.outcome, reason=look.reason, quote=quote)

    looks = ask_about_each(
        critic,
        "reconsider",
        PointOutcomes,
        exchanges,
        prompt=prompt,
        read=read,
        unknown=lambda *_: None,
        group=group_by_point,
    )
    return [look for look in looks if look]


def _ask(critic: Model, document: Document, told: dict[str, object]) -> list[CriticComment]:
    """The repair is for a reply's form or for its quotes, and never loses a grave point."""

    def ask(purpose: str, **more: object) -> Reply:
        return critic.ask(purpose, critic.render("critique", **told | more), schema=CriticComments)

    first = ask("critique")
    try:
        said = _comments_in(first)
    except UnusableReplyError as unusable:
        said = _comments_in(ask("critique again", fault=unusable.what))
        return said if any(one.grade == "must" for one in said) else [*_musts_in(first.text), *said]
    if misquoted := [one for one in said if one.quote and not find_quote(document, one.quote)]:
        fault = "a comment quoted words that are not in the text"
        with suppress(UnusableReplyError, BudgetSpentError, ServiceError):
            again = _comments_in(ask("critique again", misquoted=misquoted, fault=fault))
            for one, better in zip(misquoted, again, strict=True) if len(again) == len(misquoted) else ():
                one.quote = better.quote or one.quote
    return said


def _comments_in(reply: Reply) -> list[CriticComment]:
    return list(map(_comment, entries(reply, "comments")))


def _comment(item: Any) -> CriticComment:
    if not (comment := CriticComment.sole([item], _UNGRADED)).problem:
        raise UnusableReplyError(_UNGRADED)
    return comment


def _musts_in(reply: str) -> Iterator[CriticComment]:
    """The whole comments of a broken reply that may be grave. A grade such as "critical" counts as must."""
    for opening in re.finditer(r'\{\s*"', reply):
        with suppress(ValueError, RecursionError, UnusableReplyError):
            item = json.JSONDecoder().raw_decode(reply, opening.start())[0]
            grade = str(item.get("grade")).strip().lower()
            if grade.isalpha() and grade not in ("should", "may", "none"):
                yield _comment(item | {"grade": "must"})


def _anchored(said: CriticComment, document: Document) -> Remark:
    found, problem = find_quote(document, said.quote), said.problem
    if said.quote and not found:
        problem += f" (The critic quoted words that are not in the text: “{clipped(said.quote, 80)}”)"
    return Remark(
        grade=said.grade,
        evidence=found or Evidence(),
        problem=problem,
        suggestion=said.suggestion,
        lesson=said.lesson,
    )
