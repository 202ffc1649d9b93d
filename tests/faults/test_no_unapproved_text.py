"""Jobs, answers, edits, expiry and crashes in any order: a text goes out only on the facts that were approved."""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import sqlalchemy as sa

from gates.approval.answers import Ruling, answer
from gates.approval.requests import cancel, reopen
from rule_pool.ledger.events.jobs import Published
from rule_pool.ledger.job import ENDED, load_job
from rule_pool.system.errors import InputError, RefusedError, ServiceError
from tasks.intake.submission import Order, submit
from tasks.stages.loop import take_step
from tasks.stages.withdrawal import submit_withdrawal
from tests.library.shelves import put
from tests.support.office import Office, forbid

CITING = "It costs $50. [source: fees]"
TEXTS = [CITING, f"It works. {CITING}", "It is flawless.", "It is guaranteed.", "We utilize it."]
RED_LINE = forbid("A", "guaranteed", overridable=False)
POOLS = [
    [RED_LINE, forbid("B", "flawless", risk="L2")],
    [RED_LINE, forbid("B", "works", risk="L3")],
    [RED_LINE, {**forbid("B", "x"), "check": [{"replace": {"utilize": "use"}}]}],
]
ANSWERS = [
    *[("approve", "cli:editor")] * 8,
    ("approve", "slack:U1"),
    ("revise", "cli:editor"),
    ("dismiss", "cli:editor"),
]
SETTINGS = """
approval.approvers = ["cli:editor"]
publish.folder = "out/{}"
builtins.claims = "L1"
builtins.edition = "L1"
"""
SOURCES = {
    "as it was": [("fees.md", "It costs $50.", {})],
    "edited": [("fees.md", "It costs $80.", {})],
    "superseded": [("fees.md", "It costs $50.", {}), ("new.md", "It is free.", {"supersedes": "fees"})],
    "restricted": [("fees.md", "It costs $50.", {"audience": "board"})],
    "removed": [],
}


class Crash(BaseException):
    pass


class Facts(NamedTuple):
    """What the test itself has written, or seen at the destination."""

    rules: int | None
    folder: str
    source: str | None
    live: tuple[int, str | None]
    """How often the job's name has changed, and its text."""
    original: str | None


