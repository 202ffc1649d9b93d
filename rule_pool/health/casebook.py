"""What a judge may learn from, and what calibration has shown of it."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from rule_pool.health.golden import Case, examples_of, latest, one_line, taught_cases, wordings_of_cases
from rule_pool.health.twins import twins
from rule_pool.ledger.events.evolution import Calibrated
from rule_pool.records import JudgeRecord
from rule_pool.rules.rule import Rule
from rule_pool.settings.health import Calibration
from rule_pool.system.files import digest
from rule_pool.workspace import Workspace


@dataclass(frozen=True)
class Casebook:
    taught: Mapping[str, Sequence[Case]] = field(default_factory=dict)
    """By rule id. A rule brings its own examples, since a proposal may be trying other ones."""
    runs: Sequence[Calibrated] = ()
    limits: Calibration = field(default_factory=Calibration)
    hidden: str = ""
    """The text that the judge is being tested on. If it is a case, its twins are hidden with it."""
    wordings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By rule id, the texts that the taught cases were labelled under."""

    @classmethod
    def read(cls, workspace: Workspace) -> Self:
        taught: dict[str, list[Case]] = {}
        for case in taught_cases(workspace):
            taught.setdefault(case.rule.id, []).append(case)
        runs = [logged.event for logged in workspace.ledger.read(Calibrated)] if workspace.has_ledger else []
        wordings = {id: wordings_of_cases(workspace, cases[0].rule) for id, cases in taught.items()}
        return cls(taught, runs, workspace.settings.calibration, wordings=wordings)

    def of(self, rule: Rule) -> list[Case]:
        cases = latest([*examples_of(rule), *self.taught.get(rule.id, ())])
        if not (hidden := one_line(self.hidden)):
            return cases
        groups = ({case.text for case in group} for group in twins(cases))
        unseen = next((texts for texts in groups if hidden in map(one_line, texts)), set())
        return [case for case in cases if case.text not in unseen]

    def is_outdated(self, rule: Rule) -> bool:
        """Whether the rule was reworded after its cases were labelled."""
        wordings = self.wordings.get(rule.id)
        return bool(wordings and one_line(rule.text) not in wordings)

    def without(self, text: str) -> Self:
        return replace(self, hidden=text)

    def digest_of(self, rule: Rule) -> str:
        """It changes with the rule's wording and with any of its cases."""
        return digest(wording_of(rule), *(f"{c.violated} {c.ruled} {c.text}" for c in self.of(rule)))

    def calibrated(self, identity: str, rule: Rule) -> JudgeRecord | None:
        """An agent's latest record on the rule as it is worded now. A run on too few cases replaces no verdict."""
        wanted = rule.id, wording_of(rule)
        scores = (score for run in reversed(self.runs) for score in run.scores if score.identity == identity)
        records = [one.record for s in scores for one in s.rules if (one.rule_id, one.wording) == wanted]
        return max(records, key=lambda record: record.rests_on(self.limits.record_cases), default=None)


def wording_of(rule: Rule) -> str:
    """A record outlives a change of risk or of examples, but not of what the judge is asked."""
    return digest(rule.text, rule.breach)[:12]


def tally(groups: Iterable[Sequence[Case]], accused: Container[str]) -> JudgeRecord:
    """From `twins`, and the texts that the judge called breaches. Twins count once, and as wrong if any is."""
    breaches: list[bool] = []
    clean: list[bool] = []
    for group in groups:
        if group[0].violated:
            breaches.append(all(case.text in accused for case in group))
        else:
            clean.append(any(case.text in accused for case in group))
    return JudgeRecord(caught=sum(breaches), breaches=len(breaches), accused=sum(clean), clean=len(clean))
