"""Each reviewer's record on each judged rule, for the health report. No model is loaded or asked."""

from collections.abc import Iterator
from typing import NamedTuple

from gates.decision.judge_record import doubt_about
from rule_pool.records import JudgeRecord
from rule_pool.rules.selection import applicable
from rule_pool.workspace import Workspace
from tasks.models.roles import model_named

JUDGE_COLUMNS = ("Rule", "Reviewer", "Record", "Proven")


class Judged(NamedTuple):
    rule_id: str
    reviewer: str
    record: JudgeRecord | None
    proven: bool

    def cells(self) -> tuple[str, ...]:
        return self.rule_id, self.reviewer, str(self.record or "not measured"), "yes" if self.proven else "no"


def judge_records(workspace: Workspace) -> Iterator[Judged]:
    settings = workspace.settings
    judges = {name: model_named(workspace, name, "reviewer") for name in settings.agents}
    for rule in filter(lambda rule: rule.judged, applicable(workspace.rules)):
        task_types = rule.task_types or ["default", *settings.roles]
        for name in filter(None, dict.fromkeys(settings.agent_name("reviewer", one) for one in task_types)):
            record = judges[name].known_record(rule)
            doubt = doubt_about(record, settings.calibration) or judges[name].gap_in_record(rule)
            yield Judged(rule.id, name, record, not doubt)