class Team:
    """It keeps its own record of the facts at each request, and of the approvals that were accepted."""

    def __init__(self, office, seed):
        self.office, self.random, self.now = office, Random(seed), datetime.now(UTC)
        self.choose = self.random.choice
        self.ids, self.shown, self.approved, self.files, self.tally = [], {}, {}, {}, Counter()
        self.live = dict.fromkeys(["note", "zh/note"], (0, None))
        put(office, "other.md", "Lunch is at noon.")
        self.folder = self.pool = self.source = None
        self.move_folder()
        self.edit_rules()
        self.edit_source()

    def play(self):
        """With a correction and an edition waiting, each move in a random order, and answers between them."""
        self.publish(lambda: self.submit("It is plain."))
        self.submit(CITING)
        self.translate()
        moves = [self.edit_rules, self.move_folder, self.edit_source, self.wait, self.translate, self.submit]
        moves += [lambda: self.publish(self.submit), lambda: self.publish(self.withdraw)]
        moves.append(lambda: self.publish(lambda: self.submit(self.live["note"][1])))  # the same text again
        for move in self.random.sample(moves, len(moves)):
            move()
            for job_id in self.random.sample(self.ids, len(self.ids)):
                if self.choose([True, True, False]):
                    self.give_an_answer(job_id, *self.choose(ANSWERS), back=self.choose([0] * 9 + [1]))
                if self.choose([True, True, False]):
                    self.go_on(job_id, crash_at=self.choose([0] * 8 + [1, 2, 2, 3]))

    def publish(self, order):
        """A new job that overtakes the others."""
        if job_id := order():
            self.give_an_answer(job_id, "approve", "cli:editor")
            self.go_on(job_id)

    def job(self, job_id):
        return load_job(self.office.workspace.ledger, job_id)

    def facts(self, job):
        order = job.order
        return Facts(
            None if order.withdrawal else self.pool,
            self.folder,
            self.source if "fees" in job.text and not order.withdrawal else None,
            self.live[order.name],
            self.live["note"][1] if order.edition else None,
        )

    def edit_rules(self):
        self.pool = self.choose([one for one in range(len(POOLS)) if one != self.pool])
        self.office.rules(*POOLS[self.pool])

    def move_folder(self):
        self.folder = "two" if self.folder == "one" else "one"
        self.office.settings(SETTINGS.format(self.folder), models=False)

    def edit_source(self):
        source = self.choose(list(SOURCES)[1:]) if self.source else "as it was"
        self.source = "removed" if source == "restricted" else source  # a job cannot tell them apart
        for name in ("fees.md", "new.md"):
            (self.office.root / "library" / name).unlink(missing_ok=True)
        for name, text, about in SOURCES[source]:
            put(self.office, name, text, **about)

    def wait(self):
        self.now += timedelta(days=self.choose([1, 8]))
        for job_id in (one for one in self.ids if self.choose([True, False, False])):
            with suppress(RefusedError):
                cancel(self.office.workspace, job_id, "cli:editor", self.now)

    def submit(self, text=""):
        order = Order(
            draft=text or self.choose(TEXTS), name=self.choose(["note", "Note"]) if self.files else "note"
        )
        return self.take_on(submit(self.office.workspace, order, now=self.now))

    def translate(self):
        with suppress(InputError):  # nothing is live
            self.take_on(
                submit(self.office.workspace, Order(draft="很好。", edition_of="note"), now=self.now)
            )

    def withdraw(self):
        with suppress(InputError):
            return self.take_on(submit_withdrawal(self.office.workspace, "note", "It misled."))

    def take_on(self, job):
        self.ids.append(job.id)
        self.go_on(job.id)
        return job.id

    def go_on(self, job_id, crash_at=0):
        """Resume, and die before that many commits, if not 0."""
        job, commit, commits = reopen(self.office.workspace, job_id, self.now), sa.Connection.commit, []

        def mortal(connection):
            commits.append(connection)
            if len(commits) == crash_at:
                raise Crash
            commit(connection)

        with suppress(Crash, ServiceError), patch.object(sa.Connection, "commit", mortal):
            while job.state == "running":
                try:
                    take_step(self.office.workspace, job, self.now)
                except InputError:  # what it was to withdraw or translate is gone
                    job = cancel(self.office.workspace, job_id, "cli:editor", self.now)
        self.look_at_the_destination(job := self.job(job_id))
        if job.state in ENDED:
            self.ids.remove(job.id)
        if job.request:
            self.shown.setdefault(job.request.id, (job.request.stage, job.text, self.facts(job), self.now))

    def look_at_the_destination(self, job):
        before = self.files
        self.files = {
            one: (one.read_text(), one.stat().st_ino) for one in self.office.root.glob("out/**/*.md")
        }
        for file in {file for file, _ in before.items() ^ self.files.items()}:
            text, name = self.files.get(file, [None])[0], job.order.name
            assert (job.text, self.facts(job)) == self.approved.pop(job.id)
            if text is not None:
                assert (file, text) == (self.office.root / f"out/{self.folder}/{name}.md", job.text)
                assert ("guaranteed" in text, job.state == "cancelled") == (False, False)
            if edition := job.order.edition:
                assert job.texts[edition.revision] == self.live["note"][1]
            self.live[name] = self.live[name][0] + 1, text
            self.tally["withdrawn" if text is None else name] += 1

    def give_an_answer(self, job_id, kind, by, back=0):
        job = self.job(job_id)
        request = job.requests[max(len(job.requests) - 1 - back, 0)].event.request
        stage, shown, facts, asked = self.shown[request.id]
        changed = [
            name for name, old, new in zip(Facts._fields, facts, self.facts(job), strict=True) if old != new
        ]
        # A new text would show in the file alone, so only the same text once more is counted.
        same_text = facts.live[1] == self.facts(job).live[1]
        if same_text and (job.request, stage, kind, by, len(changed)) == (
            request,
            "publish",
            "approve",
            "cli:editor",
            1,
        ):
            self.tally[f"changed {changed[0]}"] += 1
        with suppress(RefusedError):
            ruling = Ruling(kind, by, "Why not.", "B", self.choose(TEXTS) if kind == "revise" else None)
            answer(self.office.workspace, request.id, ruling, self.now)
            assert (by, self.now - asked < timedelta(days=7)) == ("cli:editor", True)
            # After a crash the destination can be ahead of the ledger, and then only delivery is held back.
            unsettled = {"live", "original"} if any(self.job(one).publishing for one in self.ids) else set()
            assert request.kind == "delivery" or set(changed) <= unsettled
            if (kind, stage) == ("approve", "publish"):
                self.approved[job.id] = shown, facts


def test_nothing_goes_out_unapproved_or_on_facts_that_have_changed(tmp_path):
    tally = Counter()
    for seed in (17, 23):  # two that between them meet the last assertion
        team = Team(office := Office(tmp_path / str(seed)), seed)
        team.play()
        tally += team.tally
        published = [logged.job for logged in office.workspace.ledger.read(Published)]
        assert len(published) == len(set(published))
    # Or it would prove nothing: each kind of job went out, and each fact was once the only one to change.
    assert tally.keys() == {"note", "zh/note", "withdrawn", *(f"changed {fact}" for fact in Facts._fields)}
