"""One step of a job, under the rules and settings as they are at that moment."""

from gates.decision.instructions import amended
from gates.decision.job_rules import checks_claims, rules_of
from gates.decision.pool import in_force
from rule_pool.ledger.job import Job
from rule_pool.ledger.journal import Journal
from rule_pool.settings import Settings
from rule_pool.workspace import Workspace
from tasks.evidence.knowledge import close_filled_requests, request_knowledge
from tasks.evidence.library import library_of
from tasks.evolution.extraction import extract_from_job
from tasks.evolution.measuring import measure_on_first_use
from tasks.models.meter import for_side_work
from tasks.stages.absorb import absorb
from tasks.stages.checker import JobChecker
from tasks.stages.draft import draft
from tasks.stages.gate import commit_gate
from tasks.stages.iterate import iterate
from tasks.stages.models import models_for
from tasks.stages.publish import publish
from tasks.stages.result import StageResult
from tasks.stages.review import review
from tasks.stages.writer import JobWriter


def run_stage(workspace: Workspace, journal: Journal) -> None:
    library = library_of(workspace).snapshot() if checks_claims(workspace, journal.job) else None
    job, step, settings = journal.job, journal.job.step, workspace.settings
    rules = rules_of(workspace, job, workspace.today(journal.now))
    pool, models = amended(rules, job, settings.builtins), models_for(workspace, job)
    request_knowledge(workspace, journal, models.writer)
    if step in ("review", "publish"):
        close_filled_requests(journal, workspace.domains)
    if step == "review" and models.reviewer:
        measure_on_first_use(workspace.ledger, models.reviewer, in_force(pool))
    checker = JobChecker(workspace, journal, pool, models)
    writer = JobWriter(workspace, journal, pool, models.writer)
    commit_gate(workspace, journal, rules, library, _work(job, checker, writer, settings))
    if step == "publish" and models.writer and workspace.has_library:
        extract_from_job(workspace, job, for_side_work(models.writer, workspace, job), journal.now)


def _work(job: Job, checker: JobChecker, writer: JobWriter, settings: Settings) -> StageResult:
    match job.step, job.stage:
        case "draft", _:
            return draft(job, checker, writer)
        case "review", _:
            return review(job, checker)
        case "absorb", _:
            return absorb(job, checker, writer)
        case ("iterate", _) | ("gate", "iterate"):
            return iterate(job, checker, settings)
        case "publish", _:
            return publish(checker, writer)
    # After a dismissal or an expiry, the gate decides again. Looking again is free unless a rule has changed.
    look = checker.detect if job.stage in ("draft", "absorb") else checker.review
    return StageResult(job.stage, job.revision, look(job.revision, job.stage), unwritten=job.is_unwritten)
