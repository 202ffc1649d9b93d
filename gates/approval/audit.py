"""Who approved each publication, when, and over which findings."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache

from rule_pool.ledger.events.jobs import Answered, Contracted, KeptRuling, PartlyApproved, RulingScope
from rule_pool.ledger.job import Job
from rule_pool.ledger.rulings import carried_over
from rule_pool.ledger.store import Ledger
from rule_pool.ledger.versions import Version, list_documents
from rule_pool.records import Record, Risk, Row

# How a contract's JSON shows a row that did not simply pass. The others need not be read.
_NOT_CLEAN = ('"status":"violated"', '"status":"unknown"', '"status":"waived"', '"observer":"person"')


class Waiver(Record):
    rule_id: str
    risk: Risk
    kind: str
    """`waived`, `vouched`, `dismissed` or `allowed inline`."""
    by: str
    reason: str
    quotes: tuple[str, ...]


class Takedown(Record):
    at: datetime
    reason: str
    approvers: tuple[str, ...]


class Unattended(Record):
    """An answer that came by the command line with no terminal."""

    request: str
    answer: str
    by: str


class Audited(Record):
    name: str
    version: int
    state: str
    adopted: bool
    """It was found live, and nobody approved it."""
    job: str
    task_type: str
    published: datetime
    submitter: str
    approvers: tuple[str, ...]
    reasons: tuple[str, ...]
    waivers: tuple[Waiver, ...]
    open: tuple[str, ...]
    """Rules that were violated or unchecked, and too slight to need a waiver."""
    withdrawn: Takedown | None
    no_terminal: tuple[Unattended, ...]


def audit(ledger: Ledger) -> list[Audited]:
    """Every version of every document, in the order of publication."""
    rows = {
        one.job: one.event.contract.rules for one in ledger.last_of_each_job(Contracted, holding=_NOT_CLEAN)
    }
    found = []
    for document in list_documents(ledger).values():
        for version in document.versions:
            own = rows.get(version.job.id, ())
            found.append(
                Audited(
                    name=document.name,
                    version=version.number,
                    state=document.state_of(version),
                    adopted=version.order.adopted,
                    job=version.job.id,
                    task_type=version.order.task_type,
                    published=version.at,
                    submitter=version.order.by,
                    approvers=tuple(one.by for one in version.job.approved_by),
                    reasons=tuple(one.reason for one in version.job.approved_by if one.reason),
                    waivers=tuple(waivers_of(ledger, version, own)),
                    open=tuple(row.rule_id for row in own if row.status in ("violated", "unknown")),
                    withdrawn=_takedown(version.withdrawal),
                    no_terminal=(*_unattended(version.job), *_unattended(version.withdrawal)),
                )
            )
    return sorted(found, key=lambda one: one.published)


def waivers_of(ledger: Ledger, version: Version, rows: Sequence[Row]) -> list[Waiver]:
    """Under the rows of its last contract."""
    notable = (row for row in rows if row.status in ("violated", "unknown", "waived") or row.vouched)
    return [waiver for row in notable for waiver in _waivers(ledger, version, row)]


def _unattended(job: Job | None) -> Iterator[Unattended]:
    for event in (logged.event for logged in job.history) if job else ():
        if isinstance(event, Answered | PartlyApproved) and event.no_terminal:
            answer = event.answer if isinstance(event, Answered) else "approve"
            yield Unattended(request=event.request, answer=answer, by=event.by)


def _takedown(job: Job | None) -> Takedown | None:
    if not job or not (asked := job.order.withdrawal):
        return None
    approvers = tuple(one.by for one in job.approved_by)
    return Takedown(at=job.delivered.ts, reason=asked.reason, approvers=approvers)


def _waivers(ledger: Ledger, version: Version, row: Row) -> Iterator[Waiver]:
    """The rulings that the published text rests on, and none on words that were mended afterwards."""
    subjects = {one.quote or one.exact_note for one in row.evidence} | {""}
    rulings: dict[tuple[str, str, str], list[str]] = {}
    text = cache(lambda: version.text(ledger))
    for ruling in _rulings(version.job, row):
        kind, by, reason, quote = ruling.kind, ruling.by, ruling.reason, ruling.quote
        is_in_row = row.vouched if kind == "dismissed" else quote in subjects
        if kind == "vouched" and quote == version.published.revision:
            rulings.setdefault((kind, by, reason), [])
        # A row shows only its gravest findings, so the words of any other are sought in the text.
        elif kind in ("waived", "dismissed") and (is_in_row or quote in text()):
            rulings.setdefault((kind, by, reason), []).append(quote)
    if row.allowed_inline:
        allowed = row.evidence if row.status == "waived" else ()
        rulings["allowed inline", "", row.note] = [one.quote for one in allowed]
    for (kind, by, reason), quotes in rulings.items():
        each = tuple(dict.fromkeys(filter(None, quotes)))
        yield Waiver(rule_id=row.rule_id, risk=row.risk, kind=kind, by=by, reason=reason, quotes=each)


def _rulings(job: Job, row: Row) -> list[KeptRuling | RulingScope]:
    made: list[KeptRuling | RulingScope] = [*carried_over(job), *(cover for _, cover in job.rulings())]
    return [one for one in made if (one.rule_id, one.version) == (row.rule_id, row.version)]
