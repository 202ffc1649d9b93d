"""What people decided about a job and where it stands, in words, from the ledger."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from gates.approval.people import PREFECT, Quorum
from gates.approval.summary import title_of
from rule_pool.ledger.events import Event
from rule_pool.ledger.events import jobs as events
from rule_pool.ledger.job import Job
from rule_pool.records import Request
from rule_pool.settings import Settings
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace

_TOLD = (
    *(events.Gated, events.Requested, events.Answered, events.PartlyApproved, events.AnswerRefused),
    *(events.Lapsed, events.Cancelled, events.Published, events.Withdrawn),
)
_ANSWERED = {
    "gate": {
        "approve": "Approved",
        "revise": "Changes requested",
        "reject": "Rejected",
        "dismiss": "Finding dismissed",
        "flag": "Breach flagged",
    },
    "delivery": {"approve": "Confirmed as live", "revise": "Reported as not live", "reject": "Rejected"},
    "withdrawal": {"approve": "Approved", "reject": "Rejected"},
}


class Moment(NamedTuple):
    at: datetime
    outcome: str
    """A word or two, if it closed the request or ended the job."""
    line: str
    refused: bool = False


class Hold(NamedTuple):
    """A gate that held, and all that followed until the next gate."""

    gate: int
    """Counted from 1."""
    request: Request
    moments: list[Moment]


def holds(workspace: Workspace, job: Job) -> list[Hold]:
    found: list[Hold] = []
    gate, kind = 0, "gate"
    for logged in workspace.ledger.read(*_TOLD, job=job.id):
        if isinstance(event := logged.event, events.Gated):
            gate += 1
        elif isinstance(event, events.Requested):
            if (kind := event.request.kind) != "delivery":  # that one follows an approval at the same gate
                found.append(Hold(gate, event.request, []))
        elif found and found[-1].gate == gate:
            found[-1].moments.append(_moment(workspace.settings, event, logged.ts, kind))
    return found


def standing(workspace: Workspace, job: Job) -> str:
    """What the job waits for, or how it ended."""
    if job.state == "failed":
        return f"{job.error} Retry this run, or use `ruleproof resume {job.id}`."
    if job.request:
        return _waiting(workspace.settings, job, job.request)
    if job.state == "running":
        return f"Another process has job {job.id}."
    if job.state == "cancelled":
        *_, last = workspace.ledger.read(events.Cancelled, job=job.id)
        return _moment(workspace.settings, last.event, last.ts).line
    told = (one.line for one in holds(workspace, job)[-1].moments if not one.refused)
    return " ".join(clipped(line, 400) for line in told)


def _waiting(settings: Settings, job: Job, request: Request) -> str:
    quorum = Quorum.of(settings, job, request)
    parts = [f"Waits for an answer to request {request.id} ({request.tier})."]
    why = " ".join([title_of(job) if request.kind == "delivery" else "", *request.reasons])
    parts.append(clipped(re.sub(r"(://\S{25})\S+", r"\1…", why), 300))  # an address would not wrap
    if quorum.approved:
        parts.append(f"Approved by {', '.join(quorum.approved)}.")
    if needed := quorum.needed():
        parts.append(f"Still needed: {'; '.join(needed)}.")
    expires = job.requests[-1].ts + timedelta(days=settings.approval.expire_after_days)
    return " ".join([*parts, f"It expires on {_time(settings, expires)}."])


def _moment(settings: Settings, event: Event, at: datetime, kind: str = "gate") -> Moment:
    when = _time(settings, at)
    match event:
        case events.Answered():
            outcome = _ANSWERED[kind][event.answer]
            rules = ", ".join(dict.fromkeys(f"{scope.rule_id} {scope.kind}" for scope in event.covers))
            line = f"{outcome} by {_who(settings, event.by)} on {when}"
            return Moment(at, outcome, _because(f"{line} ({rules})" if rules else line, event.reason))
        case events.PartlyApproved():
            line = f"Approved by {_who(settings, event.by)} on {when}, with others still needed"
            return Moment(at, "", _because(line, event.reason))
        case events.AnswerRefused():
            line = f"Refused on {when}: {event.answer} by {_who(settings, event.by)}. {event.why}"
            return Moment(at, "", line, refused=True)
        case events.Lapsed(cause="cancelled"):
            return Moment(at, "", f"Request {event.request} was closed on {when}.")
        case events.Lapsed():
            line = f"Request {event.request} {'expired' if event.cause == 'expired' else 'was voided'} on {when}."
            return Moment(at, event.cause.capitalize(), f"{line} {event.why}")
        case events.Cancelled():
            by = "in the Prefect UI" if event.by == PREFECT else f"by {_who(settings, event.by)}"
            return Moment(at, "Cancelled", f"Cancelled {by} on {when}.")
        case events.Published():
            return Moment(at, "Published", f"Published as {event.location} on {when}.")
        case events.Withdrawn():
            return Moment(at, "Withdrawn", f"Withdrawn on {when}.")
    raise TypeError(event)


def _who(settings: Settings, identity: str) -> str:
    person = settings.person(identity)
    return identity if person == identity else f"{person} ({identity})"


def _because(line: str, reason: str) -> str:
    return f"{line}: “{reason}”" if reason else f"{line}."


def _time(settings: Settings, at: datetime) -> str:
    return f"{at.astimezone(settings.pipeline.timezone):%Y-%m-%d at %H:%M %Z}"
