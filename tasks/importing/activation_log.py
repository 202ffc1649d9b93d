"""Importing an `activation_log.jsonl` that was kept before Ruleproof."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from rule_pool.ledger.events.evolution import Activation, ActivationsImported
from rule_pool.ledger.store import Ledger
from rule_pool.records import Observer, Status
from rule_pool.system.batches import in_batches
from rule_pool.system.errors import InputError
from rule_pool.system.json_lines import read_lines
from rule_pool.system.validation import Name, Section, fold_name

BATCH = 1000
"""Lines in one event."""

_OBSERVERS: dict[str, Observer] = {
    "self_check": "writer",
    "review": "reviewer",
    "detector": "detector",
    "human": "person",
}
_Id = Annotated[str, Field(min_length=1)]


def _iso(value: object) -> object:
    """Left to pydantic, "20260101" would be a count of seconds."""
    return datetime.fromisoformat(value.strip()) if isinstance(value, str) else value


def _in_utc(moment: datetime) -> datetime:
    if not 1970 < moment.year < 9999:
        raise ValueError(f"{moment.isoformat()} is not a time at which a task can have run")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


class LogLine(Section):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    event_id: _Id
    ts: Annotated[datetime, BeforeValidator(_iso), AfterValidator(_in_utc)]
    task_id: _Id
    task_type: Name | None = None
    stage: Name | None = None
    agent_id: str | None = None
    rule_id: _Id
    outcome: Annotated[Status, BeforeValidator(fold_name)]
    source: Annotated[Literal["self_check", "review", "detector", "human"], BeforeValidator(fold_name)]

    def activation(self) -> Activation:
        return Activation(
            event_id=self.event_id,
            ts=self.ts,
            task_id=self.task_id,
            task_type=self.task_type or "",
            stage="draft" if self.stage == "write" else self.stage or "",
            agent_id=self.agent_id or "",
            observer=_OBSERVERS[self.source],
            rule_id=self.rule_id,
            outcome=self.outcome,
        )


def import_log(ledger: Ledger, path: Path) -> int:
    """Add the lines that the ledger lacks, all or none, and return how many."""
    with ledger.writing() as writer:
        known = {
            one.event_id: hash(one)
            for logged in writer.read(ActivationsImported)
            for one in logged.event.activations
        }
        before, fresh = len(known), _unknown(path, known)
        for batch in in_batches(fresh, BATCH):
            writer.append(ActivationsImported(activations=tuple(batch)))
    return len(known) - before


def _unknown(path: Path, known: dict[str, int]) -> Iterator[Activation]:
    for where, line in read_lines(path, LogLine):
        one = line.activation()
        if one.event_id not in known:
            known[one.event_id] = hash(one)
            yield one
        elif known[one.event_id] != hash(one):
            what = f"The event_id {one.event_id!r:.60} already belongs to a different event."
            raise InputError(what, where=where, hint="Give each event its own.")
