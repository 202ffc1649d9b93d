"""The page of one document, and what its buttons do."""

from dataclasses import replace

from starlette.responses import Response

from gates.approval.audit import waivers_of
from gates.approval.replacing import condition
from gates.approval.summary import question_of
from rule_pool.ledger.board import jobs_named
from rule_pool.ledger.job import ENDED, load_job
from rule_pool.ledger.versions import PublishedDocument
from rule_pool.records import Row
from rule_pool.system.errors import RuleproofError
from rule_pool.text.changes import changes
from rule_pool.text.language import language_of
from ruleproof.web.answering import to_job
from ruleproof.web.margin import annotated
from ruleproof.web.pictures import pictures_of
from ruleproof.web.side_by_side import beside_its_original, live_document
from ruleproof.web.visit import Visit, go_to, not_found, page_of
from tasks.intake.submission import order_to_restore, submit
from tasks.publish.recheck.documents import recheck_documents
from tasks.publish.recheck.notices import record
from tasks.stages.withdrawal import submit_withdrawal


def show(visit: Visit) -> Response:
    workspace, ledger, documents = visit.workspace, visit.workspace.ledger, visit.site.documents()
    if not (document := documents.get(visit.request.path_params["name"])):
        return not_found(visit)
    rows, trouble = _checked_now(visit, document)
    jobs = [load_job(ledger, version.job.id) for version in document.versions]
    shown, latest = live_document(workspace, document), document.latest
    return visit.render(
        "document",
        document=document,
        condition=condition(workspace, document),
        trouble=trouble,
        rows=rows,
        text=annotated(workspace, rows, shown, pictures_of(workspace, latest.order)),
        text_language=language_of(shown.prose[:5000]) or "en",
        by_hand=changes(jobs[-1].text, shown.source) if shown.source != jobs[-1].text else (),
        beside=beside_its_original(workspace, latest.order, shown) if document.live else None,
        editions=[one for one in documents.values() if one.edition_of == document.name],
        under_way=[
            (job, question_of(job)) for job in jobs_named(ledger, document.name) if job.state not in ENDED
        ],
        versions=[
            (version, waivers_of(ledger, version, job.contract.rules))
            for version, job in zip(document.versions, jobs, strict=True)
        ],
    )


def recheck(visit: Visit) -> Response:
    """The reviewer is asked about one document. For a whole site, that would take too long."""
    workspace, name = visit.workspace, visit.typed("name")
    results = recheck_documents(workspace, visit.now, [name] if name else (), review=bool(name))
    record(workspace.ledger, results, visit.now)
    return go_to(page_of(name) if name else "/documents?show=findings&rechecked=1")


def withdraw(visit: Visit) -> Response:
    name, reason = visit.typed("name"), visit.typed("reason")
    job_id = visit.job_id(name, reason)
    return to_job(submit_withdrawal(visit.workspace, name, reason, by=visit.identity, job_id=job_id))


def restore(visit: Visit) -> Response:
    name, number = visit.typed("name"), visit.typed("version")[:9]
    order = order_to_restore(visit.workspace, name, int(number) if number.isdecimal() else 0)
    order = replace(order, by=visit.identity)
    return to_job(submit(visit.workspace, order, job_id=visit.job_id(name, number)))


def _checked_now(visit: Visit, document: PublishedDocument) -> tuple[list[Row], RuleproofError | None]:
    """By code, which is quick, together with what the reviewer last found. It is recorded, so the lists agree."""
    if not document.live:
        return [], None
    workspace = visit.workspace
    try:
        (result,) = recheck_documents(workspace, visit.now, [document.name], review=False)
    except RuleproofError as error:
        known = visit.site.findings().get(document.latest.job.id)
        return list(known.event.rules if known else ()), error
    (standing,) = record(workspace.ledger, [result], visit.now)
    broken = {row.rule_id for row in standing}
    return [*standing, *(row for row in result.unchecked if row.rule_id not in broken)], None
