"""The gate: one pure function that says whether a job may go on, and why."""

from collections.abc import Iterable
from dataclasses import dataclass

from rule_pool.records import Risk, Row, Stage
from rule_pool.text.shorten import clipped, first_few, some_of

_QUOTE_LENGTH = 80


@dataclass(frozen=True)
class Decision:
    tier: Risk | None
    """None when the gate only logs."""
    reasons: tuple[str, ...]
    held: tuple[str, ...]
    relieved: tuple[str, ...]


def holds(row: Row, stage: Stage, *, loop_ended: bool) -> bool:
    """The tier table."""
    match row.status, row.risk:
        case "violated" | "unknown", "L2" | "L3" if stage == "publish":
            return True
        case "violated", _ if row.tied and stage == "publish":
            return True
        case "violated", "L3":
            return True
        case "violated", "L2":
            return loop_ended and not row.tied
        case "unknown", "L3":
            return stage in ("review", "iterate")
        case _:
            return False


def decide(stage: Stage, rows: Iterable[Row], *, loop_ended: bool = False, relief: bool = False) -> Decision:
    """Under `relief`, when too many requests wait, an L2 hold before `publish` only logs."""
    held, relieved, urgent, logged = [], [], [], []
    for row in sorted(rows, key=lambda row: row.risk, reverse=True):
        if not holds(row, stage, loop_ended=loop_ended):
            logged += _worth_noting(row, stage)
        elif relief and row.risk == "L2" and stage != "publish":
            relieved.append(row.rule_id)
            logged.append(f"{describe(row)} It does not hold, because too many requests are waiting.")
        else:
            held.append(row)
            urgent.append(describe(row))
    if stage == "publish":
        urgent.insert(0, "Publishing always needs a person's approval.")
    return Decision(
        tier="L3" if stage == "publish" else max((row.risk for row in held), default=None),
        reasons=(*urgent, *logged) or ("Nothing is violated.",),
        held=tuple(row.rule_id for row in held),
        relieved=tuple(relieved),
    )


def describe(row: Row) -> str:
    state = "could not be checked" if row.status == "unknown" else f"is {row.outcome}"
    if row.returned:
        state += " again, after it was corrected"
    said = list(dict.fromkeys(" ".join(e.quote.split()) for e in row.evidence if e.quote))
    shown = some_of(f"“{clipped(quote, _QUOTE_LENGTH)}”" for quote in said)
    missing = [e.note for e in row.evidence if not e.quote and e.note != row.note]
    details = [shown, *first_few(missing), row.note]
    if row.disputed:
        details.append("the writer and the reviewer disagree")
    detail = "; ".join(part.rstrip(".。") for part in details if part)
    finding = f"{row.rule_id} ({row.risk}, {row.name}) {state}"
    return f"{finding}: {detail}." if detail else f"{finding}."


def _worth_noting(row: Row, stage: Stage) -> list[str]:
    """Before `publish`, what is open. At `publish`, everything that the approver should know."""
    noted = row.status == "violated" or (row.status == "unknown" and row.observer is not None) or row.disputed
    if stage == "publish":
        noted |= row.status in ("unknown", "waived") or row.observer == "person" or bool(row.conflict)
        noted |= row.status == "corrected" and row.risk == "L3"
    notes = [describe(row)] if noted else []
    if stage == "publish":
        notes += [f"{row.rule_id}: {warning}." for warning in row.warnings]
    return notes
