"""Models at work on the pool. Their calls belong to no job, but they cost, so they are recorded too."""

from dataclasses import dataclass

from rule_pool.ledger.events.calls import Reply
from rule_pool.ledger.store import Ledger
from rule_pool.records import Role
from rule_pool.rules.rule import Rule
from rule_pool.workspace import Workspace
from tasks.models.model import Model
from tasks.models.requests import Call
from tasks.models.roles import model_for


@dataclass(frozen=True)
class PoolMeter:
    ledger: Ledger

    def complete(self, model: Model, purpose: str, call: Call) -> Reply:
        reply = model.complete(call)
        self.ledger.append(model.record_of(purpose, call, reply))
        return reply


def model_of(workspace: Workspace, role: Role, rule: Rule, task_type: str = "") -> Model | None:
    """Who has the role for this task type, or else anywhere that the rule applies."""
    meter = PoolMeter(workspace.ledger)
    types = [task_type] if task_type else rule.task_types or ["default", *workspace.settings.roles]
    return next(filter(None, (model_for(workspace, role, name, meter) for name in types)), None)
