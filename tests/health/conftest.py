from datetime import UTC, datetime, timedelta

import pytest

from rule_pool.health.assessment import assess
from tests.support.past_job import PastJob


class Past:
    """Writes jobs of some days ago into an office's ledger, and reads a rule's health."""

    def __init__(self, office):
        self.office, self.now, self._jobs = office, datetime.now(UTC), 0

    def ago(self, days):
        return self.now - timedelta(days=days)

    def job(self, days=1, task_type="report", text="A text."):
        self._jobs += 1
        at = self.ago(days) + timedelta(microseconds=self._jobs)
        return PastJob(self.office.workspace.ledger, at, task_type).text(text)

    def dispute(self, rule_id, quote, task_type="report", reviewer="openai/reviewer"):
        job = self.job(task_type=task_type, text=f"It opens well. {quote}")
        job.seen("writer", {rule_id: "applied"}, "openai/writer")
        return job.seen("reviewer", {rule_id: f"violated: {quote}"}, reviewer)

    def health(self, rule_id, at=None):
        found = assess(self.office.workspace, at or datetime.now(UTC))
        return next(own for own in found.rules if own.rule.id == rule_id)

    def outcomes(self, rule_id):
        score = self.health(rule_id).score
        return score.applied, score.corrected, score.violated


@pytest.fixture
def past(office):
    return Past(office)


@pytest.fixture
def command(cli):
    """What a command printed, once it has succeeded."""

    def run(*arguments):
        result = cli(*arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run
