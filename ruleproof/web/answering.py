"""What the job page's forms do."""

from typing import cast, get_args

from starlette.responses import Response

from flows.runtime.address import served_at
from gates.approval.answers import Ruling, answer
from gates.approval.requests import cancel, reopen
from rule_pool.ledger.events.jobs import Answer
from rule_pool.ledger.job import Job, load_job
from rule_pool.system.errors import InputError, RefusedError, VoidedError
from rule_pool.text.line_endings import is_unchanged
from ruleproof.background import resume_detached
from ruleproof.web.job_page import job_of, render_job
from ruleproof.web.visit import Visit, go_to


def give_answer(visit: Visit) -> Response:
    """The form names the request that its page showed, so a stale page answers nothing newer."""
    job, request_id = job_of(visit), visit.typed("request")
    try:
        return carry_on(visit, answer(visit.workspace, request_id, _ruling(visit, job), visit.now))
    except (InputError, RefusedError) as error:
        job = load_job(visit.workspace.ledger, job.id)
        if isinstance(error, VoidedError):
            carry_on(visit, job)
        elif _is_a_second_click(visit, job):
            return go_to(f"/jobs/{job.id}")
        fact = error.fact if isinstance(error, RefusedError) else None
        return render_job(visit, job, refused=fact or str(error))


def resume(visit: Visit) -> Response:
    return carry_on(visit, reopen(visit.workspace, job_of(visit).id, visit.now))


def cancel_job(visit: Visit) -> Response:
    job = job_of(visit)
    try:
        return carry_on(visit, cancel(visit.workspace, job.id, visit.identity, visit.now))
    except RefusedError as error:
        return render_job(visit, job, refused=error.fact or str(error))


def carry_on(visit: Visit, job: Job) -> Response:
    """While `up` runs, its reconciler sees the job within a second."""
    if job.state == "running" and not served_at(visit.workspace):
        resume_detached(visit.workspace.root, job.id)
    return go_to(f"/jobs/{job.id}")


def _ruling(visit: Visit, job: Job) -> Ruling:
    kind = visit.typed("answer")
    if kind not in get_args(Answer) or all(
        one.event.request.id != visit.typed("request") for one in job.requests
    ):
        raise InputError("That is not an answer to this job.")
    text = visit.typed("text") if "text" in visit.form else None
    if text is not None and is_unchanged(job.text, text):
        raise InputError("The text is as it was.", hint="Edit it, or ask the writer for changes.")
    return Ruling(
        cast(Answer, kind),
        visit.identity,
        visit.typed("reason"),
        visit.typed("rule"),
        text,
        visit.typed("quote"),
    )


def _is_a_second_click(visit: Visit, job: Job) -> bool:
    given = [(one.event.request, "approve", one.event.by, one.event.reason, "") for one in job.approvals]
    for event in (one.event for one in job.answers):
        given.append((event.request, event.answer, event.by, event.reason, job.texts.get(event.revision, "")))
    typed = visit.typed
    return (
        typed("request"),
        typed("answer"),
        visit.identity,
        typed("reason").strip(),
        typed("text"),
    ) in given
