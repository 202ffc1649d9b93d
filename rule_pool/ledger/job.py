"""A job's state, which is nothing but its events read in order. Every other view of a job is built on it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from rule_pool.documents import FORMATS, Document, parse
from rule_pool.ledger.critic_thread import Thread
from rule_pool.ledger.events import Event
from rule_pool.ledger.events import jobs as events
from rule_pool.ledger.events.calls import ModelCalled
from rule_pool.ledger.events.critics import Criticised, Reconsidered
from rule_pool.records import STAGES, Contract, Format, Request, SavedAs, Stage, suffix_for
from rule_pool.rules.selection import MEANING
from rule_pool.system.errors import InputError
from rule_pool.system.layout import RAW_SUFFIXES

if TYPE_CHECKING:
    from rule_pool.ledger.store import Ledger, Logged

State = Literal["running", "waiting", "published", "withdrawn", "rejected", "failed", "cancelled"]
Step = Stage | Literal["gate", "deliver"]
"""A stage; the last stage's gate, deciding again; or delivering an approved text."""

ENDED: tuple[State, ...] = ("published", "withdrawn", "rejected", "cancelled")

# The small events that settle where a job stands, and the large ones that hold its substance.
COURSE = (
    *(events.Submitted, events.Gated, events.Requested, events.Answered, events.Lapsed),
    *(events.KnowledgeRequested, events.KnowledgeSettled, events.Publishing, events.Published),
    *(events.PublishingAbandoned, events.Failed, events.Resumed, events.Cancelled, events.PartlyApproved),
    *(events.Withdrawn, events.Rebased, events.Offered, events.Adopted),
)
_SUBSTANCE = (
    *(events.Revised, events.Observed, events.Contracted, events.Displaced, events.AnswerRefused),
    *(ModelCalled, Criticised, Reconsidered),
)
_IN_HISTORY = {*COURSE, events.AnswerRefused}


