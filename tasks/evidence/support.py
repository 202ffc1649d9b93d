"""Whether a text's claims stand on their sources. A model is paid once for each, until it or its passages change."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Protocol

from rule_pool.documents import fold
from rule_pool.ledger.events.evidence import ClaimVerdict, Judgement
from rule_pool.library.claim_cases import BRIEF, Case, CaseMaker, Cases
from rule_pool.library.claims import Claim
from rule_pool.records import Observation
from rule_pool.rules.rule import Rule
from rule_pool.system.files import digest
from tasks.evidence.citations import Citations
from tasks.evidence.verdicts import summarise
from tasks.models.model import Model
from tasks.review.riding import Judge, judge_along
from tasks.review.support import judge_nearest_first


class Memory(Protocol):
    def recall(self, model: Model, keys: Collection[str]) -> Mapping[str, ClaimVerdict]: ...

    def keep(self, model: Model, judgements: Sequence[Judgement], shown: Sequence[Case]) -> None: ...


class Support:
    def __init__(self, claims: Citations, rule: Rule, memory: Memory, brief: str = "") -> None:
        self._claims, self._rule, self._memory, self._brief = claims, rule, memory, brief
        # A claim whose every source is at fault has nothing to be judged by, and is a violation already.
        self.open = [c for c in claims.all if c.grade != "unconfirmed" and (claims.valid(c) or not c.marked)]
        cited = [id for claim in claims.all for id in claim.sources]
        self._maker = cache(
            lambda room: cache(CaseMaker(claims.library, claims.scope, room, brief, cited).of)
        )

    def judge(self, model: Model | None, chosen: Sequence[Claim], most: int | None = None) -> Observation:
        """Of the chosen claims, at `most` so many."""
        found = self._known(model, chosen[:most]) if model else {}
        if model and (fresh := self.fresh(model, [one for one in chosen[:most] if one not in found])):
            verdicts, shown = judge_nearest_first(model, fresh, [claim.text for claim in self._claims.all])
            self._keep(model, fresh, verdicts, shown)
            by_key = {cases.whole.key: verdict for cases, verdict in zip(fresh, verdicts, strict=True)}
            found |= {c: by_key[self._cases(model, c).whole.key] for c in chosen[:most] if c not in found}
        too_many = ClaimVerdict(
            status="unknown", reason="there are more claims than the budget has calls for"
        )
        every = {claim: found.get(claim, too_many) for claim in chosen}
        return summarise(self._rule, self._claims, every, len(self.open))

    def fresh(self, model: Model, chosen: Sequence[Claim]) -> list[Cases]:
        """What this model has yet to judge, each once."""
        known = self._known(model, chosen)
        unjudged = (self._cases(model, claim) for claim in chosen if claim not in known)
        return list({cases.whole.key: cases for cases in unjudged}.values())

    def along_with(self, model: Model, judge: Judge, rules: Sequence[Rule]) -> Sequence[Observation]:
        """The verdicts on these rules, from a call that also settles a few new claims."""
        fresh = self.fresh(model, self.open)
        said, passed = judge_along(model, judge, rules, self._rule, [one.near for one in fresh])
        self._keep(model, [one for one in fresh if one.near in passed], list(passed.values()), list(passed))
        return said

    def _cases(self, model: Model, claim: Claim) -> Cases:
        return self._maker(model.agent.context_characters // 2)(claim)

    def _keys(self, cases: Cases) -> tuple[str, str, str]:
        """For a pass that the near paragraphs show, for any other pass, and for a fault, which a new brief may mend."""
        whole = cases.whole
        asked = self._brief if any(one.doc_id == BRIEF for one in whole.passages) else ""
        return cases.near.key, whole.key, digest(whole.key, asked)[:24]

    def _known(self, model: Model, chosen: Sequence[Claim]) -> dict[Claim, ClaimVerdict]:
        keys = {claim: self._keys(self._cases(model, claim)) for claim in chosen}
        kept = self._memory.recall(model, {key for own in keys.values() for key in own})
        return {
            claim: kept[key]
            for claim, own in keys.items()
            for key in own
            if key in kept and self._holds(kept[key])
        }

    def _holds(self, verdict: ClaimVerdict) -> bool:
        """Its rival may have been shown for another claim, and so be no part of its key."""
        if verdict.rival in ("", BRIEF):
            return True
        claims, rival = self._claims, verdict.rival
        return rival in claims.holding and fold(verdict.rival_quote) in fold(claims.library.text(rival))

    def _keep(
        self, model: Model, judged: Sequence[Cases], verdicts: Sequence[ClaimVerdict], shown: Sequence[Case]
    ) -> None:
        judgements = []
        for cases, verdict in zip(judged, verdicts, strict=True):
            near, whole, fault = self._keys(cases)
            passed = near if cases.near.shows(verdict.source, verdict.quote) else whole
            key = passed if verdict.status in ("supported", "no_claim") else fault
            judgements.append(Judgement(claim=cases.near.claim.text, case=key, verdict=verdict))
        self._memory.keep(model, judgements, shown)
