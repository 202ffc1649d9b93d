"""What happens to a job."""

from datetime import date, datetime
from typing import Literal, Self

from rule_pool.facts import Fact
from rule_pool.ledger.events import Event
from rule_pool.records import Comment, Contract, Observation, Observer, Record, Request, Risk, SavedAs, Stage
from rule_pool.system.files import digest
from rule_pool.system.layout import RAW_SUFFIXES

Answer = Literal["approve", "dismiss", "flag", "revise", "reject"]
Author = Literal["writer", "detector", "person"]


class KeptRuling(Record):
    """A waiver or dismissal on a sentence of the live version, which a correction takes over."""

    kind: str
    rule_id: str
    version: str
    quote: str
    sentence: str
    by: str
    reason: str
    made_in: int
    """The number of the document's version."""


class Edition(Record):
    of: str
    """The original's name."""
    revision: str
    """The original's text, which is stored with the job."""
    language: Literal["en", "zh"]
    earlier: str = ""
    """If the writer is to bring the live edition up to date, the original's text that it translates."""


class Withdrawal(Record):
    version: int
    reason: str
    location: str
    by_command: bool


class Submitted(Event, name="submitted"):
    name: str
    task_type: str
    as_of: date
    brief: str = ""
    revision: str = ""
    """The supplied draft, if any."""
    domains: tuple[str, ...] = ()
    audience: str = ""
    mask: dict[str, float] = {}  # noqa: RUF012 (pydantic copies it)
    """Weights that override the task type's mask."""
    by: str = ""
    """Who submitted it, if that is known."""
    by_agent: bool = False
    """It came over MCP."""
    serious_rules: dict[str, Risk] = {}  # noqa: RUF012
    """The L2 and L3 rules that applied then, so that none can leave the job unnoticed."""
    base: str = ""
    """For a correction with no draft, the live text that it starts from."""
    last_change: int | None = None
    """The last event that had changed the document when this order was made from it."""
    rulings: tuple[KeptRuling, ...] = ()
    edition: Edition | None = None
    withdrawal: Withdrawal | None = None
    """Set if the job takes a version down."""
    suffix: str = ".md"
    adopted: bool = False
    """Nobody submitted it. It records a page that was found live or, with `withdrawal`, gone."""
    restores: int = 0
    """The earlier version whose text it puts back."""
    byte_order_mark: bool = False
    """The page's file starts with one. It is no part of the text, and is put back when that goes out."""

    @property
    def file_name(self) -> str:
        return self.name + self.suffix

    @property
    def is_raw(self) -> bool:
        return self.suffix.lower() in RAW_SUFFIXES

    def as_saved(self, text: str) -> str:
        return "\ufeff" + text.removeprefix("\ufeff") if self.byte_order_mark else text


class Revised(Event, name="revised"):
    """A text, stored once under its digest."""

    revision: str
    text: str
    author: Author
    saved_as: SavedAs | None = None
    """Without it, the text is in the format of the revision before, or else Markdown."""
    before: str = ""
    """The revision of which it is an edit, by the writer or by code."""
    unasked: tuple[str, ...] = ()
    """What the edit dropped, where only a person can tell whether that was called for."""

    @classmethod
    def given(cls, text: str, saved_as: SavedAs | None = None) -> Self:
        """By a person, or as it was found or published."""
        return cls(revision=digest(text), text=text, author="person", saved_as=saved_as)

    def key_in(self, job: str) -> str:
        return f"revision/{job}/{self.revision}"


class Rebased(Event, name="rebased"):
    """Something that the job rests on had changed, and it goes on from what is true today."""

    original: str = ""
    """An edition's original. Like the other texts here, it is stored with the job."""
    as_of: date | None = None
    reopened: tuple[str, ...] = ()
    """The rules under which no earlier verdict, waiver or dismissal counts."""
    last_change: int = 0
    """The last event that changed the document."""
    withdrawn: bool = False
    """That event was a withdrawal, so no ruling from an earlier version counts."""
    conflict: bool = False
    merged: str = ""
    """The document's text, whose changes were merged with the job's into `revision`."""
    revision: str = ""
    rulings: tuple[KeptRuling, ...] = ()
    """Those of the merged version."""


class Observed(Event, name="observed"):
    """What one observer found in one revision. A later observation of the same rule replaces an earlier one."""

    revision: str
    observer: Observer
    agent: str = ""
    """The model's identity, for a model."""
    observations: tuple[Observation, ...]


