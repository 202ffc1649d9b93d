"""Writing the events of one step of a job."""

from datetime import datetime

from rule_pool.ledger.events import Event
from rule_pool.ledger.job import Job
from rule_pool.ledger.store import Ledger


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
