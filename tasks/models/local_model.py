"""A `local/` model in its role. A chat model is asked like any other; an entailment model is the taught judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from rule_pool.documents import Document
from rule_pool.ledger.events.evidence import ClaimVerdict
from rule_pool.library.claim_cases import Case
from rule_pool.records import JudgeRecord, Observation
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule
from rule_pool.settings.agents import Agent
from tasks.models.local import name_or_folder
from tasks.models.local.hub import kind_of
from tasks.models.model import BudgetSpentError, Model
from tasks.models.taught.claims import judge_by_entailment

if TYPE_CHECKING:
    from tasks.models.taught.judge import TaughtJudge


@dataclass(frozen=True)
class LocalModel(Model):
    embedder: Agent | None = None
    """The workspace's, if it is local: the judge reads each sentence with it too."""

    def classify(self, document: Document, rules: Sequence[Rule]) -> list[Observation] | None:
        try:
            return self._judge.verdicts(document, rules) if self._is_taught else None
        except BudgetSpentError as spent:
            return [observation(rule, "unknown", spent.what) for rule in rules]

    def classify_claims(self, cases: Sequence[Case], statements: Sequence[str]) -> list[ClaimVerdict] | None:
        try:
            return judge_by_entailment(self, cases, statements) if self._is_taught else None
        except BudgetSpentError as spent:
            return [ClaimVerdict(status="unknown", reason=spent.what) for _ in cases]

    @property
    def keeps_own_record(self) -> bool:
        return self._is_taught

    @property
    def reads_with(self) -> str:
        return self._judge.method

    def records_by_language(self, rule: Rule) -> Mapping[str, JudgeRecord]:
        return self._judge.known_records(rule) or super().records_by_language(rule)

    def record(self, rule: Rule) -> JudgeRecord | None:
        return self._judge.record(rule) if self._is_taught else super().known_record(rule)

    def known_record(self, rule: Rule) -> JudgeRecord | None:
        return self._judge.known_record(rule) or super().known_record(rule)

    def doubts(self, rule: Rule, texts: Sequence[str]) -> list[float]:
        return self._judge.doubts(rule, texts) if self._is_taught else super().doubts(rule, texts)

    @property
    def _is_taught(self) -> bool:
        """Found out on use, since it may take a download."""
        return kind_of(name_or_folder(self.agent.model, self.root)) == "entailment"

    @cached_property
    def _judge(self) -> "TaughtJudge":
        from tasks.models.taught.judge import TaughtJudge  # it imports numpy

        return TaughtJudge(self, self.casebook(), self.embedder)
