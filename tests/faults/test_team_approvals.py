"""Two jobs of one name and a team of approvers, in any order: what is live was seen by the right people."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count, permutations

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from gates.approval.answers import Ruling, answer
from rule_pool.ledger.events.jobs import Published
from rule_pool.ledger.job import load_job
from rule_pool.system.errors import RefusedError, VoidedError
from tasks.stages.loop import work
from tests.support.office import Office, forbid, row

GROUPS = {"mei": ["legal"], "lin": ["legal"], "tom": ["brand"], "ana": ["legal", "brand"]}
SETTINGS = (
    '[approval]\nself_approval = false\npublish = {default = ["legal", "brand"]}\n[people]\n'
    + "\n".join(f'{name} = {{ids = ["cli:{name}"], groups = {groups}}}' for name, groups in GROUPS.items())
)
BREACHES = {"Nobody says that tea cures anything.", "Our tea cures cancer."}
TEXTS = st.lists(st.sampled_from([*sorted(BREACHES), "It is tea."]), min_size=1, unique=True).map(" ".join)
JOBS = st.sampled_from([0, 1])


def breaches(text):
    return {sentence for sentence in BREACHES if sentence in text}


class Team(RuleBasedStateMachine):
    """It keeps its own record of who approved each request, and of the sentences that legal saw."""

    def __init__(self, office, outcomes):
        super().__init__()
        self.office, self.outcomes = (
            office.settings(SETTINGS).rules(forbid("CURE", "cures", risk="L3", owner="legal")),
            outcomes,
        )
        self.workspace, self.ids = office.workspace, []

    @initialize(texts=st.tuples(TEXTS, TEXTS))
    def start(self, texts):
        self.ids = [self.office.run(draft=text, name="note", by="cli:lin").id for text in texts]
        self.authors, self.waived = {id: {"lin"} for id in self.ids}, {id: set() for id in self.ids}
        self.approvers = {}

    @rule(
        which=JOBS, people=st.lists(st.sampled_from(list(GROUPS)), min_size=2, max_size=5), wait=st.booleans()
    )
    def approve(self, which, people, wait):
        for person in people:
            job = load_job(self.workspace.ledger, self.ids[which])
            with suppress(RefusedError):
                if job.request:
                    answer(
                        self.workspace,
                        job.request.id,
                        Ruling("approve", f"cli:{person}", "Read."),
                        datetime.now(UTC),
                    )
                    assert person not in self.authors[job.id]
                    self.approvers.setdefault(job.request.id, set()).add(person)
                    if "legal" in GROUPS[person]:
                        self.waived[job.id] |= breaches(job.text)
            if not (wait and job.stage == "publish"):
                work(self.workspace, job.id)

    @rule(which=JOBS, text=TEXTS, person=st.sampled_from(["lin", "lin", "tom"]))
    def revise(self, which, text, person):
        if (job := work(self.workspace, self.ids[which])).request:
            with suppress(VoidedError):  # the other job was published meanwhile
                self.office.answer(job, "revise", "Another text.", text=text, by=f"cli:{person}")
                self.authors[job.id].add(person)

    @invariant()
    def a_sentence_that_legal_never_saw_is_a_finding(self):
        for job in (load_job(self.workspace.ledger, id) for id in self.ids):
            if job.request and breaches(job.text) - self.waived[job.id]:
                assert row(job, "CURE").status == "violated"

    @invariant()
    def what_is_live_had_its_quorum_and_replaced_nothing_unseen(self):
        before = 0
        for published in self.workspace.ledger.read(Published):
            job, people = (
                load_job(self.workspace.ledger, published.job),
                self.approvers[published.event.request],
            )
            assert any("legal" in GROUPS[a] and "brand" in GROUPS[b] for a, b in permutations(people, 2))
            assert breaches(job.text) <= self.waived[job.id]
            assert job.requests[-1].seq > before
            before = published.seq
        if before:
            assert (self.office.root / "published/note.md").read_text() == job.text
            assert (
                json.loads((self.office.root / "published/note.contract.json").read_text())["revision"]
                == job.revision
            )

    def teardown(self):
        self.outcomes.append(len(self.office.events(Published)))


def test_what_is_live_was_approved_by_the_right_people(database, tmp_path, request, monkeypatch):
    numbers, outcomes = count(), []

    def team():
        if database == "postgres":
            monkeypatch.setenv("RULEPROOF_DATABASE_URL", request.getfixturevalue("postgres").new_database())
        return Team(Office(tmp_path / str(next(numbers))), outcomes)

    run_state_machine_as_test(
        team, settings=settings(max_examples=8, stateful_step_count=10, phases=[Phase.generate])
    )
    assert 2 in outcomes  # one job replaced the other, or it would prove nothing
