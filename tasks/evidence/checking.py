"""Which of a revision's claims are judged, by whom, and what is remembered of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from gates.decision.instructions import brief_of
from rule_pool.ledger.events.evidence import ClaimsJudged, ClaimVerdict, Judgement
from rule_pool.ledger.journal import Journal
from rule_pool.library.claim_cases import case_for
from rule_pool.library.claims import Claim
from rule_pool.records import Observation
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule
from rule_pool.settings import Settings
from rule_pool.system.files import digest
from tasks.evidence.form import Claims
from tasks.evidence.verdicts import summarise
from tasks.models.meter import budget_spent
from tasks.models.model import Model
from tasks.review.support import claims_a_call, judge_claims


@dataclass(frozen=True)
class SupportCheck:
    claims: Claims
    rule: Rule
    journal: Journal
    settings: Settings

    def run(
        self, reviewer: Model | None, auditor: Model | None, *, full: bool
    ) -> Iterator[tuple[Model | None, Observation]]:
        """The reviewer judges a sample. All are judged if `full`, or once any claim of this job has failed."""
        claims = self.claims
        # A claim whose every source is at fault has nothing to be judged by, and is a violation already.
        open_ = [c for c in claims.all if c.grade != "unconfirmed" and (claims.valid(c) or not c.marked)]
        if not open_:
            yield None, observation(self.rule, *summarise(claims, {}, 0))
            return
        full = (
            full or bool(self._faulted()) or (not auditor and self._sample_would_cost_more(reviewer, open_))
        )
        if reviewer and (auditor or not full):
            revision = digest(claims.document.source)
            drawn = sorted(open_, key=lambda claim: digest(revision, claim.text))
            sample = set(drawn[: ceil(self.settings.library.sample * len(open_))])
            # What the reviewer has faulted stays in its sample, or a new draw would pass for a correction.
            faulted = self._faulted(reviewer)
            chosen = [claim for claim in open_ if claim in sample or claim.text in faulted]
            yield reviewer, self._judge(reviewer, chosen, len(open_))
            full = full or bool(self._faulted())
        if (full or not reviewer) and (checker := auditor or reviewer):
            yield checker, self._judge(checker, open_, len(open_))

    def _sample_would_cost_more(self, reviewer: Model | None, open_: Sequence[Claim]) -> bool:
        """When one call holds every claim and is mostly sources, a sample only has the sources sent twice."""
        if not reviewer or len(open_) > claims_a_call(reviewer):
            return False
        return sum(len(one.text) for one in self.claims.read) > 2 * sum(len(claim.text) for claim in open_)

    def _judge(self, model: Model, chosen: Sequence[Claim], total: int) -> Observation:
        """A model is paid once for a claim, until the claim or one of its passages changes."""
        claims, job, budget = self.claims, self.claims.job, self.settings.budget
        affordable = chosen[: budget.calls * claims_a_call(model)]
        cases = {c: case_for(c, claims.library, claims.scope, claims.read, brief_of(job)) for c in affordable}
        earlier = self._judged()
        known = {
            one.case: one.verdict
            for event in earlier
            for one in event.judgements
            if event.agent == model.agent.identity
            and not (job.second_look and one.verdict.status == "unknown")
        }
        if fresh := {case.key: case for case in cases.values() if case.key not in known}:
            verdicts = judge_claims(model, list(fresh.values()), [claim.text for claim in claims.all])
            known |= zip(fresh, verdicts, strict=True)
            spent = budget_spent(budget, job)  # which may be raised, and so settles nothing
            settled = {
                key: case for key, case in fresh.items() if not spent or known[key].status != "unknown"
            }
            stored = {*claims.read, *(one for event in earlier for one in event.excerpts)}
            shown = dict.fromkeys(one for case in settled.values() for one in (*case.passages, *case.rivals))
            event = ClaimsJudged(
                agent=model.agent.identity,
                judgements=tuple(
                    Judgement(claim=c.claim.text, case=k, verdict=known[k]) for k, c in settled.items()
                ),
                excerpts=tuple(one for one in shown if one not in stored),
            )
            if settled:
                self.journal.append(event)
        too_many = ClaimVerdict(
            status="unknown", reason="there are more claims than the budget has calls for"
        )
        found = {claim: known[cases[claim].key] if claim in cases else too_many for claim in chosen}
        return observation(self.rule, *summarise(claims, found, total))

    def _judged(self) -> list[ClaimsJudged]:
        return [logged.event for logged in self.journal.ledger.read(ClaimsJudged, job=self.claims.job.id)]

    def _faulted(self, model: Model | None = None) -> set[str]:
        """The claims that this model, or any, has found fault with in this job."""
        return {
            one.claim
            for event in self._judged()
            if not model or event.agent == model.agent.identity
            for one in event.judgements
            if one.verdict.status in ("unsupported", "contradicted")
            or one.verdict.rival
            or one.verdict.contradicts
        }
