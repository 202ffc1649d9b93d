"""Hearing a job's critics: each in full once, and after that only on its own points."""

from collections.abc import Callable, Sequence
from datetime import datetime

from rule_pool.ledger.critic_thread import Exchange
from rule_pool.ledger.events.critics import Criticised, Reconsidered
from rule_pool.ledger.job import Job
from rule_pool.ledger.store import Ledger
from rule_pool.records import Stage
from tasks.asking.parallel import parallel_map
from tasks.models.model import Model
from tasks.review.critics import Reading


def hear(
    ledger: Ledger,
    job: Job,
    critics: Sequence[Model],
    revision: str,
    stage: Stage,
    prepare: Callable[[], Reading],
    now: datetime,
) -> None:
    """One that could not be heard is tried again for as long as the writer could still answer it."""
    due = [
        critic
        for critic in critics
        if _owed(job, critic, revision) or (stage != "publish" and not job.thread.was_heard(critic.name))
    ]
    if not due:
        return
    reading = prepare()

    def ask(critic: Model) -> Criticised | Reconsidered | None:
        if owed := _owed(job, critic, revision):
            looks = tuple(critic.reconsider(reading, owed))
            return Reconsidered(critic=critic.name, revision=revision, looks=looks) if looks else None
        said = critic.criticise(reading)
        return Criticised(critic=critic.name, agent=critic.agent.identity, revision=revision, **vars(said))

    for event in filter(None, parallel_map(ask, due, min(critic.limits.concurrency for critic in due))):
        ledger.append(event, job=job.id, now=now)
    job.catch_up(ledger)


def _owed(job: Job, critic: Model, revision: str) -> list[Exchange]:
    own = (one for one in job.thread.exchanges if one.critic == critic.name)
    return [one for one in own if one.goes_back or one.is_unchecked_in(revision)]
