"""What Ruleproof adds to Prefect: whole jobs with an instant model, beside an empty flow of as many tasks.

Every run, of either kind, is a new Python process.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.stats import print_table
from tests.support.endpoint import Endpoint
from tests.support.office import Office, forbid
from tests.support.stack import Stack

TASKS = 5
EMPTY_FLOW = f"""
from prefect import flow, task

@task
def stage(number): pass

@flow
def empty():
    for number in range({TASKS}):
        stage(number)

if __name__ == "__main__":
    empty()
"""
# The empty flow gets every setting by which Ruleproof starts sooner.
EMPTY_FLOW_SETTINGS = {
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_SERVICES_SCHEDULER_ENABLED": "false",
    "PREFECT_SERVER_UI_ENABLED": "false",
    "PYDANTIC_DISABLE_PLUGINS": "__all__",
    "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120",
}


def timed_in_turn(actions: Sequence[Callable[[], object]], repeats: int) -> list[list[float]]:
    """Each action's seconds. They take turns, so that all meet the same load. A first round makes the databases."""
    seconds: list[list[float]] = [[] for _ in actions]
    for _ in range(repeats + 1):
        for action, times in zip(actions, seconds, strict=True):
            began = time.monotonic()
            action()
            times.append(time.monotonic() - began)
    return [times[1:] for times in seconds]


def spread(seconds: list[float]) -> str:
    return f"{median(seconds):.1f} s ({min(seconds):.1f}-{max(seconds):.1f})"


def command(office: Office, *arguments: str, code: int = 0) -> None:
    done = office.cli(*arguments)
    assert done.returncode == code, done.stderr


def compare(label: str, actions: Sequence[Callable[[], object]], repeats: int) -> tuple[str, ...]:
    """The first action is the empty flow."""
    empty, *jobs = timed_in_turn(actions, repeats)
    return label, spread(empty), *(f"{spread(job)}, {median(job) / median(empty):.1f}x" for job in jobs)


def in_the_foreground(office: Office, label: str, env: dict[str, str], repeats: int) -> tuple[str, ...]:
    script = [sys.executable, str(office.root / "floor/empty.py")]
    actions = (
        partial(subprocess.run, script, env=os.environ | env, check=True, capture_output=True),
        partial(command, office, "run", "--draft", "draft.md", code=3),
        partial(command, office, "run", "Write.", code=3),
    )
    return compare(label, actions, repeats)


def on_the_worker(stack: Stack, repeats: int) -> tuple[str, ...]:
    """The empty flow goes through the same pool and worker, and so starts by the same command."""
    flow = stack.post("/flows/", name="empty")["id"]
    where = {"path": str(stack.office.root / "floor"), "entrypoint": "empty.py:empty"}
    stack.post("/deployments/", name="empty", flow_id=flow, work_pool_name="ruleproof", **where)
    actions = (
        lambda: stack.reaches(stack.trigger("empty/empty"), "Completed"),
        lambda: stack.reaches(stack.trigger(draft="A text."), "Suspended"),
        lambda: stack.reaches(stack.trigger(brief="Write."), "Suspended"),
    )
    row = compare("On the worker", actions, repeats)
    assert {len(job.gates) for job in stack.jobs()} == {TASKS}, (
        "a job must run as many tasks as the empty flow"
    )
    return row


def jobs(office: Office, repeats: int) -> list[tuple[str, ...]]:
    (office.root / "draft.md").write_text("A text.")
    (office.root / "floor").mkdir()
    (office.root / "floor/empty.py").write_text(EMPTY_FLOW)
    env = {"PREFECT_HOME": str(office.root / "floor/home"), **EMPTY_FLOW_SETTINGS}
    cold = in_the_foreground(office, "Foreground, with no server running", env, repeats)
    with Stack(office) as stack:
        env |= {"PREFECT_API_URL": stack.url, "PREFECT_API_AUTH_STRING": stack.password}
        served = in_the_foreground(office, "Foreground, under `up`", env, repeats)
        return [cold, served, on_the_worker(stack, repeats)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, as Prefect does
    repeats, rules = options.repeats, [forbid(f"R{number}", f"word{number}") for number in range(15)]
    print(f"Medians of {repeats}, with the least and the most. Load at the start: {os.getloadavg()[0]:.1f}\n")
    with tempfile.TemporaryDirectory() as folder:
        rows = jobs(Office(Path(folder), Endpoint().url).rules(*rules), repeats)
    print_table(("A job to its gate", "Empty flow", "From a draft, no model", "From a brief"), rows)


if __name__ == "__main__":
    main()
