"""Withdrawal: a job with one gate, which asks the people who would approve the document's publication."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from gates.approval.binding import bind
from gates.approval.replacing import Replaced, edit_by_hand, file_of, files_of, location_of
from gates.approval.requests import next_request_id
from rule_pool.facts import Note, Reason
from rule_pool.ledger.board import jobs_named
from rule_pool.ledger.events.jobs import Contracted, Gated, Revised, Submitted, Withdrawal
from rule_pool.ledger.job import ENDED, Job, load_job
from rule_pool.ledger.journal import Journal, record_order
from rule_pool.ledger.versions import PublishedDocument, Version, find_document, list_documents, required_live
from rule_pool.records import Contract, Request
from rule_pool.system.errors import InputError
from rule_pool.system.files import check_text
from rule_pool.workspace import Workspace
from tasks.intake.submission import document_name, new_job_id
from tasks.publish.copies import copies_to_be_kept
from tasks.publish.deliverers import deliverer_of
from tasks.stages.gate import commit


def submit_withdrawal(workspace: Workspace, name: str, reason: str, *, by: str = "", job_id: str = "") -> Job:
    """Submitting again under the same id adds nothing."""
    now, job_id, name = datetime.now(UTC), job_id or new_job_id(), document_name(workspace.ledger, name)
    check_text(reason, "the reason")
    if not reason.strip():
        raise InputError("To withdraw, give a reason.")
    if workspace.ledger.has(f"job/{job_id}"):
        return load_job(workspace.ledger, job_id)
    workspace.refresh_site()
    live = required_live(find_document(workspace.ledger, name), name)
    out = live.published
    order = Submitted(
        name=name,
        suffix=live.order.suffix,
        task_type=live.order.task_type,
        audience=live.order.audience,
        as_of=workspace.today(now),
        revision=out.revision,
        by=by,
        withdrawal=Withdrawal(
            version=live.number,
            reason=reason.strip(),
            location=_location(workspace, live),
            by_command=out.by_command,
        ),
    )
    deliverer_of(workspace, order).check()
    record_order(workspace.ledger, job_id, order, [Revised.given(live.text(workspace.ledger))], now)
    return load_job(workspace.ledger, job_id)


def submit_for_editions(workspace: Workspace, job: Job) -> Iterator[Job]:
    """What was wrong in a withdrawn text is still live in its editions. Each has approvers of its own."""
    assert job.order.withdrawal
    reason = f"Its original, {job.order.name}, was withdrawn. {job.order.withdrawal.reason}"
    for name in _live_editions(list_documents(workspace.ledger), job):
        others = jobs_named(workspace.ledger, name)
        if not any(other.order.withdrawal and other.state not in ENDED for other in others):
            yield submit_withdrawal(workspace, name, reason, by=job.order.by)


def _live_editions(documents: Mapping[str, PublishedDocument], job: Job) -> list[str]:
    return [one.name for one in documents.values() if one.live and one.edition_of == job.order.name]


def _location(workspace: Workspace, live: Version) -> str:
    """Where it went out, unless the folder has been moved and its text stands in today's."""
    text = live.text(workspace.ledger)
    files = [] if live.published.by_command else files_of(workspace, [live])
    same = (location_of(workspace, file) for file in files if edit_by_hand(file, text) is None)
    return next(same, live.published.location)


def ask_to_withdraw(workspace: Workspace, journal: Journal) -> None:
    job = journal.job
    assert job.order.withdrawal
    replaced = Replaced.by(workspace, job)
    if not replaced.version or replaced.version.number != job.order.withdrawal.version:
        raise InputError(
            f"Version {job.order.withdrawal.version} of {job.order.name} is no longer live.",
            hint=f"End this job with `ruleproof cancel {job.id}`, and see `ruleproof documents`.",
        )
    facts = [
        Reason.WITHDRAWING(),
        Note.WHY_WITHDRAW(reason=job.order.withdrawal.reason),
        *replaced.notes(workspace, job),
        *copies_to_be_kept(workspace, job),
        deliverer_of(workspace, job.order).describe(),
    ]
    documents, removed = list_documents(workspace.ledger), file_of(workspace, job.order)
    files = files_of(workspace, documents[job.order.name].versions)
    if left := [location_of(workspace, file) for file in files if file != removed]:
        facts.append(Note.FILES_STAY(files=left))
    if editions := _live_editions(documents, job):
        facts.append(Note.EDITIONS_STAY(editions=editions))
    request = Request(
        id=next_request_id(job),
        kind="withdrawal",
        stage="publish",
        tier="L3",
        facts=tuple(facts),
        reasons=tuple(map(str, facts)),
        binding=bind(workspace, job, job.text, {}, (), {}),
        groups=workspace.settings.approval.groups_to_publish(job.order.task_type),
    )
    gate = Gated(
        stage="publish", round=0, revision=job.revision, facts=request.facts, reasons=request.reasons
    )
    contract = Contract(stage="publish", round=0, revision=job.revision, rules=())
    commit(journal, gate, Contracted(contract=contract), request)
