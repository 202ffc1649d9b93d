"""The pages that give an overview: the inbox, the documents and the rules' health."""

from dataclasses import dataclass
from datetime import datetime

from starlette.responses import HTMLResponse, Response

from gates.approval.fatigue import fatigue
from gates.approval.people import Quorum
from gates.approval.requests import expiry_of
from gates.approval.summary import question_of
from rule_pool.facts import Fact
from rule_pool.health.assessment import assess
from rule_pool.ledger.job import ENDED, Job
from rule_pool.ledger.versions import list_documents
from ruleproof.views import JobSummary
from ruleproof.web.visit import Visit

_MOST = 100
_MOST_ENDED = 10


@dataclass(frozen=True)
class Entry:
    job: JobSummary
    since: datetime
    question: str
    facts: tuple[Fact, ...]


def inbox(visit: Visit) -> Response:
    groups: dict[str, list[Job]] = {"mine": [], "others": [], "stopped": [], "running": [], "ended": []}
    with visit.site.jobs() as jobs:
        for job in jobs:
            groups[_group(visit, job)].append(job)
        groups["ended"] = sorted(groups["ended"], key=_since, reverse=True)[:_MOST_ENDED]
        counts = {name: len(jobs) for name, jobs in groups.items()}
        entries = {
            name: [
                Entry(JobSummary.of(visit.workspace, job), _since(job), question_of(job), _facts(job))
                for job in jobs[:_MOST]
            ]
            for name, jobs in groups.items()
        }
    return visit.render("inbox", entries=entries, counts=counts)


def documents(visit: Visit) -> Response:
    found = list_documents(visit.workspace.ledger).values()
    return visit.render("documents", documents=sorted(found, key=lambda one: one.latest.at, reverse=True))


def health(visit: Visit) -> Response:
    return visit.render("health")


def health_report(visit: Visit) -> Response:
    """The report is a page of its own, with its styles inside it."""
    from ruleproof.report import render_report

    workspace = visit.workspace
    html = render_report(workspace, assess(workspace, visit.now), fatigue(workspace, visit.now))
    policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"
    return HTMLResponse(html, headers={"Content-Security-Policy": policy})


def not_found(visit: Visit) -> Response:
    return visit.message("There is no such page", "Check the address, or start from the inbox.", 404)


def _group(visit: Visit, job: Job) -> str:
    settings = visit.workspace.settings
    if job.state in ENDED:
        return "ended"
    if job.state == "running":
        return "running"
    if not job.request or visit.now >= expiry_of(job, settings.approval):
        return "stopped"
    return "others" if Quorum.of(settings, job, job.request).obstacle(visit.identity) else "mine"


def _facts(job: Job) -> tuple[Fact, ...]:
    return job.request.facts + job.request.notes if job.request else ()


def _since(job: Job) -> datetime:
    return job.requests[-1].ts if job.request else job.updated or job.submitted
