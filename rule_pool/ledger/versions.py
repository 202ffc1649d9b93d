"""Documents: what has been published under each name, read from the jobs' events."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from heapq import merge
from typing import Literal

from rule_pool.documents import Document, parse
from rule_pool.ledger.events import Event
from rule_pool.ledger.events.jobs import (
    Answered,
    PartlyApproved,
    Published,
    Publishing,
    Revised,
    Submitted,
    Withdrawn,
)
from rule_pool.ledger.job import ENDED, Job, load_job
from rule_pool.ledger.store import Ledger, Logged
from rule_pool.records import Format
from rule_pool.system.errors import InputError

_KINDS = (Submitted, PartlyApproved, Answered, Published, Withdrawn)


@dataclass(frozen=True)
class Approval:
    by: str
    reason: str
    at: datetime


@dataclass(frozen=True)
class Outcome:
    """A job that changed what is live."""

    job: str
    order: Submitted
    seq: int
    at: datetime
    approvals: tuple[Approval, ...]
    """Those of the last request at its gate."""


@dataclass(frozen=True)
class Version(Outcome):
    number: int
    published: Published
    answers: tuple[Answered, ...]
    submitted: datetime

    def document(self, ledger: Ledger) -> Document:
        return parse(*texts_of([self], ledger.read(Revised, job=self.job))[self.job])

    def text(self, ledger: Ledger) -> str:
        stored = ledger.get(Revised, f"revision/{self.job}/{self.published.revision}")
        assert stored
        return stored.event.text


@dataclass
class PublishedDocument:
    name: str
    versions: list[Version] = field(default_factory=list)
    """The oldest first."""
    withdrawals: dict[int, Outcome] = field(default_factory=dict)
    """By the number of the version that each took down."""
    stale: bool = False
    """It is a live edition, and the text that it translates is no longer live."""

    @property
    def latest(self) -> Version:
        return self.versions[-1]

    @property
    def live(self) -> Version | None:
        return None if self.latest.number in self.withdrawals else self.latest

    @property
    def edition_of(self) -> str | None:
        return self.latest.order.edition.of if self.latest.order.edition else None

    def state_of(self, version: Version) -> Literal["live", "superseded", "withdrawn"]:
        if version.number in self.withdrawals:
            return "withdrawn"
        return "live" if version is self.latest else "superseded"

    def standing_of(self, version: Version) -> str:
        """In a sentence."""
        what = f"It is version {version.number} of {self.name}"
        if taken := self.withdrawals.get(version.number):
            return f"{what}, which was withdrawn on {taken.at:%Y-%m-%d}."
        if version is self.latest:
            return f"{what}, which is live."
        return f"{what}, which was superseded on {self.versions[version.number].at:%Y-%m-%d}."


def texts_of(
    versions: Iterable[Version], revisions: Iterable[Logged[Revised]]
) -> dict[str, tuple[str, Format]]:
    """Each version's text and format, by its job. A revision has the format of the last that a person saved."""
    wanted = {version.job: version.published.revision for version in versions}
    formats: dict[str, Format] = {}
    texts: dict[str, tuple[str, Format]] = {}
    for logged in revisions:
        if saved := logged.event.saved_as:
            formats[logged.job] = "markdown" if saved.original else saved.format
        if logged.event.revision == wanted.get(logged.job):
            texts.setdefault(logged.job, (logged.event.text, formats.get(logged.job, "markdown")))
    return texts


def list_documents(ledger: Ledger) -> dict[str, PublishedDocument]:
    """Every document with its versions and their approvals, in the order of their names."""
    documents = _documents(ledger.read(*_KINDS))
    for document in documents.values():
        document.stale = _is_stale(document, documents.get(document.edition_of or ""))
    return dict(sorted(documents.items()))


def find_document(ledger: Ledger, name: str) -> PublishedDocument | None:
    document = _one(ledger, name)
    if document and document.edition_of:
        document.stale = _is_stale(document, _one(ledger, document.edition_of))
    return document


def live_version(ledger: Ledger, name: str) -> Version | None:
    document = _one(ledger, name)
    return document.live if document else None


def required_live(document: PublishedDocument | None, name: str) -> Version:
    if not document or not document.live:
        what = f"{name} has been withdrawn." if document else f"Nothing has been published as {name!r}."
        raise InputError(what, hint="`ruleproof documents` lists what is live.")
    return document.live


def jobs_named(ledger: Ledger, name: str) -> list[str]:
    return [logged.job for logged in ledger.where(Submitted, "name", name)]


def last_change(ledger: Ledger, name: str) -> int:
    """The number of the last event that changed what is live under a name, or 0."""
    document = _one(ledger, name)
    return max(one.seq for one in (document.latest, *document.withdrawals.values())) if document else 0


def unsettled_attempts(ledger: Ledger, name: str) -> list[Job]:
    """Jobs that began to publish or withdraw under a name, and whose result is not known."""
    unpublished = (job for job in jobs_named(ledger, name) if not ledger.has(f"published/{job}"))
    began = (load_job(ledger, job) for job in unpublished if any(ledger.links(Publishing, job=job)))
    return [job for job in began if job.publishing and job.state not in ENDED]


def _one(ledger: Ledger, name: str) -> PublishedDocument | None:
    by_job = [ledger.read(*_KINDS, job=job) for job in jobs_named(ledger, name)]
    return _documents(merge(*by_job, key=lambda logged: logged.seq)).get(name)


def _is_stale(document: PublishedDocument, original: PublishedDocument | None) -> bool:
    if not document.live or not (edition := document.live.order.edition):
        return False
    return not (original and original.live and original.live.published.revision == edition.revision)


def _documents(events: Iterable[Logged[Event]]) -> dict[str, PublishedDocument]:
    documents: dict[str, PublishedDocument] = {}
    orders: dict[str, tuple[Submitted, datetime]] = {}
    answers: dict[str, list[Answered]] = {}
    approvals: dict[str, list[Approval]] = {}
    for logged in events:
        match event := logged.event:
            case Submitted():
                orders[logged.job], answers[logged.job] = (event, logged.ts), []
            case PartlyApproved() | Answered():
                if isinstance(event, Answered):
                    answers[logged.job].append(event)
                if isinstance(event, PartlyApproved) or event.answer == "approve":
                    approvals.setdefault(event.request, []).append(
                        Approval(event.by, event.reason, logged.ts)
                    )
            case Published() | Withdrawn():
                order, submitted = orders[logged.job]
                document = documents.setdefault(order.name, PublishedDocument(order.name))
                outcome = logged.job, order, logged.seq, logged.ts, tuple(approvals.get(event.request, ()))
                number = len(document.versions)
                if isinstance(event, Withdrawn):
                    document.withdrawals[number] = Outcome(*outcome)
                else:
                    document.versions.append(
                        Version(*outcome, number + 1, event, tuple(answers[logged.job]), submitted)
                    )
    return documents
