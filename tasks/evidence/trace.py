"""Research as a table for people."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rule_pool.ledger.events.evidence import Move, Researched

if TYPE_CHECKING:
    from rule_pool.ledger.store import Ledger


def trace_rows(ledger: "Ledger", job_id: str) -> list[dict[str, str]]:
    """A job's research, one row a move. The values are plain text, for the caller to escape."""
    return rows_of(move for logged in ledger.read(Researched, job=job_id) for move in logged.event.moves)


def rows_of(moves: Iterable[Move]) -> list[dict[str, str]]:
    return [
        {"by": move.by, "action": move.action, "text": " ".join(move.text.split()), "result": _result(move)}
        for move in moves
    ]


def _result(move: Move) -> str:
    if move.refused:
        return f"refused: {move.refused}"
    if read := move.excerpt:
        return f"{read.title}, section {read.section} of {read.sections}"
    if move.action == "search":
        return ", ".join(hit.address for hit in move.hits) or "no results"
    return ""
