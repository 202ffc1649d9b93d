"""The locks by which flow runs, commands and the reconciler keep out of each other's way."""

from contextlib import AbstractContextManager

from rule_pool.ledger.store import Ledger

SERVICE_LOCK = "up"


def claim(ledger: Ledger, name: str) -> AbstractContextManager[bool]:
    """It waits a little, since `is_held` takes the lock for a moment."""
    return ledger.lock(name, seconds=0.5)


def is_held(ledger: Ledger, name: str) -> bool:
    with ledger.lock(name) as ours:
        return not ours


def is_served(ledger: Ledger) -> bool:
    """Whether a reconciler, on any machine, hands this ledger's jobs to workers."""
    return is_held(ledger, SERVICE_LOCK)


def job_lock_name(job_id: str) -> str:
    """The lock that tells the reconciler that a live process has this job, and it needs no new run."""
    return f"attending/{job_id}"
