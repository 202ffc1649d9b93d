"""What other jobs did under a job's name that approving it would undo: a withdrawal, or a correction."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from rule_pool.facts import Fact, Note, few
from rule_pool.ledger.job import Job
from rule_pool.ledger.store import Ledger
from rule_pool.ledger.versions import PublishedDocument, Version, find_document
from rule_pool.library.source import beyond
from rule_pool.text.merging import undone
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace

_MOST_QUOTED, _QUOTE_LENGTH = 10, 200


class Footing(NamedTuple):
    """A job's document and an edition's original, as they are now."""

    document: PublishedDocument | None
    original: PublishedDocument | None

    @classmethod
    def of(cls, ledger: Ledger, job: Job) -> Self:
        edition = job.order.edition
        return cls(
            find_document(ledger, job.order.name), find_document(ledger, edition.of) if edition else None
        )

    @property
    def live_original(self) -> Version | None:
        return self.original.live if self.original else None


def starting_text(ledger: Ledger, job: Job, document: PublishedDocument) -> str:
    """The document's text when the job was submitted. A supplied draft is taken to be a change to that."""
    earlier = [one for one in document.versions if one.job.delivered.seq <= job.started_from]
    return job.texts.get(job.order.base) or (earlier[-1].text(ledger) if earlier else "")


def is_overtaken(job: Job, document: PublishedDocument | None) -> bool:
    """A text that is still to be written has nothing to merge into, and is overtaken once it is."""
    return bool(document and document.last_change > job.knows_until and not job.is_unwritten)


def would_undo(workspace: Workspace, job: Job, text: str) -> Iterator[Fact]:
    """To publish over any of these takes a reason."""
    ledger = workspace.ledger
    if not (document := find_document(ledger, job.order.name)):
        return
    latest = document.latest
    if (withdrawal := latest.withdrawal) and withdrawal.order.adopted:
        yield Note.REMOVED_BY_HAND()
    elif withdrawal and (asked := withdrawal.order.withdrawal):
        yield Note.WAS_WITHDRAWN(
            version=latest.number,
            day=str(workspace.today(withdrawal.delivered.ts)),
            people=(workspace.settings.named(approval.by) for approval in withdrawal.approved_by),
            reason=asked.reason,
        )
    if job.started_from < latest.job.delivered.seq <= job.knows_until:
        if job.in_conflict:
            yield Note.CONFLICT(version=latest.number)
        if lost := undone(starting_text(ledger, job, document), text, latest.text(ledger)):
            quotes = [f"“{clipped(sentence, _QUOTE_LENGTH)}”" for sentence in lost]
            yield Note.UNDOES(version=latest.number, sentences=few(quotes, _MOST_QUOTED))


def with_other_terms(job: Job, footing: Footing) -> str:
    """The name of its document or original, if that now has an audience, type or tie that the job lacks.

    These decide who may see a job and which rules it meets, so it cannot take them on half way.
    """
    order = job.order
    for document in filter(None, footing):
        earlier = [one for one in document.versions if one.job.delivered.seq < job.history[0].seq]
        if earlier and earlier[-1] is document.latest:
            continue
        today = document.latest.order
        was_retyped = earlier and earlier[-1].order.task_type == order.task_type != today.task_type
        if was_retyped or beyond(today.audience, order.audience) or (today.edition and not order.edition):
            return document.name
    return ""
