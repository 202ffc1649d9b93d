"""Any order of answers, edits, rule changes, expiry and crashes: only what a person approved goes out."""

import tempfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import sqlalchemy as sa
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from gates.approval.answers import Ruling, answer
from gates.approval.requests import cancel, reopen
from rule_pool.ledger.events.jobs import Published
from rule_pool.ledger.job import load_job
from rule_pool.system.errors import RefusedError
from tasks.intake.submission import Order, submit
from tasks.stages.loop import take_step
from tests.support.office import Office, forbid

TEXTS = st.sampled_from(["It works.", "It is flawless.", "It is guaranteed.", "We utilize it."])
POOLS = [
    [forbid("A", "guaranteed", overridable=False), forbid("B", "flawless", risk="L2")],
    [forbid("A", "guaranteed", overridable=False), forbid("B", "works", risk="L3")],
    [
        forbid("A", "guaranteed", overridable=False),
        {**forbid("B", "x"), "check": [{"replace": {"utilize": "use"}}]},
    ],
]


class Crash(BaseException):
    pass


class Team(RuleBasedStateMachine):
    """It keeps its own record of what each request showed and which approvals were accepted."""

    publications = 0

    @initialize(text=TEXTS)
    def start(self, text):
        self.folder = tempfile.TemporaryDirectory()
        self.office, self.now = Office(Path(self.folder.name)), datetime.now(UTC)
        self.shown, self.approved = {}, set()
        self.change(0, "one")
        self.id = submit(self.office.workspace, Order(draft=text, name="note"), now=self.now).id
        self.go_on(0)

    def job(self):
        return load_job(self.office.workspace.ledger, self.id)

    @rule(pool=st.integers(0, 2), folder=st.sampled_from(["one", "one", "two"]))
    def change(self, pool, folder):
        self.terms = pool, folder
        self.office.rules(*POOLS[pool])
        self.office.settings(f'[approval]\napprovers = ["cli:editor"]\n[publish]\nfolder = "out/{folder}"')

    @rule(crash_at=st.integers(0, 4))
    def go_on(self, crash_at):
        """Resume, and die before that many commits, if not 0."""
        job, commit, commits = reopen(self.office.workspace, self.id, self.now), sa.Connection.commit, []

        def mortal(connection):
            commits.append(connection)
            if len(commits) == crash_at:
                raise Crash
            commit(connection)

        with suppress(Crash), patch.object(sa.Connection, "commit", mortal):
            while job.state == "running":
                take_step(self.office.workspace, job, self.now)
        if (job := self.job()).request:
            self.shown.setdefault(job.request.id, (job.request.stage, job.text, self.terms, self.now))

    @rule(
        kind=st.sampled_from(["approve"] * 4 + ["revise", "revise", "dismiss"]),
        by=st.sampled_from(["cli:editor"] * 4 + ["slack:U1"]),
        back=st.sampled_from([0, 0, 0, 1, 2]),
        text=TEXTS,
        crash_at=st.none() | st.integers(0, 2),
    )
    def give_an_answer(self, kind, by, back, text, crash_at):
        request = list(self.shown)[max(len(self.shown) - 1 - back, 0)]
        with suppress(RefusedError):
            answer(
                self.office.workspace,
                request,
                Ruling(kind, by, "Why not.", "B", text if kind == "revise" else None),
                self.now,
            )
            stage, shown, terms, asked = self.shown[request]
            assert (by, terms) == ("cli:editor", self.terms)
            assert self.now - asked < timedelta(days=7)
            if (kind, stage) == ("approve", "publish"):
                self.approved.add((shown, terms[1]))
        if crash_at is not None:
            self.go_on(crash_at)

    @rule(days=st.sampled_from([1, 8]), giving_up=st.sampled_from([False] * 5 + [True]))
    def wait(self, days, giving_up):
        self.now += timedelta(days=days)
        if giving_up:
            with suppress(RefusedError):
                cancel(self.office.workspace, self.id, "cli:editor", self.now)

    @invariant()
    def only_approved_text_is_out_and_once(self):
        out = [(file.read_text(), file.parent.name) for file in self.office.root.glob("out/*/*.md")]
        assert set(out) <= self.approved
        assert len(self.office.events(Published)) <= 1
        assert not any("guaranteed" in text for text, _ in out)
        assert not out or self.job().state != "cancelled"

    def teardown(self):
        if hasattr(self, "folder"):
            Team.publications += len(self.office.events(Published))
            self.folder.cleanup()


def test_nothing_unapproved_is_ever_published():
    run_state_machine_as_test(Team, settings=settings(max_examples=40, stateful_step_count=14))
    assert Team.publications >= 5  # or it would prove nothing
