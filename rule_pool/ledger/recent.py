"""Reading the ledger from its end, for callers that must not slow down as it grows."""

from datetime import UTC, datetime

import sqlalchemy as sa

from rule_pool.ledger.chain import Link
from rule_pool.ledger.database import EVENTS
from rule_pool.ledger.events import Event
from rule_pool.ledger.store import Ledger


def latest(ledger: Ledger, kind: type[Event], count: int, until: datetime) -> list[Link]:
    """The last events of one kind up to a moment, oldest first."""
    moment = until.astimezone(UTC).isoformat(timespec="microseconds")
    query = sa.select(EVENTS).where(EVENTS.c.type == kind.type, EVENTS.c.ts <= moment)
    with ledger.database.reading() as connection:
        rows = connection.execute(query.order_by(EVENTS.c.seq.desc()).limit(count)).all()
    return [Link(*row) for row in reversed(rows)]