class Contracted(Event, name="contracted"):
    contract: Contract
    comments: tuple[Comment, ...] = ()
    detectors: str = ""
    """Their fingerprint, so that a recheck need not repeat what the same code has found."""


class Gated(Event, name="gated"):
    """A stage's exit. It is committed together with the contract, and with the request if it holds."""

    stage: Stage
    round: int
    revision: str
    reasons: tuple[str, ...]
    loop_ended: str = ""
    """With `reasons`, the next two in English, for whoever reads an exported ledger."""
    facts: tuple[Fact, ...] = ()
    ending: Fact | None = None
    """At `iterate`, why there is no further round."""
    relieved: tuple[str, ...] = ()
    """L2 rules that would have held but for the backlog."""
    overruled: dict[str, str] = {}  # noqa: RUF012
    """Each rule that lost a conflict, with the winner."""
    tied: dict[str, str] = {}  # noqa: RUF012
    unwritten: bool = False
    """At `draft`, the text is the one that a correction starts from, and the writer has yet to see it."""


class Requested(Event, name="requested"):
    request: Request


class RulingScope(Record):
    """Words that a person has ruled on under one version of a rule."""

    kind: Literal["waived", "dismissed", "vouched", "flagged"]
    rule_id: str
    version: str
    quote: str
    """For something that a detector misses, its note. For `vouched`, on an unknown row, the revision."""
    by: str = ""
    reason: str = ""
    """With `by`, the word of the rule's owner, where someone else completed the approval."""
    sentence: str = ""
    """The one that was chosen. Without it, all in which the words were found and not yet ruled on."""


class PartlyApproved(Event, name="partly_approved"):
    """An approval that leaves the request open, because others are still needed."""

    request: str
    by: str
    reason: str = ""
    no_terminal: bool = False


class Answered(Event, name="answered"):
    request: str
    answer: Answer
    by: str
    reason: str = ""
    covers: tuple[RulingScope, ...] = ()
    revision: str = ""
    """The text that the person supplied, if any."""
    no_terminal: bool = False
    """It came by the command line with no terminal, so a program may have given it."""
    approval: str | None = None
    """They also approve that text, for this reason, unless checking it finds something new."""


class AnswerRefused(Event, name="answer_refused"):
    request: str
    answer: Answer
    by: str
    why: str
    """The fact, in English."""
    fact: Fact


class Lapsed(Event, name="lapsed"):
    """A request ended with no answer."""

    request: str
    cause: Literal["voided", "expired", "cancelled"]
    why: str
    """The fact, in English."""
    fact: Fact


class KnowledgeRequested(Event, name="knowledge_requested"):
    """The job needs a domain that neither the pool nor the library covers."""

    domain: str
    questions: tuple[str, ...]
    wanted: str


class KnowledgeSettled(Event, name="knowledge_settled"):
    domain: str
    outcome: Literal["filled", "waived"]


class Publishing(Event, name="publishing"):
    """The intent to publish, recorded before acting: one without a result is never simply repeated."""

    request: str
    revision: str
    destination: str
    """The digest of the settings that it was published under."""


class PublishingAbandoned(Event, name="publishing_abandoned"):
    """Reading back proved that the text never arrived, so the approval is checked anew before another try."""

    request: str


class Offered(Event, name="offered"):
    """The approved change is on a branch of its own, and counts once that is merged."""

    branch: str
    live: str
    url: str = ""
    """Where to open the pull request."""


class Published(Event, name="published"):
    request: str
    revision: str
    location: str
    """A path, relative to the workspace if inside it; for a command, the file's name."""
    by_command: bool
    approved_by: str
    contract: str = ""
    """The digest of the contract that went out with the text."""
    commit: str = ""


class Adopted(Published, name="adopted"):
    """The text was live already. It has no request, approver or contract."""


class Withdrawn(Event, name="withdrawn"):
    request: str


class Displaced(Event, name="displaced"):
    """A text that nobody approved stood at the destination. It is kept here before it is replaced or removed."""

    text: str


class Failed(Event, name="failed"):
    error: str
    retry_at: datetime | None = None
    """After an outage, when `up` is to try again."""


class Resumed(Event, name="resumed"):
    """A failed job, or one whose request expired, was told to go on."""


class Cancelled(Event, name="cancelled"):
    by: str
