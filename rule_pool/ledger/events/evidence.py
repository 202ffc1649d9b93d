"""What a job looked for, read, and found its claims to stand on."""

from typing import Literal

from rule_pool.ledger.events import Event
from rule_pool.ledger.excerpts import Excerpt, Hit
from rule_pool.records import Record

Support = Literal["supported", "unsupported", "contradicted", "no_claim", "unknown"]


class Move(Record):
    """One move of research, with what it brought."""

    action: Literal["search", "read", "answer", "not_found", "stop"]
    text: str = ""
    """The query, the id, the answer, or why the runtime stopped."""
    by: Literal["model", "runtime"] = "model"
    refused: str = ""
    hits: tuple[Hit, ...] = ()
    excerpt: Excerpt | None = None


class Researched(Event, name="researched"):
    """The moves of one reply. Whoever takes the job up goes on from these, not from the index."""

    moves: tuple[Move, ...]


class ClaimVerdict(Record):
    """A model's finding on one claim. Every quote in it was found by code."""

    status: Support
    reason: str = ""
    source: str = ""
    quote: str = ""
    """The words of `source` that bear on the claim."""
    rival: str = ""
    """A source that says otherwise, in the words of `rival_quote`."""
    rival_quote: str = ""
    contradicts: str = ""
    """Another claim of the text."""


class Judgement(Record):
    claim: str
    case: str
    """A digest of the claim and of the passages that it was judged by."""
    verdict: ClaimVerdict


class ClaimsJudged(Event, name="claims_judged"):
    agent: str
    judgements: tuple[Judgement, ...]
    excerpts: tuple[Excerpt, ...]
    """What the model was shown, unless the job's record already holds it."""
