"""Recording a person's answer. Every front door comes through `answer`."""

import os
import pwd
from dataclasses import dataclass, replace
from datetime import datetime

from gates.approval.choices import approving_over, can_be_flagged, refusal
from gates.approval.dismissals import cannot_dismiss, chosen
from gates.approval.people import Quorum, editing_leaves_nobody, may_answer
from gates.approval.requests import (
    closed_by,
    closing_key,
    expire_if_due,
    find_request,
    look_at_the_site,
    void_if_outdated,
)
from gates.decision.contracts import views_of
from rule_pool.facts import Fact, Refusal
from rule_pool.ledger.events.jobs import (
    Answer,
    Answered,
    AnswerRefused,
    KnowledgeSettled,
    PartlyApproved,
    Revised,
    RulingScope,
)
from rule_pool.ledger.job import Job, load_job
from rule_pool.ledger.rulings import Rulings, subject
from rule_pool.ledger.store import Ledger
from rule_pool.records import Request, Row, SavedAs
from rule_pool.settings import Settings
from rule_pool.system.errors import InputError, RefusedError, VoidedError
from rule_pool.system.files import check_text
from rule_pool.system.validation import fold_name
from rule_pool.workspace import Workspace


@dataclass(frozen=True)
class Ruling:
    answer: Answer
    by: str
    """`slack:<member id>`, `cli:<account>` or `web:<person>`."""
    reason: str = ""
    rule_id: str = ""
    """For `dismiss` and `flag`."""
    text: str | None = None
    """The person's own new text. With `approve`, it is checked first, and approved if nothing new is found."""
    quote: str = ""
    """For `flag`, the words that break the rule. For `dismiss`, those of one finding."""
    saved_as: SavedAs | None = None
    no_terminal: bool = False
    """It came by the command line with no terminal, so a program may have given it."""


def local_identity() -> str:
    """The account that runs this process. $USER would be anyone's to set."""
    try:
        return f"cli:{pwd.getpwuid(os.getuid()).pw_name}"
    except KeyError:
        return f"cli:{os.getuid()}"


def answer(workspace: Workspace, request_id: str, ruling: Ruling, now: datetime) -> Job:
    """Record the answer and return the job, for the caller to wake. A refusal is recorded, then raised."""
    asked, settings = find_request(workspace.ledger, request_id), workspace.settings
    request, job = asked.event.request, load_job(workspace.ledger, asked.job)
    check_text(ruling.reason, "the reason")
    check_text(ruling.rule_id + ruling.quote, "the rule or the quote")
    if ruling.text is not None:
        check_text(ruling.text, "the new text")
        if not ruling.text.strip():
            raise InputError("The new text is empty.")
        text, saved_as = job.in_own_format(ruling.text, ruling.saved_as)
        ruling = replace(ruling, text=text, saved_as=saved_as)
    look_at_the_site(workspace)
    with workspace.ledger.writing() as ledger:
        job.catch_up(ledger)
        why = (
            (None if may_answer(settings, ruling.by) else Refusal.NOT_AN_APPROVER(by=ruling.by))
            or _not_open(workspace, ledger, job, request, now)
            or refusal(settings, job, request, ruling.answer, ruling.by)
            or _from_the_agent(settings, job, ruling)
            or _fault(settings, job, request, ruling)
        )
        if why:
            refused = AnswerRefused(
                request=request.id, answer=ruling.answer, by=ruling.by, why=str(why), fact=why
            )
            ledger.append(refused, job=job.id, now=now)
        elif ruling.answer == "approve" and ruling.text is not None:
            edit = replace(ruling, answer="revise", reason="")  # an approval's reason is for no model
            _record(settings, ledger, job, request, edit, now, approval=ruling.reason.strip())
        elif ruling.answer == "approve" and not Quorum.of(settings, job, request).including(ruling.by).met:
            partly = PartlyApproved(
                request=request.id, by=ruling.by, reason=ruling.reason.strip(), no_terminal=ruling.no_terminal
            )
            ledger.append(partly, job=job.id, now=now)
        else:
            _record(settings, ledger, job, request, ruling, now)
        was_open = job.request == request
        job.catch_up(ledger)
    if why:
        raise (VoidedError if was_open and job.state == "running" else RefusedError)(why)
    return job


def _not_open(workspace: Workspace, ledger: Ledger, job: Job, request: Request, now: datetime) -> Fact | None:
    if job.request == request and not expire_if_due(ledger, job, workspace.settings.approval, now):
        void_if_outdated(workspace, ledger, job, now)
    if not (closed := closed_by(ledger, request.id)):
        return None if job.request == request else Refusal.CLOSED(request=request.id)
    if isinstance(event := closed.event, Answered):
        time = f"{closed.ts.astimezone(workspace.settings.pipeline.timezone):%Y-%m-%d %H:%M %Z}"
        given = event.answer if event.approval is None else "approve"
        return Refusal.ANSWERED(
            request=request.id, answer=given, by=workspace.settings.named(event.by), time=time
        )
    return Refusal.LAPSED(request=request.id, cause=event.cause, why=event.fact)


