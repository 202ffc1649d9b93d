"""Writing the events of a job: its order, and those of one step."""

from collections.abc import Iterable
from datetime import datetime

from rule_pool.ledger.events import Event
from rule_pool.ledger.events.jobs import Revised, Submitted
from rule_pool.ledger.job import Job
from rule_pool.ledger.store import Ledger


def record_order(
    ledger: Ledger, job_id: str, order: Submitted, texts: Iterable[Revised], now: datetime
) -> None:
    """With the texts that it names. Under an id that is taken, it adds nothing."""
    with ledger.writing() as locked:
        if locked.append(order, job=job_id, key=f"job/{job_id}", now=now):
            for text in texts:
                locked.append(text, job=job_id, key=text.key_in(job_id), now=now)


class Journal:
    """Keys are made of an event's content, so a step that runs twice records it once."""

    def __init__(self, ledger: Ledger, job: Job, now: datetime) -> None:
        self.ledger, self.job, self.now = ledger, job, now
        self.turn = job.turn
        """The job's when the step began. A person may move it on meanwhile."""

    def append(self, event: Event, key: str = "") -> None:
        """Record the event, and bring the job up to date."""
        self.ledger.append(event, job=self.job.id, key=key, now=self.now)
        self.job.catch_up(self.ledger)