@dataclass
class Job:
    id: str
    order: events.Submitted
    submitted: datetime
    seq: int = 0
    """The last event read."""
    updated: datetime | None = None
    turn: int = 0
    """How many times the job has moved on. A step's keys carry it."""
    state: State = "running"
    stage: Stage = "draft"
    step: Step = "draft"
    """What comes next while it is running."""
    round: int = 0
    first_round: int = 1
    """Where the present allowance of rounds began."""
    revision: str = ""
    error: str = ""
    retry_at: datetime | None = None
    """When its last failure is worth another try."""
    outages: int = 0
    """How many have failed it since it last moved on."""
    history: list["Logged[Event]"] = field(default_factory=list)
    """Every event that settled where it stands, and every answer that was refused."""
    request: Request | None = None
    """The one that is open."""
    requests: list["Logged[events.Requested]"] = field(default_factory=list)
    answers: list["Logged[events.Answered]"] = field(default_factory=list)
    approvals: list["Logged[events.PartlyApproved]"] = field(default_factory=list)
    """Those that the last request at a gate got while it needed more."""
    gates: list[events.Gated] = field(default_factory=list)
    instructions: list[events.Answered] = field(default_factory=list)
    """Every request for changes. They amend the brief for the rest of the job."""
    instruction: events.Answered | None = None
    """The one that the next stage has to act on."""
    second_look: bool = False
    """Whether the next review follows a person's changes, after which an unknown is worth another try."""
    approval: events.Answered | None = None
    """The approval to publish that is in force."""
    publishing: events.Publishing | None = None
    """An attempt to publish whose result is not recorded."""
    offer: events.Offered | None = None
    """Its pull request, until that is merged or given up."""
    published: events.Published | None = None
    displaced: str | None = None
    """A text that nobody approved, which stood at its destination."""
    started_from: int = 0
    """Whatever changed its document after this event happened while the job was under way."""
    knows_until: int = 0
    """The last such change that it has taken into account."""
    merged: str = ""
    """The last version of its document that was merged into its text."""
    in_conflict: bool = False
    """A later one could not be, and no person has supplied a text since."""
    reopened: dict[str, int] = field(default_factory=dict)
    """For a rule, the event before which nothing that was found or excused under it counts."""
    given: set[str] = field(default_factory=set)
    """The revisions that are published texts, which it starts from, merges or translates."""
    gaps: dict[str, events.KnowledgeRequested] = field(default_factory=dict)
    """Knowledge requests that are open, by domain."""
    asked_for: set[str] = field(default_factory=set)
    """The domain of every knowledge request, open or not."""
    texts: dict[str, str] = field(default_factory=dict)
    authors: dict[str, events.Author] = field(default_factory=dict)
    edits: list[events.Revised] = field(default_factory=list)
    """Those since a person last supplied the text, or went on from one whose meaning was not in doubt."""
    formats: dict[str, Format] = field(default_factory=dict)
    conversions: dict[str, events.Revised] = field(default_factory=dict)
    """For a revision, the converted file that it is or, with no person's edit since, descends from."""
    observed: list[events.Observed] = field(default_factory=list)
    contracts: list[events.Contracted] = field(default_factory=list)
    calls: list[ModelCalled] = field(default_factory=list)
    thread: Thread = field(default_factory=Thread)

    def __post_init__(self) -> None:
        if self.order.withdrawal:
            self.stage = self.step = "publish"

    @property
    def title(self) -> str:
        return self.order.name if self.id in self.order.name else f"{self.order.name}-{self.id}"

    @property
    def text(self) -> str:
        return self.texts.get(self.revision, "")

    def document(self, revision: str = "") -> Document:
        """The latest, unless another is named."""
        revision = revision or self.revision
        return parse(self.texts[revision], self.formats[revision])

    @property
    def first_draft(self) -> str:
        """Its revision. The texts that a correction or an edition starts from are stored before it."""
        own = (one for one in self.texts if one not in self.given)
        return self.order.revision or next(own, self.revision)

    @property
    def is_the_writers(self) -> bool:
        """The text is a draft from a brief, on which no person has yet had a say."""
        order = self.order
        return not (order.revision or order.base or order.edition or self.instructions)

    @property
    def is_unwritten(self) -> bool:
        """The first draft is still to be written."""
        last = self.gates[-1] if self.gates else None
        return not self.revision or bool(last and last.unwritten and last.revision == self.revision)

    @property
    def has_expired(self) -> bool:
        """Its request did, and nobody has asked again."""
        return self.state == "waiting" and not self.request and not self.offer

    @property
    def contract(self) -> Contract:
        return self.contracts[-1].contract

    @property
    def delivered(self) -> "Logged[events.Published | events.Withdrawn]":
        """For a job that is published or withdrawn, the event that says so."""
        done = events.Published, events.Withdrawn
        return next(logged for logged in reversed(self.history) if isinstance(logged.event, done))  # type: ignore[misc]

    @property
    def approved_by(self) -> list[events.PartlyApproved | events.Answered]:
        """Every approval of the request on which the job was delivered."""
        request = self.delivered.event.request
        partly = [one.event for one in self.approvals if one.event.request == request]
        return [*partly, *(one.event for one in self.answers if one.event.request == request)]

    def rulings(self) -> Iterator[tuple[events.Answered, events.RulingScope]]:
        """Each waiver, dismissal and flag in the name of whoever made it, with the answer that brought it."""
        for seq, answer in ((logged.seq, logged.event) for logged in self.answers):
            for cover in answer.covers:
                if cover.kind != "flagged" and seq < self.reopened.get(cover.rule_id, 0):
                    continue
                word = {"by": cover.by or answer.by, "reason": cover.reason or answer.reason}
                yield answer, cover.model_copy(update=word)

    def takes(self, saved_as: SavedAs) -> bool:
        """Whether a text that was saved so can stand in the file that the job publishes."""
        if self.order.is_raw or saved_as.suffix.lower() in RAW_SUFFIXES:
            return saved_as.suffix.lower() == self.order.suffix.lower()
        format, own = saved_as.format, FORMATS.get(self.order.suffix.lower())
        return format in (own, self.formats.get(self.revision)) or suffix_for(format) == self.order.suffix

    def in_own_format(self, text: str, saved_as: SavedAs | None) -> tuple[str, SavedAs | None]:
        """An HTML file is converted to Markdown, unless the page that it corrects is HTML itself."""
        if saved_as and saved_as.format == "html" == FORMATS.get(self.order.suffix.lower()):
            return saved_as.original or text, SavedAs(format="html")
        return text, saved_as

    def request_with(self, request_id: str) -> Request:
        return next(one.event.request for one in self.requests if one.event.request.id == request_id)

    @property
    def cost(self) -> float | None:
        costs = [call.reply.cost for call in self.calls]
        return None if None in costs else sum(cost or 0 for cost in costs)

    @property
    def tokens(self) -> int:
        return sum(call.reply.prompt_tokens + call.reply.completion_tokens for call in self.calls)

    @property
    def spending(self) -> str:
        cost = "cost unknown" if self.cost is None else f"${self.cost:.4f}"
        calls = "1 model call" if len(self.calls) == 1 else f"{len(self.calls)} model calls"
        cached = sum(call.reply.cached_tokens for call in self.calls)
        tokens = f"{self.tokens:,} tokens ({cached:,} cached)" if cached else f"{self.tokens:,} tokens"
        return f"{calls}, {tokens}, {cost}"

    def catch_up(self, ledger: "Ledger", until: datetime | None = None) -> None:
        for logged in ledger.read(*COURSE, *_SUBSTANCE, job=self.id, after=self.seq):
            if until and logged.ts > until:
                break
            self.apply(logged)

    def _add_revision(self, event: events.Revised) -> None:
        revision, saved = event.revision, event.saved_as
        self.texts[revision], self.authors[revision] = event.text, event.author
        if event.before:
            self.edits.append(event)
        if saved and saved.original:
            self.formats[revision], self.conversions[revision] = "markdown", event
            return
        first = FORMATS.get(self.order.suffix.lower(), "markdown")
        self.formats[revision] = saved.format if saved else self.formats.get(self.revision, first)
        if event.author != "person" and self.revision in self.conversions:
            self.conversions[revision] = self.conversions[self.revision]

    def apply(self, logged: "Logged[Event]") -> None:
        self.seq, self.updated = logged.seq, logged.ts
        if type(event := logged.event) in _IN_HISTORY:
            self.history.append(logged)
        match event:
            case events.Submitted():
                self.revision = event.revision
                self.started_from = logged.seq if event.last_change is None else event.last_change
                self.knows_until, edition = self.started_from, event.edition
                self.given = {event.base, *((edition.revision, edition.earlier) if edition else ())}
            case events.Revised():
                self._add_revision(event)
            case events.Observed():
                self.observed.append(event)
            case events.Contracted():
                self.contracts.append(event)
                self.thread.apply(event)
            case Criticised() | Reconsidered():
                self.thread.apply(event)
            case ModelCalled():
                self.calls.append(event)
            case events.Displaced():
                self.displaced = event.text
            case events.KnowledgeRequested():
                self.gaps[event.domain] = event
                self.asked_for.add(event.domain)
            case events.KnowledgeSettled():
                del self.gaps[event.domain]
            case events.Publishing():
                self.publishing = event
            case events.PublishingAbandoned():
                self.publishing, self.offer, self.turn = None, None, self.turn + 1
            case events.Offered():
                self.state, self.offer, self.turn = "waiting", event, self.turn + 1
            case events.Published():
                self.state, self.published, self.publishing, self.request = "published", event, None, None
                self.revision, self.offer = event.revision, None
            case events.Withdrawn():
                self.state, self.publishing, self.request, self.offer = "withdrawn", None, None, None
            case _ if self.state in ENDED:
                pass
            case events.Failed():
                self.state, self.error = "failed", event.error
                self.retry_at, self.outages = event.retry_at, self.outages + 1 if event.retry_at else 0
            case events.Resumed():
                self.state, self.error = "running", ""
            case events.Cancelled():
                self.state = "cancelled"
            case events.Rebased():
                self._rebase(event, logged.seq)
            case events.Gated():
                self.gates.append(event)
                self.stage, self.round, self.revision = event.stage, event.round, event.revision
                self.instruction = None
                self.second_look &= event.stage == "absorb"
                self._go(self._after_gate())
            case events.Requested():
                self.requests.append(logged)  # type: ignore[arg-type]
                self.state, self.request = "waiting", event.request
                if event.request.kind != "delivery":
                    self.approvals = []
            case events.PartlyApproved():
                self.approvals.append(logged)  # type: ignore[arg-type]
            case events.Lapsed(cause="voided"):
                self.approval, self.first_round, self.second_look = None, self.round + 1, True
                # These gates stand before the reviewer, who must not get a text that they would still hold.
                again: Step = "gate" if self.stage in ("draft", "absorb") else "review"
                self._go("publish" if self.order.withdrawal else again)
            case events.Lapsed():
                self._go("deliver" if self.publishing else "gate")
                self.state = "waiting"
            case events.Answered():
                self.answers.append(logged)  # type: ignore[arg-type]
                self._follow(event)

    def _follow(self, answer: events.Answered) -> None:
        match answer.answer:
            case "reject":
                self.state, self.publishing, self.request, self.offer = "rejected", None, None, None
            case "approve" if self.stage == "publish":
                self.approval = self.approval or answer
                self._go("deliver")
            case "approve":
                self._go(self._after_gate())
            case "dismiss" | "flag":
                self._go("gate")
            case "revise" if self.publishing:  # it did not go out, and another attempt needs another approval
                self.approval = self.publishing = self.offer = None
                self._go("publish")
            case "revise":
                self.instructions.append(answer)
                self.instruction, self.first_round, self.second_look = answer, self.round + 1, True
                self.revision = answer.revision or self.revision
                self.in_conflict &= not answer.revision
                rows = self.contract.rules if self.contracts and not answer.revision else ()
                if not any(row.rule_id == MEANING and row.status in ("violated", "unknown") for row in rows):
                    self.edits = []
                self._go("draft" if self.stage == "draft" else "absorb")

    def _rebase(self, event: events.Rebased, seq: int) -> None:
        order = self.order
        today: dict[str, object] = {"as_of": event.as_of or order.as_of}
        if order.edition and event.original:
            today["edition"] = order.edition.model_copy(update={"revision": event.original})
        if event.withdrawn:
            today["rulings"] = ()
        if event.merged:
            self.merged, self.revision, self.in_conflict = event.merged, event.revision, False
            today["rulings"] = tuple(dict.fromkeys([*order.rulings, *event.rulings]))
        self.order = order.model_copy(update=today)
        self.knows_until = event.last_change or self.knows_until
        self.in_conflict |= event.conflict
        self.given |= {event.original, event.merged}
        self.reopened |= dict.fromkeys(event.reopened, seq)
        for at, one in enumerate(self.observed):
            left = tuple(seen for seen in one.observations if seen.rule_id not in event.reopened)
            self.observed[at] = one.model_copy(update={"observations": left})
        self.first_round = self.round + 1
        self._go(self.step if self.step == "absorb" or self.stage == "draft" else "review")

    def _after_gate(self) -> Step:
        if self.stage == "publish":  # it always holds, and only an approval leads further
            return "gate"
        if self.gates and self.gates[-1].unwritten:
            return "draft"
        if self.stage == "iterate" and not self.gates[-1].ending:
            return "absorb"
        return STAGES[STAGES.index(self.stage) + 1]

    def _go(self, step: Step) -> None:
        self.state, self.step, self.request, self.turn = "running", step, None, self.turn + 1
        self.outages = 0


def load_job(ledger: "Ledger", job_id: str, until: datetime | None = None) -> Job:
    first = ledger.get(events.Submitted, f"job/{job_id.strip().lower()}")
    if not first:
        raise InputError(f"There is no job {job_id!r}.", hint="`ruleproof jobs` lists them.")
    job = Job(first.job, first.event, first.ts)
    job.catch_up(ledger, until)
    return job
