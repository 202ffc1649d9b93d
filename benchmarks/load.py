"""Many jobs through two workers on PostgreSQL, with approvers racing for each: none lost, none doubled."""

import argparse
import os
import subprocess
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.stats import print_table
from gates.approval.answers import Ruling, answer
from rule_pool.ledger.chain import verify_chain
from rule_pool.ledger.events.jobs import Answered, Published
from rule_pool.system.errors import RefusedError
from tests.support.endpoint import Endpoint
from tests.support.office import Office, forbid, rule
from tests.support.postgres import Postgres
from tests.support.stack import Stack, eventually

APPROVERS = 3


def family(root: int) -> list[tuple[float, str]]:
    """The megabytes and command of a process and of each descendant."""
    table = subprocess.run(["ps", "-eo", "pid=,ppid=,rss=,args="], capture_output=True, text=True, check=True)
    rows = [line.split(maxsplit=3) for line in table.stdout.splitlines()]
    members = {str(root)}
    while children := {pid for pid, parent, *_ in rows if parent in members} - members:
        members |= children
    return [(int(rss) / 1000, command) for pid, _, rss, command in rows if pid in members]


def race(office: Office, request: str) -> None:
    def approve(number: int) -> None:
        with suppress(RefusedError):
            answer(office.workspace, request, Ruling("approve", f"cli:approver{number}"), datetime.now(UTC))

    with ThreadPoolExecutor(APPROVERS) as pool:
        list(pool.map(approve, range(APPROVERS)))


def measure(office: Office, stack: Stack, jobs: int) -> list[tuple[str, object]]:
    def runs(state: str) -> int:
        return int(stack.post("/flow_runs/count", flow_runs={"state": {"name": {"any_": [state]}}}))

    def trigger(number: int) -> None:
        kind = "judged" if number % 10 == 0 else "plain"
        stack.trigger(draft=f"We utilize text {number}.", name=f"text-{number}", task_type=kind)

    peak, done = [0.0], threading.Event()

    def watch() -> None:
        while not done.wait(2):
            peak.append(sum(megabytes for megabytes, _ in family(stack.process.pid)))

    threading.Thread(target=watch, daemon=True).start()
    idle, began = family(stack.process.pid), time.monotonic()
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(trigger, range(jobs)))
    eventually(lambda: runs("Suspended") == jobs, 30 * jobs + 120, every=3)
    to_gate = time.monotonic() - began
    with suppress(AssertionError):
        eventually(lambda: len(family(stack.process.pid)) <= len(idle), 20, every=1)
    waiting = family(stack.process.pid)

    began = time.monotonic()
    for job in stack.jobs("waiting"):
        race(office, job.request.id)
    eventually(lambda: runs("Published") == jobs, 30 * jobs + 120, every=3)
    to_publish = time.monotonic() - began
    done.set()

    times = Counter(logged.job for logged in office.workspace.ledger.read(Published))
    files = [office.root / f"published/text-{number}.md" for number in range(jobs)]
    right = sum(file.read_text() == f"We use text {number}." for number, file in enumerate(files))
    return [
        ("Jobs published with the right text", f"{right} of {jobs}"),
        ("Published twice", sum(count > 1 for count in times.values())),
        ("Answers accepted", f"{len(office.events(Answered))} of {jobs * APPROVERS} racing"),
        ("Chain", f"intact over {verify_chain(office.workspace.ledger.links())[0]:,} events"),
        ("Jobs a minute, trigger to gate", f"{60 * jobs / to_gate:.1f}"),
        ("Jobs a minute, approval to publication", f"{60 * jobs / to_publish:.1f}"),
        ("Jobs a minute, both", f"{60 * jobs / (to_gate + to_publish):.1f}"),
        ("Processes and memory, just started", f"{len(idle)}, {sum(size for size, _ in idle):.0f} MB"),
        (f"The same with {jobs} jobs waiting", f"{len(waiting)}, {sum(size for size, _ in waiting):.0f} MB"),
        ("Peak memory, without PostgreSQL", f"{max(peak):.0f} MB"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=200, help="one in ten calls an instant model")
    jobs = parser.parse_args().jobs
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        os.environ["RULEPROOF_DATABASE_URL"] = postgres.new_database()
        office = Office(Path(folder), Endpoint().url)
        office.rules(
            forbid("A", "flawless"),
            rule("R", check=[{"replace": {"utilize": "use"}}]),
            rule("J", task_types=["judged"]),
        )
        with Stack(office, "--workers", "2") as stack:
            print_table(("Measure", "Result"), measure(office, stack, jobs))


if __name__ == "__main__":
    main()