def _from_the_agent(settings: Settings, job: Job, ruling: Ruling) -> Fact | None:
    """With nobody listed, the agent that submitted a job has an account that may answer. It has no terminal."""
    clears = ruling.answer in ("approve", "dismiss")
    is_unsure = job.order.by_agent and ruling.no_terminal and not settings.approvers
    return Refusal.NO_TERMINAL(answer=ruling.answer) if clears and is_unsure else None


def _fault(settings: Settings, job: Job, request: Request, ruling: Ruling) -> Fact | None:
    """What is wrong with the answer's details."""
    if ruling.text is not None:
        if request.kind != "gate":
            return Refusal.TAKES_NO_TEXT() if request.kind == "delivery" else Refusal.NOT_FOR_WITHDRAWAL()
        if editing_leaves_nobody(settings, job, ruling.by):
            return Refusal.NOBODY_LEFT()
        if ruling.answer == "approve" and not settings.approval.self_approval:
            return Refusal.OWN_EDIT()
    elif ruling.answer == "revise" and request.kind == "gate" and job.order.is_raw:
        return Refusal.RAW(suffix=job.order.suffix)
    if ruling.saved_as and not job.takes(ruling.saved_as):
        return Refusal.OTHER_FORMAT(suffix=job.order.suffix)
    if not ruling.reason.strip() and ruling.answer != "approve" and ruling.text is None:
        return Refusal.NO_REASON(answer=ruling.answer)
    if not ruling.reason.strip() and ruling.answer == "approve" and request.needs_reason:
        over = approving_over(job, request)
        return Refusal.NO_REASON_TO_WAIVE(rules=over) if over else Refusal.NO_REASON_TO_APPROVE()
    row = _row_named(job, ruling.rule_id)
    if ruling.answer == "dismiss":
        if isinstance(named := chosen(job, row.rule_id if row else ruling.rule_id, ruling.quote), Fact):
            return named
        obstacles = (cannot_dismiss(settings, job, request, one, ruling.by) for one in named)
        return next(filter(None, obstacles), None)
    if ruling.answer == "flag":
        if not row or not can_be_flagged(row):
            return Refusal.NO_SUCH_RULE(rule=ruling.rule_id, job=job.id)
        if not job.document().find(ruling.quote):
            return Refusal.NOT_IN_TEXT()
    return None


def _row_named(job: Job, rule_id: str) -> Row | None:
    return next((row for row in job.contract.rules if fold_name(row.rule_id) == fold_name(rule_id)), None)


def _record(
    settings: Settings,
    ledger: Ledger,
    job: Job,
    request: Request,
    ruling: Ruling,
    now: datetime,
    approval: str | None = None,
) -> None:
    covers: list[RulingScope] = []
    revision, row = "", _row_named(job, ruling.rule_id)
    if ruling.answer == "approve":
        covers = [_in_owners_name(settings, job, request, one) for one in _approved_over(job, request)]
        for domain in job.gaps if request.stage == "publish" else ():
            ledger.append(KnowledgeSettled(domain=domain, outcome="waived"), job=job.id, now=now)
    elif ruling.answer == "dismiss" and row:
        named = chosen(job, row.rule_id, ruling.quote)
        assert not isinstance(named, Fact)
        covers = [one.dismissed for one in named]
    elif ruling.answer == "flag" and row and (words := job.document().find(ruling.quote)):
        covers = [RulingScope(kind="flagged", rule_id=row.rule_id, version=row.version, quote=words.quote)]
    elif ruling.answer == "revise" and ruling.text is not None:
        revised = Revised.given(ruling.text, ruling.saved_as)
        revision = revised.revision
        ledger.append(revised, job=job.id, key=revised.key_in(job.id), now=now)
    answered = Answered(
        request=request.id,
        answer=ruling.answer,
        by=ruling.by,
        reason=ruling.reason.strip(),
        covers=tuple(covers),
        revision=revision,
        no_terminal=ruling.no_terminal,
        approval=approval,
    )
    ledger.append(answered, job=job.id, key=closing_key(request.id), now=now)


def _approved_over(job: Job, request: Request) -> list[RulingScope]:
    """Only the rows that held: approving a red line early must not excuse what the writer can still mend."""
    views, rulings, covers = views_of(job.observed, job.revision), Rulings.of(job), []
    for row in job.contract.rules:
        if row.rule_id in request.held and row.status == "violated":
            shown = set(row.findings)
            covers += [
                RulingScope(
                    kind="waived", rule_id=row.rule_id, version=row.version, quote=subject(evidence, observer)
                )
                for observer, seen in views[row.rule_id, row.version].items()
                for evidence in seen.findings
                if rulings.standing(job.revision, observer, seen, evidence) in shown
            ]
        if row.rule_id in request.held and (row.status != "violated" or row.unread_match):
            covers.append(
                RulingScope(kind="vouched", rule_id=row.rule_id, version=row.version, quote=job.revision)
            )
    return list(dict.fromkeys(covers))


def _in_owners_name(settings: Settings, job: Job, request: Request, cover: RulingScope) -> RulingScope:
    """Where the rule's owner approved earlier, the waiver is theirs and not the last approver's."""
    for approval in (logged.event for logged in job.approvals):
        if request.owners.get(cover.rule_id) in settings.groups(settings.person(approval.by)):
            return cover.model_copy(update={"by": approval.by, "reason": approval.reason})
    return cover
