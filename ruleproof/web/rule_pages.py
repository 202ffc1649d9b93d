"""The list of rules, the page of one, and the health report."""

from itertools import islice

from starlette.responses import HTMLResponse, Response

from gates.approval.fatigue import fatigue
from rule_pool.detectors.meanings import meaning
from rule_pool.health.assessment import assess
from rule_pool.health.precedents import breaches_by_job, disputed_passages
from rule_pool.rules.rule import Rule
from ruleproof.sample_pages import SamplePages, commonest
from ruleproof.web.document_list import listed
from ruleproof.web.visit import Visit, not_found
from tasks.evolution.judge_records import judge_records
from tasks.evolution.proposals import proposals

_MOST = 20
_MOST_PAGES = 50


def rule_of(visit: Visit) -> Rule | None:
    return next(
        (rule for rule in visit.workspace.rules if rule.id == visit.request.path_params["rule"]), None
    )


def unconfirmed(visit: Visit) -> list[Rule]:
    return [rule for rule in visit.workspace.rules if rule.status != "retired" and rule.guessed.check]


def overview(visit: Visit) -> Response:
    workspace = visit.workspace
    found = assess(workspace, visit.now)
    active = {own.rule.id for own in found.rules}
    return visit.render(
        "rules",
        found=found,
        others=[rule for rule in workspace.rules if rule.id not in active],
        proposals=[one for one in proposals(workspace.ledger) if not one.closed],
        unconfirmed=unconfirmed(visit),
    )


def show(visit: Visit) -> Response:
    if not (rule := rule_of(visit)):
        return not_found(visit)
    workspace, guessed = visit.workspace, rule.guessed
    found = assess(workspace, visit.now)
    health = next((own for own in found.rules if own.rule.id == rule.id), None)
    folders = [workspace.site] if workspace.settings.publish.is_the_teams and workspace.site.is_dir() else []
    tried = SamplePages(workspace, folders, _MOST_PAGES) if guessed.check else None
    samples = tried.findings([guessed])[rule.id] if tried else []
    live = listed(visit.site.documents(), visit.site.findings())
    return visit.render(
        "rule",
        rule=rule,
        health=health,
        meanings=[(meaning(check), rule.is_guess(check)) for check in rule.check],
        tried=tried,
        samples=commonest(samples),
        all_samples=len(samples),
        live=sum(any(row.rule_id == rule.id for row in one.findings) for one in live),
        breaches=list(islice(breaches_by_job(workspace, found.history, rule.id), _MOST)),
        disputed=disputed_passages(workspace, health.disputes, _MOST // 4) if health else [],
        judged=[one for one in judge_records(workspace) if one.rule_id == rule.id],
        proposals=[one for one in proposals(workspace.ledger) if not one.closed and one.is_about(rule)],
    )


def report(visit: Visit) -> Response:
    """The report is a page of its own, with its styles inside it."""
    from ruleproof.report import render_report

    workspace = visit.workspace
    html = render_report(
        workspace, assess(workspace, visit.now), fatigue(workspace, visit.now), language=visit.language
    )
    policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    return HTMLResponse(html, headers={"Content-Security-Policy": policy})
