"""Past verdicts on one rule, and the words they were about."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby, islice
from typing import NamedTuple

from rule_pool.documents import Document
from rule_pool.health.history import History
from rule_pool.health.outcomes import Dispute
from rule_pool.job_secrets import ever_caught
from rule_pool.ledger.events.rechecks import Rechecked
from rule_pool.ledger.job import ENDED, Job, load_job
from rule_pool.workspace import Workspace


class Precedent(NamedTuple):
    at: float
    job: str
    revision: str
    violated: bool
    """By the word of a detector, the reviewer or the auditor, unless a person dismissed it."""
    quote: str
    disputed: bool


def precedents(history: History, rule_id: str) -> Iterator[Precedent]:
    """Each revision on which the rule got a verdict, the latest first. None is from a restricted job."""
    for job in (job for job in reversed(history.jobs.values()) if not job.is_restricted):
        for revision, looks in reversed(job.revisions.items()):
            seen = {
                who: look for who, look in looks.items() if look.statuses.get(rule_id, "unknown") != "unknown"
            }
            checks = {who: look for who, look in seen.items() if who != "writer"}
            if not checks:
                continue
            quotes = [
                look.quotes[rule_id][0]
                for who, look in checks.items()
                if rule_id in look.quotes and (revision, who, rule_id) not in job.dismissed
            ]
            pair = [rule_id in seen[who].quotes for who in ("writer", "reviewer") if who in seen]
            at = max(look.at for look in checks.values())
            quote = quotes[0] if quotes else ""
            yield Precedent(at, job.id, revision, bool(quotes), quote, len(set(pair)) == 2)


def sentence_around(document: Document, quote: str, after: int = 0) -> str:
    """A quote may be one word, which is no use as an example."""
    if (start := document.source.find(quote, after)) < 0 or not quote:
        return quote
    return " ".join(one.text for one in document.sentences_at(start, start + len(quote))) or quote


def _passage(workspace: Workspace, job: Job, revision: str, quote: str) -> str:
    """Nothing, if it holds a secret: it would go into a report, and might become a rule's example."""
    document = job.document(revision)
    seen = [one for look in job.observed if look.revision == revision for one in look.observations]
    seen += (row for logged in workspace.ledger.read(Rechecked, job=job.id) for row in logged.event.rules)
    # The same words may stand earlier in the text, where they break nothing.
    lines = document.source.count("\n") + 1
    found = (one for each in seen for one in each.evidence if one.quote == quote and one.line <= lines)
    passage = sentence_around(document, quote, next((document.span(one)[0] for one in found), 0))
    return "" if ever_caught(workspace, job.id).are_in(passage) else passage


class Disputed(NamedTuple):
    job: str
    text: str
    summary: str
    violated: bool
    """By the reviewer's word, or by a person's if they dismissed the finding."""


def disputed_passages(workspace: Workspace, disputes: Sequence[Dispute], limit: int) -> list[Disputed]:
    """The latest passages on which the two models differed, each once."""
    found: dict[str, Disputed] = {}
    for one in islice((one for one in reversed(disputes) if one.quote), 4 * limit):
        job = load_job(workspace.ledger, one.pair.job)
        if not (text := _passage(workspace, job, one.pair.revision, one.quote)):
            continue
        summary = f"Only the {one.accuser} found a violation."
        if one.dismissed:
            summary = f"Only the {one.accuser} found a violation, and a person dismissed it."
        violated = one.accuser == "reviewer" and not one.dismissed
        found.setdefault(text, Disputed(one.pair.job, text, summary, violated))
        if len(found) == limit:
            break
    return list(found.values())


class Breach(NamedTuple):
    at: datetime
    job: Job
    passage: str
    is_mended: bool

    @property
    def outcome(self) -> str:
        if self.is_mended:
            return "corrected"
        if self.job.published:
            return "found on a live page" if self.job.order.adopted else "published with it"
        return "never published" if self.job.state in ENDED else "still open"


def breaches_by_job(workspace: Workspace, history: History, rule_id: str) -> Iterator[Breach]:
    """The last one in each job, the latest job first."""
    for job_id, run in groupby(precedents(history, rule_id), key=lambda one: one.job):
        own = list(run)
        if last := next((one for one in own if one.violated), None):
            job = load_job(workspace.ledger, job_id)
            passage = _passage(workspace, job, last.revision, last.quote)
            yield Breach(datetime.fromtimestamp(last.at, UTC), job, passage, not own[0].violated)


def breaches(workspace: Workspace, history: History, rule_id: str, limit: int) -> list[str]:
    """The latest sentences that broke a rule, each once."""
    quoted = islice((one for one in precedents(history, rule_id) if one.quote), 4 * limit)
    sentences = (
        _passage(workspace, load_job(workspace.ledger, one.job), one.revision, one.quote) for one in quoted
    )
    return list(dict.fromkeys(filter(None, sentences)))[:limit]
