"""Facts about rules that outlive any job."""

from typing import Any

from rule_pool.ledger.events import Event


class RuleRecorded(Event, name="rule_recorded"):
    """A version of a rule, kept from its first use so that old contracts can still be read."""

    rule_id: str
    version: str
    text: str
    entry: dict[str, Any]


class FeedbackGiven(Event, name="feedback_given"):
    """An individual rule proved right or wrong in one case."""

    rule_id: str
    hit: bool
    by: str
    note: str = ""
