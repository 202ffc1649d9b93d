"""What Ruleproof adds to Prefect: whole jobs with an instant model, beside an empty flow of as many tasks."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.stats import print_table
from tests.support.endpoint import Endpoint
from tests.support.office import Office, forbid
from tests.support.slack import FakeSlack
from tests.support.stack import Stack, eventually

EMPTY_FLOW = """
from prefect import flow, task

@task
def stage(number): pass

@flow
def empty():
    for number in range(5):
        stage(number)

if __name__ == "__main__":
    empty()
"""


def timed(action: Callable[[], object], repeats: int) -> list[float]:
    """Seconds each, after one run that warms the caches and makes the databases."""
    seconds = []
    for _ in range(repeats + 1):
        began = time.monotonic()
        action()
        seconds.append(time.monotonic() - began)
    return seconds[1:]


def spread(seconds: list[float], places: int = 1) -> str:
    return f"{median(seconds):.{places}f} s ({min(seconds):.{places}f}-{max(seconds):.{places}f})"


def command(office: Office, *arguments: str, code: int = 0) -> None:
    done = office.cli(*arguments)
    assert done.returncode == code, done.stderr


def compare(label: str, floor: list[float], *ours: list[float]) -> tuple[str, ...]:
    return label, spread(floor), *(f"{spread(one)}, {median(one) / median(floor):.2f}x" for one in ours)


def in_the_foreground(office: Office, label: str, env: dict[str, str], repeats: int) -> tuple[str, ...]:
    def empty() -> None:
        script = [sys.executable, str(office.root / "floor/empty.py")]
        subprocess.run(script, env=os.environ | env, check=True, capture_output=True)

    return compare(
        label,
        timed(empty, repeats),
        timed(lambda: command(office, "run", "Write.", code=3), repeats),
        timed(lambda: command(office, "run", "--draft", "draft.md", code=3), repeats),
    )


def on_the_worker(stack: Stack, repeats: int) -> list[tuple[str, ...]]:
    flow = stack.post("/flows/", name="empty")["id"]
    where = {"path": str(stack.office.root / "floor"), "entrypoint": "empty.py:empty"}
    for name, variables in (("stock", {"command": ""}), ("tuned", {})):
        stack.post(
            "/deployments/",
            name=name,
            flow_id=flow,
            work_pool_name="ruleproof",
            job_variables=variables,
            **where,
        )
    ours = (
        timed(lambda: stack.reaches(stack.trigger(brief="Write."), "Suspended"), repeats),
        timed(lambda: stack.reaches(stack.trigger(draft="A text."), "Suspended"), repeats),
    )
    return [
        compare(
            label, timed(lambda name=name: stack.reaches(stack.trigger(name), "Completed"), repeats), *ours
        )
        for label, name in (
            ("On the worker", "empty/stock"),
            ("The same, the empty flow also from the standby", "empty/tuned"),
        )
    ]


def clicks(stack: Stack, slack: FakeSlack, repeats: int) -> list[tuple[str, str]]:
    acknowledged, published = [], []
    for number in range(repeats):
        run = stack.trigger(draft="A text.", name=f"click-{number}")
        stack.reaches(run, "Suspended")
        card = slack.card(stack.job(f"click-{number}", "waiting").request.id)
        began = time.monotonic()
        acknowledged.append(slack.click(card, "approve").seconds)
        eventually((stack.office.root / f"published/click-{number}.md").exists, every=0.02)
        published.append(time.monotonic() - began)
        stack.reaches(run, "Published")
    return [
        (f"A click is {what}", spread(seconds, 2))
        for what, seconds in (("acknowledged", acknowledged), ("published", published))
    ]


def listings(office: Office, jobs: int, repeats: int) -> list[tuple[str, str]]:
    for number in range(jobs):
        job = office.run(draft=f"Text {number}.")
        if number % 10:
            office.answer(job)
    return [
        (f"`{words[0]}`, with {jobs} jobs", spread(timed(lambda w=words: command(office, *w), repeats), 2))
        for words in (("show", job.id), ("inbox",), ("jobs",))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=300, help="in the ledger that show, inbox and jobs read")
    options = parser.parse_args()
    repeats, rules = options.repeats, [forbid(f"R{number}", f"word{number}") for number in range(15)]
    with tempfile.TemporaryDirectory() as folder, FakeSlack() as slack:
        office = Office(Path(folder, "jobs"), Endpoint().url).rules(*rules)
        (office.root / "draft.md").write_text("A text.")
        (office.root / "floor").mkdir()
        (office.root / "floor/empty.py").write_text(EMPTY_FLOW)
        env = {"PREFECT_HOME": f"{folder}/home", "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120"}
        rows = [in_the_foreground(office, "Cold, with no server", env, repeats)]
        with Stack(office.settings(slack.settings()), env=slack.env) as stack:
            env |= {"PREFECT_API_URL": stack.url, "PREFECT_API_AUTH_STRING": stack.password}
            rows += (
                in_the_foreground(office, "Foreground, under `up`", env, repeats),
                *on_the_worker(stack, repeats),
            )
            waits = clicks(stack, slack, repeats)
        print(f"Medians of {repeats}, with the least and the most.\n")
        print_table(("A job to its gate", "Empty flow", "From a brief", "From a draft, no model"), rows)
        waits += listings(Office(Path(folder, "listings")).rules(*rules), options.jobs, repeats)
        print_table(("Wait", "Median"), waits)


if __name__ == "__main__":
    main()
