"""Which of a revision's claims are judged, and by whom."""

from collections.abc import Iterator, Sequence
from math import ceil

from gates.approval.cited_sources import sources_changed
from gates.decision.instructions import brief_of
from rule_pool.ledger.job import load_job
from rule_pool.ledger.journal import Journal
from rule_pool.ledger.versions import live_version
from rule_pool.library.claims import Claim
from rule_pool.records import Observation, Row, Stage
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule
from rule_pool.system.files import digest
from tasks.evidence.form import Claims
from tasks.evidence.memory import JobVerdicts
from tasks.evidence.support import Support
from tasks.models.model import Model
from tasks.review.riding import Judge
from tasks.review.support import claims_a_call


class SupportCheck:
    def __init__(
        self, claims: Claims, rule: Rule, journal: Journal, reviewer: Model | None, auditor: Model | None
    ) -> None:
        self._claims, self._rule, self._reviewer, self._auditor = claims, rule, reviewer, auditor
        self._settings = claims.workspace.settings
        self._memory = JobVerdicts(journal, self._settings.budget)
        self._support = Support(claims, rule, self._memory, brief_of(claims.job))

    def along_with(self, judge: Judge, rules: Sequence[Rule]) -> Sequence[Observation]:
        """The reviewer's verdicts on these rules. A few new claims, if they are its to audit, cost no further call."""
        reviewer = self._reviewer
        if not reviewer or reviewer.agent.is_local or self._auditor or self._claims.job.order.edition:
            return judge(rules)
        return self._support.along_with(reviewer, judge, rules)

    def run(self, stage: Stage, comparison: Row | None) -> Iterator[tuple[Model | None, Observation]]:
        """With an auditor, the reviewer first judges a sample. All are judged after `review`, or once any has failed.

        An edition comes with the `comparison` with its original.
        """
        reviewer, auditor, memory, open_ = self._reviewer, self._auditor, self._memory, self._support.open
        if not open_:
            yield None, self._support.judge(None, ())
            return
        if comparison and (inherited := self._of_the_original(comparison, is_last=stage == "publish")):
            yield None, inherited
            return
        if reviewer and auditor:
            is_new = stage == "review" and len(self._support.fresh(auditor, open_)) == len(open_)
            revision = digest(self._claims.document.source)
            drawn = sorted(open_, key=lambda claim: digest(revision, claim.text))
            share = self._settings.library.sample if is_new and not memory.faulted() else 0
            # What the reviewer has faulted stays in its sample, or a new draw would pass for a correction.
            sample, faulted = drawn[: ceil(share * len(open_))], memory.faulted(reviewer)
            if chosen := [claim for claim in open_ if claim in sample or claim.text in faulted]:
                yield reviewer, self._judge(reviewer, chosen)
            if sample and not memory.faulted():
                return
        if checker := auditor or reviewer:
            yield checker, self._judge(checker, open_)

    def _of_the_original(self, comparison: Row, *, is_last: bool) -> Observation | None:
        """An edition that says what its original says stands or falls with it, while their sources are the same."""
        claims, rule = self._claims, self._rule
        ledger, edition = claims.workspace.ledger, claims.job.order.edition
        live = live_version(ledger, edition.of) if edition else None
        if not edition or not live or live.published.revision != edition.revision:
            return None
        original = load_job(ledger, live.job.id)
        row = next((row for row in original.contract.rules if row.rule_id == rule.id), None)
        asked = [one.event.request.binding for one in original.requests if one.event.request.kind == "gate"]
        if not row or sources_changed(claims.workspace, original, asked[-1:], claims.scope.as_of):
            return None
        if comparison.status == "violated" and not is_last:
            return observation(rule, "unknown", "It is checked once the edition agrees with its original.")
        if not _passes(comparison):
            return None
        if not _passes(row):
            return observation(rule, "unknown", "Its original was approved over a finding on its claims.")
        return observation(rule, "applied", "It says what its original says, whose claims were checked.")

    def _judge(self, model: Model, chosen: Sequence[Claim]) -> Observation:
        return self._support.judge(model, chosen, self._settings.budget.calls * claims_a_call(model))


def _passes(row: Row) -> bool:
    return row.status in ("applied", "corrected", "not_applicable") and row.observer != "person"
