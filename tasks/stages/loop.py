"""Ask the ledger for a job's next step, run it, and repeat. Retry, crash and approval are this one path."""

from collections.abc import Callable
from datetime import UTC, datetime

from rule_pool.ledger.events.jobs import Failed
from rule_pool.ledger.job import Job, Step, load_job
from rule_pool.ledger.store import Ledger
from rule_pool.system.errors import RuleproofError
from rule_pool.system.secrets import redact
from rule_pool.workspace import Workspace
from tasks.publish.delivery import deliver
from tasks.stages.absorb import absorb
from tasks.stages.draft import draft
from tasks.stages.gate import commit_gate
from tasks.stages.intake import Order, submit
from tasks.stages.iterate import iterate
from tasks.stages.publish import publish
from tasks.stages.review import review
from tasks.stages.withdrawal import ask_to_withdraw
from tasks.stages.workbench import Workbench

__all__ = ["Order", "fail", "submit", "take_step", "work"]


def _decide_again(bench: Workbench) -> None:
    """After a dismissal or an expiry. It looks again, which is free unless a rule has changed meanwhile."""
    job = bench.job
    if job.stage in ("draft", "absorb"):
        bench.detect(job.revision, job.stage)
    else:
        bench.review(job.revision, job.stage)
    commit_gate(bench, job.stage, job.revision)


STEPS: dict[Step, Callable[[Workbench], None]] = {
    "draft": draft,
    "review": review,
    "absorb": absorb,
    "iterate": iterate,
    "publish": publish,
    "gate": _decide_again,
    "deliver": lambda bench: deliver(bench.workspace, bench.job, bench.now),
}


def take_step(workspace: Workspace, job: Job, now: datetime | None = None) -> None:
    """Run the next step under the rules and settings as they are now, and bring `job` up to date."""
    step = ask_to_withdraw if job.order.withdrawal and job.step != "deliver" else STEPS[job.step]
    step(Workbench(workspace.reloaded(), job, now or datetime.now(UTC)))
    job.catch_up(workspace.ledger)


def work(workspace: Workspace, job_id: str, run: Callable[[Workspace, Job], None] = take_step) -> Job:
    """Go on until the job ends, fails or waits; or return at once if another process has it."""
    ledger = workspace.ledger
    job = load_job(ledger, job_id)
    while job.state == "running":
        with ledger.lock(f"job/{job.id}") as ours:
            job.catch_up(ledger)
            if not ours:
                break
            try:
                while job.state == "running":
                    run(workspace, job)
            except (RuleproofError, OSError) as error:
                fail(ledger, job, str(error))
            except Exception as error:  # a bug: mark the job, so that nothing restarts it for ever
                fail(ledger, job, repr(error))
                raise
        job.catch_up(ledger)  # whoever answered just before the lock was let go could not take it
    return job


def fail(ledger: Ledger, job: Job, error: str) -> None:
    with ledger.writing() as locked:
        job.catch_up(locked)
        if job.state == "running":
            locked.append(Failed(error=redact(error)), job=job.id)
