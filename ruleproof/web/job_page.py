"""The page of one job."""

from starlette.responses import PlainTextResponse, Response

from gates.approval.binding import outdated
from gates.approval.people import Quorum, editing_leaves_nobody
from gates.approval.requests import expire_if_due
from gates.approval.summary import question_of, summarise
from rule_pool.facts import Fact
from rule_pool.ledger.job import ENDED, Job, load_job
from rule_pool.ledger.versions import find_document
from rule_pool.records import STAGES
from rule_pool.system.errors import InputError, RuleproofError
from rule_pool.text.language import language_of
from ruleproof.views import JobSummary
from ruleproof.web.document_list import state_of
from ruleproof.web.edits import Edit
from ruleproof.web.margin import annotated_job
from ruleproof.web.side_by_side import beside_its_original
from ruleproof.web.visit import Visit, not_found

_IN_THE_MARGIN = ("findings", "waivers", "judge's record", "critics' points", "passes")


def job_of(visit: Visit) -> Job:
    return load_job(visit.workspace.ledger, visit.request.path_params["job"])


def show(visit: Visit) -> Response:
    if not visit.workspace.ledger.has(f"job/{visit.request.path_params['job'].lower()}"):
        return not_found(visit)
    job, workspace = job_of(visit), visit.workspace
    if expire_if_due(workspace.ledger, job, workspace.settings.approval, visit.now):
        job.catch_up(workspace.ledger)
    return render_job(visit, job)


def state(visit: Visit) -> Response:
    """The page asks for this, to learn that it has gone stale."""
    with visit.site.jobs() as jobs:
        found = (_fingerprint(job) for job in jobs if job.id == visit.request.path_params["job"])
        return PlainTextResponse(next(found, ""))


def render_job(visit: Visit, job: Job, refused: RuleproofError | None = None) -> Response:
    workspace = visit.workspace
    summary = summarise(workspace, job, visit.identity) if job.contracts and job.state != "running" else None
    changed = _changed(visit, job) if job.request and not job.publishing else None
    document = find_document(workspace.ledger, job.order.name)
    topics = summary.topics if summary else {}
    return visit.render(
        "job",
        409 if refused else 200,
        job=job,
        question=question_of(job),
        status=JobSummary.of(workspace, job),
        stages=() if job.order.withdrawal else STAGES,
        ended=job.state in ENDED,
        fingerprint=_fingerprint(job),
        refused=refused,
        outdated=changed,
        topics={name: points for name, points in topics.items() if name not in _IN_THE_MARGIN},
        choices={choice.answer: choice for choice in summary.choices} if summary and not changed else {},
        text=annotated_job(workspace, job),
        beside=beside_its_original(workspace, job.order, job.document()) if job.text else None,
        document=document,
        has_writer=bool(workspace.settings.agent_name("writer", job.order.task_type)),
        state=state_of(job, document),
        edit=Edit.of(visit, job.text, job.texts.values()),
        edit_leaves_nobody=editing_leaves_nobody(workspace.settings, job, visit.identity),
        is_last_approval=job.request
        and Quorum.of(workspace.settings, job, job.request).including(visit.identity).met,
        text_language=language_of(job.text[:5000]) or "en",
    )


def _changed(visit: Visit, job: Job) -> Fact | None:
    """A job can still be read while the workspace needs mending."""
    try:
        return outdated(visit.workspace, job, visit.workspace.today(visit.now))
    except InputError as error:
        return error.fact


def _fingerprint(job: Job) -> str:
    return f"{job.state}/{job.turn}/{len(job.approvals)}"
