"""The Read-Gate: no answer before a read, a read behind every citation, and no giving up at the first try.

Each function returns why the move is refused, in words for the model, or nothing. None chooses what to read.
"""

from collections.abc import Collection, Sequence

from rule_pool.ledger.events.evidence import Move
from rule_pool.library.terms import terms

REWORDINGS = 2


def refuse_answer(trace: Sequence[Move], cited: Collection[str]) -> str:
    """An answer need not cite. One that does not is given as unconfirmed."""
    read = {move.excerpt.doc_id for move in trace if move.excerpt}
    if not read:
        return "Nothing has been read, and a snippet is not evidence. Read a source first."
    if unread := sorted(set(cited) - read):
        return f"It cites what has not been read: {', '.join(unread)}. Read that, or leave the claim out."
    return ""


def refuse_not_found(trace: Sequence[Move]) -> str:
    """The first search is the question itself, and no rewording."""
    wanting = REWORDINGS + 1 - len(_wordings(trace))
    return f"It is too soon to give up. Search in other words first ({wanting} more)." if wanting > 0 else ""


def refuse_search(trace: Sequence[Move], query: str) -> str:
    """Changing the order, the case or the small words of a query does not reword it."""
    wording = frozenset(terms(query))
    return "That was searched already. Use other words." if not wording or wording in _wordings(trace) else ""


def _wordings(trace: Sequence[Move]) -> set[frozenset[str]]:
    return {frozenset(terms(move.text)) for move in trace if move.action == "search" and not move.refused}
