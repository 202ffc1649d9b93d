"""What a job remembers of the verdicts on its claims, and what it takes over from the live version."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from rule_pool.ledger.events.evidence import ClaimsJudged, ClaimVerdict, Judgement
from rule_pool.ledger.journal import Journal
from rule_pool.ledger.store import Ledger
from rule_pool.ledger.versions import live_version
from rule_pool.library.claim_cases import Case
from rule_pool.library.source import beyond
from rule_pool.settings.pipeline import Budget
from tasks.evidence.job import passages_shown
from tasks.models.meter import budget_spent
from tasks.models.model import Model


class JobVerdicts:
    def __init__(self, journal: Journal, budget: Budget) -> None:
        self._journal, self._ledger, self._job, self._budget = journal, journal.ledger, journal.job, budget

    def recall(self, model: Model, keys: Collection[str]) -> dict[str, ClaimVerdict]:
        """What it takes over goes on its own record, which the request and the next version rest on."""
        own = {
            one.case: one.verdict
            for one in judgements_in(self._ledger, self._job.id, model)
            if not (self._job.second_look and one.verdict.status == "unknown")
        }
        earlier = (
            judgements_in(self._ledger, self._live, model) if self._live and set(keys) - own.keys() else ()
        )
        taken = {
            one.case: one
            for one in earlier
            if one.case in keys and one.case not in own and one.verdict.status != "unknown"
        }
        self.keep(model, list(taken.values()), ())
        return own | {key: one.verdict for key, one in taken.items()}

    def keep(self, model: Model, judgements: Sequence[Judgement], shown: Sequence[Case]) -> None:
        spent = budget_spent(self._budget, self._job)  # which may be raised, and so settles nothing
        if settled := tuple(one for one in judgements if not spent or one.verdict.status != "unknown"):
            stored = passages_shown(self._ledger, self._job)
            every = dict.fromkeys(one for case in shown for one in (*case.passages, *case.rivals))
            excerpts = tuple(one for one in every if one not in stored)
            self._journal.append(
                ClaimsJudged(agent=model.agent.identity, judgements=settled, excerpts=excerpts)
            )

    def faulted(self, model: Model | None = None) -> set[str]:
        """The claims that this model, or any, has found fault with in this job."""
        return {
            one.claim
            for one in judgements_in(self._ledger, self._job.id, model)
            if one.verdict.status in ("unsupported", "contradicted")
            or one.verdict.rival
            or one.verdict.contradicts
        }

    @cached_property
    def _live(self) -> str:
        """Its job, unless that had a closer audience: a verdict may tell of anything that its model was shown."""
        order = self._job.order
        live = live_version(self._ledger, order.name)
        return live.job.id if live and not beyond(live.order.audience, order.audience) else ""


def judgements_in(ledger: Ledger, job_id: str, model: Model | None = None) -> Iterator[Judgement]:
    """By this model, or by any."""
    for logged in ledger.read(ClaimsJudged, job=job_id):
        if not model or logged.event.agent == model.agent.identity:
            yield from logged.event.judgements
