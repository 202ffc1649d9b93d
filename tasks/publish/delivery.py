"""Delivering a text or a withdrawal: lock the name, record the intent, act, read back, and record the result."""

from contextlib import AbstractContextManager
from datetime import datetime
from math import inf

from gates.approval.binding import destination_of, outdated
from gates.approval.replacing import Replaced
from gates.approval.requests import lapse, next_request_id, open_request, void_if_outdated
from rule_pool.facts import Delivery, Fact, Lapse
from rule_pool.ledger.board import jobs_named
from rule_pool.ledger.events.jobs import Displaced, Published, Publishing, PublishingAbandoned, Withdrawn
from rule_pool.ledger.job import Job
from rule_pool.ledger.store import Ledger
from rule_pool.ledger.versions import find_document
from rule_pool.records import Request
from rule_pool.system.errors import RuleproofError, ServiceError
from rule_pool.system.files import digest
from rule_pool.workspace import Workspace
from tasks.publish.copies import keep_copies
from tasks.publish.deliverers import deliverer_of
from tasks.publish.destinations import Command, Publication, Publisher
from tasks.publish.public_contract import contract_digest, public_contract
from tasks.publish.pushing import Push
from tasks.publish.signing import signed, signing_key


def deliver(workspace: Workspace, job: Job, now: datetime) -> None:
    with destination_lock(workspace.ledger, job.order.name):
        _deliver(workspace, job, now)


def destination_lock(ledger: Ledger, name: str) -> AbstractContextManager[bool]:
    """Jobs of one name take turns. Case is ignored, as some file systems ignore it."""
    return ledger.lock(f"destination/{name.casefold()}", seconds=inf)


def _deliver(workspace: Workspace, job: Job, now: datetime) -> None:
    workspace.refresh_site()
    ledger, publisher = workspace.ledger, deliverer_of(workspace, job.order)
    contract = public_contract(job, _version(ledger, job))
    publication = Publication(
        job.order.as_saved(job.text), signed(contract, job.order.file_name, signing_key(workspace))
    )
    if job.publishing and _confirmed_by_a_person(job):
        _record_result(ledger, job, publisher, publication)
    elif job.publishing and job.publishing.destination != destination_of(workspace, job):
        if job.offer and isinstance(publisher, Push):
            publisher.retract_earlier(publication, job.offer.branch)
        _ask_whether_it_went_out(ledger, job, Delivery.MOVED(), now)
    elif isinstance(publisher, Push):
        _push(workspace, job, publisher, publication, now)
    else:
        _hand_over(workspace, job, publisher, publication, now)


def _hand_over(
    workspace: Workspace, job: Job, publisher: Publisher, publication: Publication, now: datetime
) -> None:
    ledger = workspace.ledger
    if job.publishing:
        if _abandon_if_absent(ledger, job, publisher, publication):
            return
        doubt = publisher.recover(publication)
    elif not _record_intent(workspace, job, publisher, now):
        return
    else:
        try:
            doubt = publisher.publish(publication)
        except (OSError, ServiceError):
            _abandon_if_absent(ledger, job, publisher, publication)
            raise
    if doubt:
        _ask_whether_it_went_out(ledger, job, doubt, now)
    else:
        _record_result(ledger, job, publisher, publication)


def _push(workspace: Workspace, job: Job, push: Push, publication: Publication, now: datetime) -> None:
    """The remote settles every doubt, so no person is asked. An attempt that is abandoned is followed by another."""
    ledger = workspace.ledger
    has_tried = any(isinstance(logged.event, Publishing) for logged in job.history)
    if workspace.checkout and (has_tried or not push.is_direct):
        workspace.checkout.deepen()
    if has_tried and (commit := push.landed(publication)):  # even a push that was killed may have arrived
        _record_result(ledger, job, push, publication, commit)
    elif job.offer:
        _follow_offer(workspace, job, push, publication, now)
    elif job.publishing:
        _abandon(ledger, job)
    elif _record_intent(workspace, job, push, now):
        _send(workspace, job, push, publication)
    elif has_tried and job.step != "deliver":
        push.retract(publication)


def _send(workspace: Workspace, job: Job, push: Push, publication: Publication) -> None:
    ledger, offer, refusal = workspace.ledger, None, None
    try:
        offer = push.send(publication)
    except RuleproofError as error:
        refusal = error
    if offer:
        ledger.append(offer, job=job.id, key=f"offered/{job.id}/{job.turn}")
        return
    workspace.refresh_site()
    if commit := push.landed(publication):
        _record_result(ledger, job, push, publication, commit)
    elif not push.on_offer(publication):
        _abandon(ledger, job)
        if not (refusal and push.is_overtaken):
            raise refusal or ServiceError("The remote took the push, and its branch does not hold the text.")


