"""The contract that goes out beside a text. Anyone may read it, so it names no person and quotes nothing."""

import json
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from rule_pool.ledger.chain import canonical
from rule_pool.ledger.events.jobs import Offered
from rule_pool.ledger.format_1 import first_contract
from rule_pool.ledger.job import Job, load_job
from rule_pool.ledger.store import Ledger
from rule_pool.ledger.versions import Version
from rule_pool.system.files import digest

RETRACTED = "_retracted"
"""Ends the name of the branch whose commits' subjects are the digests of contracts that no longer count."""


def public_contract(job: Job, version: int) -> str:
    """It is dated by the approval, so that every attempt to publish writes the same bytes."""
    approval = next(one for one in job.answers if one.event == job.approval)
    # Within the same second, it would be the very contract that was retracted.
    offers = (one for one in job.history if isinstance(one.event, Offered) and one.seq < approval.seq)
    date = max([approval.ts, *(one.ts + timedelta(seconds=1) for one in offers)])
    held = job.request_with(approval.event.request).held
    approved_as = {"violated": "waived", "unknown": "applied"}
    rules = [
        {
            "rule_id": row.rule_id,
            "version": row.version,
            "status": approved_as[row.status] if row.rule_id in held else row.status,
        }
        for row in job.contract.rules
    ]
    contract = {
        "name": job.order.name,
        "version": version,
        "date": date.isoformat(timespec="seconds"),
        "revision": digest(job.order.as_saved(job.text)),
        **({"withdrawn": True} if job.order.withdrawal else {"rules": rules}),
    }
    return json.dumps(contract, ensure_ascii=False, indent=2) + "\n"


def contract_of(ledger: Ledger, version: Version) -> str:
    return public_contract(load_job(ledger, version.job.id), version.number)


def contract_digest(contract: str | bytes) -> str:
    """Of what it says, whatever its layout and its signature. What is no JSON object has none."""
    try:
        return digest(
            canonical({key: said for key, said in json.loads(contract).items() if key != "signature"})
        )
    except (ValueError, RecursionError, AttributeError):
        return ""


def is_contract_of(ledger: Ledger, versions: list[Version], file: Path) -> bool:
    """Whether the file is what went out with one of these versions, or the public contract that replaced that."""
    found = contract_digest(file.read_bytes())
    return any(found in _digests(ledger, version) for version in reversed(versions))


def _digests(ledger: Ledger, version: Version) -> Iterator[str]:
    if not version.order.adopted:
        yield version.published.contract or digest(
            canonical(first_contract(ledger.links(job=version.job.id)))
        )
        yield contract_digest(contract_of(ledger, version))
    if version.withdrawal and not version.withdrawal.order.adopted:
        yield contract_digest(public_contract(load_job(ledger, version.withdrawal.id), version.number))
