"""Appending events and reading them back."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar, cast
from uuid import uuid4

import sqlalchemy as sa
from pydantic_core import from_json

from rule_pool.ledger import format_1
from rule_pool.ledger.chain import GENESIS, Link, canonical, verify_chain
from rule_pool.ledger.database import EVENTS, Database
from rule_pool.ledger.events import EVENT_TYPES, FORMAT, Event
from rule_pool.system.batches import in_batches
from rule_pool.system.errors import InputError

E = TypeVar("E", bound=Event, covariant=True)

_PAGE = 500


@dataclass(frozen=True, slots=True)
class Logged(Generic[E]):
    seq: int
    ts: datetime
    job: str
    """Empty for an event about the pool."""
    key: str
    event: E


@dataclass(frozen=True)
class Ledger:
    database: Database
    _transaction: sa.Connection | None = None

    @contextmanager
    def writing(self) -> Iterator["Ledger"]:
        """This ledger inside one transaction that excludes other writers. Keep it short."""
        if self._transaction:
            yield self
            return
        with self.database.writing() as connection:
            yield replace(self, _transaction=connection)

    @contextmanager
    def lock(self, name: str, seconds: float = 0) -> Iterator[bool]:
        """Try this long for a lock that dies with the process, and say whether it was had."""
        deadline = time.monotonic() + seconds
        while True:
            with self.database.lock(name) as ours:
                if ours or time.monotonic() >= deadline:
                    yield ours
                    return
            time.sleep(0.05)

    def append(self, event: Event, *, job: str = "", key: str = "", now: datetime | None = None) -> bool:
        """Record the event, unless its key is taken. That is what makes repeating a step safe."""
        payload = canonical(event.model_dump(mode="json"))
        with self.writing() as ledger, ledger._connect() as connection:
            if key and ledger.has(key):
                return False
            last = sa.select(EVENTS.c.seq, EVENTS.c.hash).order_by(EVENTS.c.seq.desc()).limit(1)
            seq, previous = connection.execute(last).first() or (0, GENESIS)
            ts = _timestamp(now or datetime.now(UTC))
            link = Link(seq + 1, ts, event.type, job or None, key or uuid4().hex, FORMAT, payload, "")
            connection.execute(EVENTS.insert(), link._replace(hash=link.hash_after(previous))._asdict())
        return True

    def has(self, key: str) -> bool:
        with self._connect() as connection:
            return connection.scalar(sa.select(EVENTS.c.seq).where(EVENTS.c.key == key)) is not None

    def get(self, kind: type[E], key: str) -> Logged[E] | None:
        found = next(self._links(EVENTS.c.key == key, EVENTS.c.type == kind.type), None)
        return cast(Logged[E], _parse(found)) if found else None

    def where(self, kind: type[E], field: str, value: str) -> Iterator[Logged[E]]:
        """Events of one kind that have this value in a field. The others are not parsed."""
        written = EVENTS.c.payload.contains(canonical({field: value})[1:-1], autoescape=True)
        found = map(_parse, self._links(EVENTS.c.type == kind.type, written))
        return (cast(Logged[E], one) for one in found if getattr(one.event, field) == value)

    def last_of_each_job(self, kind: type[E], *, holding: Sequence[str] = ()) -> Iterator[Logged[E]]:
        """With `holding`, only those whose payload has one of these strings. The others are not parsed."""
        last = sa.select(sa.func.max(EVENTS.c.seq)).where(EVENTS.c.type == kind.type).group_by(EVENTS.c.job)
        conditions: list[sa.ColumnElement[bool]] = [EVENTS.c.seq.in_(last)]
        if holding:
            conditions.append(sa.or_(*(EVENTS.c.payload.contains(one, autoescape=True) for one in holding)))
        return cast(Iterator[Logged[E]], map(_parse, self._links(*conditions)))

    def keys(self, *kinds: type[Event]) -> set[str]:
        with self._connect() as connection:
            return set(connection.scalars(sa.select(EVENTS.c.key).where(_of_kind(kinds))))

    def read(
        self, *kinds: type[E], job: str = "", after: int = 0, since: datetime | None = None
    ) -> Iterator[Logged[E]]:
        """Events of these kinds in the order they were written, optionally past a `seq` or from a time on."""
        links = self.links(*kinds, job=job, after=after, since=since)
        return cast(Iterator[Logged[E]], map(_parse, links))

    def links(
        self, *kinds: type[Event], job: str = "", after: int = 0, since: datetime | None = None
    ) -> Iterator[Link]:
        """As `read`, with the payloads left as text. With no kinds, the whole ledger."""
        conditions = [EVENTS.c.ts >= _timestamp(since)] if since else []
        if job:  # kinds are filtered here, or SQLite may walk every job's events of one kind
            wanted = {kind.type for kind in kinds}
            links = self._links(EVENTS.c.job == job, *conditions, after=after)
            return (link for link in links if not kinds or link.type in wanted)
        return self._links(*conditions, *([_of_kind(kinds)] if kinds else []), after=after)

    def latest(self, kind: type[Event], count: int, until: datetime) -> list[Link]:
        """The last events of one kind up to a moment, oldest first. It does not slow as the ledger grows."""
        query = sa.select(EVENTS).where(EVENTS.c.type == kind.type, EVENTS.c.ts <= _timestamp(until))
        with self._connect() as connection:
            rows = connection.execute(query.order_by(EVENTS.c.seq.desc()).limit(count)).all()
        return [Link(*row) for row in reversed(rows)]

    def restore(self, links: Iterable[Link]) -> int:
        """Add an exported ledger, hashes and all, to an empty one or to an earlier copy of itself."""
        with self.writing() as ledger, ledger._connect() as connection:
            present = [link.hash for link in ledger.links()]
            stream = iter(links)
            if any(link.hash != own for own, link in zip(present, stream, strict=False)):
                raise InputError(
                    "This ledger already holds another history.", hint="Import into an empty one."
                )
            for page in in_batches(stream, _PAGE):
                connection.execute(EVENTS.insert(), [link._asdict() for link in page])
            return verify_chain(ledger.links())[0] - len(present)

    def _links(self, *conditions: sa.ColumnElement[bool], after: int = 0) -> Iterator[Link]:
        """A page at a time, holding no connection in between, so a slow reader blocks nobody."""
        while True:
            query = sa.select(EVENTS).where(EVENTS.c.seq > after, *conditions).order_by(EVENTS.c.seq)
            with self._connect() as connection:
                page = [Link(*row) for row in connection.execute(query.limit(_PAGE))]
            yield from page
            if len(page) < _PAGE:
                return
            after = page[-1].seq

    def _connect(self) -> AbstractContextManager[sa.Connection]:
        return nullcontext(self._transaction) if self._transaction else self.database.reading()


@cache
def open_ledger(folder: Path, url: str) -> Ledger:
    return Ledger(Database(folder, url))


def _of_kind(kinds: Sequence[type[Event]]) -> sa.ColumnElement[bool]:
    return EVENTS.c.type.in_([kind.type for kind in kinds])


def _timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def _parse(link: Link) -> Logged[Event]:
    if link.format > FORMAT:
        raise InputError(f"A newer Ruleproof wrote event {link.seq}.", hint="Upgrade Ruleproof.")
    try:
        if link.format == 1 and link.type in format_1.CHANGED:
            event = EVENT_TYPES[link.type].model_validate(
                format_1.upgraded(link.type, from_json(link.payload))
            )
        else:
            event = EVENT_TYPES[link.type].model_validate_json(link.payload)
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"Event {link.seq} cannot be read.", hint="Run `ruleproof ledger verify`."
        ) from error
    return Logged(link.seq, datetime.fromisoformat(link.ts), link.job or "", link.key, event)
