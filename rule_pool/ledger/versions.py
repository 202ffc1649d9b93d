"""Documents: the jobs that published or withdrew a text, grouped by its name."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import Literal

from rule_pool.ledger.board import Board, jobs_named, text_of
from rule_pool.ledger.events import Event
from rule_pool.ledger.events.jobs import (
    Adopted,
    Answered,
    PartlyApproved,
    Published,
    Rebased,
    Submitted,
    Withdrawn,
)
from rule_pool.ledger.job import ENDED, Job
from rule_pool.ledger.store import Ledger
from rule_pool.system.errors import InputError
from rule_pool.system.files import digest
from rule_pool.system.validation import fold_name


@dataclass
class Version:
    number: int
    job: Job
    """The job that published it, with its order and its answers. `load_job` gives the rest."""
    published: Published
    withdrawal: Job | None = None
    """The job that took it down."""

    @property
    def order(self) -> Submitted:
        return self.job.order

    @property
    def at(self) -> datetime:
        return self.job.delivered.ts

    def text(self, ledger: Ledger) -> str:
        return text_of(ledger, self.job.id, self.published.revision)

    def digest(self, ledger: Ledger) -> str:
        """Of its file, as it went out."""
        if self.order.byte_order_mark:
            return digest(self.order.as_saved(self.text(ledger)))
        return self.published.revision


@dataclass
class PublishedDocument:
    name: str
    versions: list[Version] = field(default_factory=list)
    """The oldest first."""
    stale: bool = False
    """It is a live edition, and the text that it translates is no longer live."""

    @property
    def latest(self) -> Version:
        return self.versions[-1]

    @property
    def live(self) -> Version | None:
        return None if self.latest.withdrawal else self.latest

    @property
    def edition_of(self) -> str | None:
        return self.latest.order.edition.of if self.latest.order.edition else None

    @property
    def was_adopted(self) -> bool:
        return any(one.order.adopted for one in self.versions)

    @property
    def last_change(self) -> int:
        """The number of the last event that changed what is live."""
        return (self.latest.withdrawal or self.latest.job).delivered.seq

    def state_of(self, version: Version) -> Literal["live", "superseded", "withdrawn"]:
        if version.withdrawal:
            return "withdrawn"
        return "live" if version is self.latest else "superseded"

    def describe(self, version: Version) -> str:
        what = f"It is version {version.number} of {self.name}"
        if version.withdrawal:
            return f"{what}, which was withdrawn on {version.withdrawal.delivered.ts:%Y-%m-%d}."
        if version is self.latest:
            return f"{what}, which is live."
        return f"{what}, which was superseded on {self.versions[version.number].at:%Y-%m-%d}."

    def replaced_by(self, job_id: str) -> Version | None:
        """The version that was live until this job published the next."""
        pairs = pairwise(self.versions)
        return next((old for old, new in pairs if new.job.id == job_id and not old.withdrawal), None)


def list_documents(ledger: Ledger, *also: type[Event]) -> dict[str, PublishedDocument]:
    """Every document, in the order of their names. Their jobs `also` read these kinds of event."""
    board = Board(Rebased, PartlyApproved, Answered, Published, Adopted, Withdrawn, *also)
    board.catch_up(ledger)
    return documents_on(board)


def documents_on(board: Board) -> dict[str, PublishedDocument]:
    documents = _documents(board.jobs.values())
    for document in documents.values():
        document.stale = _is_stale(document, documents.get(document.edition_of or ""))
    return dict(sorted(documents.items()))


def find_document(ledger: Ledger, name: str) -> PublishedDocument | None:
    document = _documents(jobs_named(ledger, name)).get(name)
    if document and (of := document.edition_of):
        document.stale = _is_stale(document, _documents(jobs_named(ledger, of)).get(of))
    return document


def name_in_use(ledger: Ledger, name: str, *, by_a_job: bool = True) -> str:
    """The name as its document spells it, or else a job under way: letter case and Unicode form mean nothing.

    Where an earlier release published several spellings, each is still found by its own.
    """
    used = dict.fromkeys(logged.event.name for logged in ledger.read(Submitted))
    jobs = [job for one in used if fold_name(one) == fold_name(name) for job in jobs_named(ledger, one)]
    documents = sorted(_documents(jobs).values(), key=lambda one: (one.name != name, not one.live))
    under_way = (job.order.name for job in jobs if by_a_job and job.state not in ENDED)
    return documents[0].name if documents else next(under_way, name)


def live_version(ledger: Ledger, name: str) -> Version | None:
    document = find_document(ledger, name)
    return document.live if document else None


def required_live(document: PublishedDocument | None, name: str) -> Version:
    if not document or not document.live:
        what = f"{name} has been withdrawn." if document else f"Nothing has been published as {name!r}."
        raise InputError(what, hint="`ruleproof documents` lists what is live.")
    return document.live


def _is_stale(document: PublishedDocument, original: PublishedDocument | None) -> bool:
    if not document.live or not (edition := document.live.order.edition):
        return False
    return not (original and original.live and original.live.published.revision == edition.revision)


def _documents(jobs: Iterable[Job]) -> dict[str, PublishedDocument]:
    documents: dict[str, PublishedDocument] = {}
    done = (job for job in jobs if job.state in ("published", "withdrawn"))
    for job in sorted(done, key=lambda job: job.delivered.seq):
        document = documents.setdefault(job.order.name, PublishedDocument(job.order.name))
        if job.published:
            document.versions.append(Version(len(document.versions) + 1, job, job.published))
        else:
            document.latest.withdrawal = job
    return documents
