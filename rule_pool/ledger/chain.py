"""The hash chain: each event's hash covers all of its columns and the hash before it."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from rule_pool.system.errors import RefusedError
from rule_pool.system.files import digest

GENESIS = "0" * 64


class Link(NamedTuple):
    """One row of the ledger, as stored."""

    seq: int
    ts: str
    type: str
    job: str | None
    key: str
    format: int
    payload: str
    hash: str

    def hash_after(self, previous: str) -> str:
        return digest(previous, canonical(self[:-2]), self.payload)

    def exported(self) -> dict[str, Any]:
        columns = self._asdict()
        payload = json.loads(columns.pop("payload"))
        return columns | dict(payload)

    @classmethod
    def from_export(cls, line: dict[str, Any]) -> "Link":
        payload = {key: value for key, value in line.items() if key not in cls._fields}
        return cls(**{key: line[key] for key in cls._fields if key != "payload"}, payload=canonical(payload))


def canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False, separators=(",", ":"))


def verify_chain(links: Iterable[Link]) -> tuple[int, str]:
    """The number of events and the last hash. Only a copy of that hash can show that the end was cut off."""
    count, head = 0, GENESIS
    for count, link in enumerate(links, start=1):
        if link.seq != count or link.hash != link.hash_after(head):
            what = "is missing" if link.seq != count else "was changed after it was written"
            raise RefusedError(f"Event {count} of the ledger {what}.", hint="Restore it from a backup.")
        head = link.hash
    return count, head