def _follow_offer(
    workspace: Workspace, job: Job, push: Push, publication: Publication, now: datetime
) -> None:
    assert job.offer
    branch, is_open = job.offer.branch, push.on_offer(publication)
    workspace.refresh_site()  # after that, since a merge may delete the branch
    if commit := push.landed(publication):
        _record_result(workspace.ledger, job, push, publication, commit)
        return
    # If someone closed it, pushing again would overrule them.
    why = outdated(workspace, job, workspace.today(now)) if is_open else Lapse.BRANCH_GONE(branch=branch)
    if why:
        push.retract(publication)
        with workspace.ledger.writing() as ledger:
            _abandon(ledger, job)
            lapse(ledger, job, "voided", Lapse.ASKS_ANEW(why=why), now)
    else:
        workspace.ledger.append(job.offer, job=job.id, key=f"offered/{job.id}/{job.turn}")


def offer_has_news(workspace: Workspace, job: Job, now: datetime) -> bool:
    """Whether its pull request has been merged or closed, or its approval no longer holds."""
    push = deliverer_of(workspace, job.order)
    if not isinstance(push, Push) or outdated(workspace, job, workspace.today(now)):
        return True
    publication = Publication(job.text, public_contract(job, _version(workspace.ledger, job)))
    return bool(push.landed(publication)) or not push.on_offer(publication)


def _check_turn(ledger: Ledger, job: Job) -> None:
    names = job.order.name, *([job.order.edition.of] if job.order.edition else [])
    for other in (other for name in names for other in jobs_named(ledger, name)):
        if other.offer:
            raise ServiceError(
                f"The pull request of job {other.id} for {other.order.name} is still open.",
                hint=f"Merge or delete the branch {other.offer.branch}, then resume that job and this one.",
            )
        if other.publishing:
            raise ServiceError(
                f"Job {other.id} began to publish or withdraw {other.order.name}, and its result is not known.",
                hint=f"Settle that with `ruleproof resume {other.id}`, then resume this job.",
            )


def _version(ledger: Ledger, job: Job) -> int:
    """No other job of its name is delivered until this one's result is known, so the number holds."""
    if job.order.withdrawal:
        return job.order.withdrawal.version
    document = find_document(ledger, job.order.name)
    return len(document.versions) + 1 if document else 1


def _record_intent(workspace: Workspace, job: Job, publisher: Publisher | Push, now: datetime) -> bool:
    """Only the process that records the intent may act on it, and only if the approval still holds."""
    publisher.check()
    _check_turn(workspace.ledger, job)
    turn = job.turn
    with workspace.ledger.writing() as ledger:
        job.catch_up(ledger)
        if job.state != "running" or job.turn != turn or not job.approval:
            return False
        if void_if_outdated(workspace, ledger, job, now):
            job.catch_up(ledger)
            return False
        if (found := Replaced.by(workspace, job).found) is not None:
            ledger.append(Displaced(text=found), job=job.id, key=f"displaced/{job.id}/{digest(found)}")
        keep_copies(workspace, job)
        intent = Publishing(
            request=job.approval.request,
            revision=job.revision,
            destination=destination_of(workspace, job),
        )
        return ledger.append(intent, job=job.id, key=f"intent/{job.id}/{job.turn}")


def _abandon_if_absent(ledger: Ledger, job: Job, publisher: Publisher, publication: Publication) -> bool:
    if absent := publisher.roll_back(publication):
        _abandon(ledger, job)
    return absent


def _abandon(ledger: Ledger, job: Job) -> None:
    assert job.approval
    event = PublishingAbandoned(request=job.approval.request)
    ledger.append(event, job=job.id, key=f"abandoned/{job.id}/{job.turn}")


def _confirmed_by_a_person(job: Job) -> bool:
    request, answer = job.requests[-1].event.request, job.answers[-1].event
    return request.kind == "delivery" and answer.request == request.id


def _record_result(
    ledger: Ledger, job: Job, publisher: Publisher | Push, publication: Publication, commit: str = ""
) -> None:
    assert job.approval
    if job.order.withdrawal:
        ledger.append(Withdrawn(request=job.approval.request), job=job.id, key=f"withdrawn/{job.id}")
        return
    result = Published(
        request=job.approval.request,
        revision=job.revision,
        location=publisher.location,
        by_command=isinstance(publisher, Command),
        approved_by=job.approval.by,
        contract=contract_digest(publication.contract),
        commit=commit,
    )
    ledger.append(result, job=job.id, key=f"published/{job.id}")


def _ask_whether_it_went_out(ledger: Ledger, job: Job, doubt: Fact, now: datetime) -> None:
    facts = doubt, Delivery.IS_IT_GONE() if job.order.withdrawal else Delivery.IS_IT_LIVE()
    request = Request(
        id=next_request_id(job),
        kind="delivery",
        stage="publish",
        tier="L3",
        facts=facts,
        reasons=tuple(map(str, facts)),
        binding=job.requests[-1].event.request.binding,
        needs_reason=True,
    )
    open_request(ledger, job, request, now)
