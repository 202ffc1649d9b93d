"""Where a job shows in Prefect."""

from rule_pool.ledger.events import Event


class RunLinked(Event, name="run_linked"):
    run: str
    """The flow run's id."""
    deployed: bool
    """Whether a worker runs it. A foreground run cannot be woken."""
