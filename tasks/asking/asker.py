"""Asking a model in its role, whatever kind of model it is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pydantic import BaseModel

import prompts
from rule_pool.ledger.events.calls import ModelCalled, Reply
from rule_pool.records import Role
from rule_pool.settings.agents import Agent
from rule_pool.settings.pipeline import Pipeline
from rule_pool.system.errors import RuleproofError


class BudgetSpentError(RuleproofError):
    """The job may make no more calls. Stages catch it and go on with what they have."""


@dataclass(frozen=True)
class Call:
    prompt: str
    schema: type[BaseModel] | None
    max_tokens: int


class Meter(Protocol):
    def complete(self, model: "Asker", purpose: str, call: Call) -> Reply:
        """Make the call, or return the reply that it already got."""


@dataclass(frozen=True)
class Asker(ABC):
    name: str
    agent: Agent
    role: Role
    root: Path
    """The workspace, for its prompts and for model folders."""
    meter: Meter | None = None
    """Inside a job, it records each call and keeps the budget."""
    limits: Pipeline = field(default_factory=Pipeline)

    @abstractmethod
    def complete(self, call: Call) -> Reply:
        """Send the call, past the meter."""

    def ask(self, purpose: str, prompt: str, *, schema: type[BaseModel] | None = None) -> Reply:
        """One call. Raises `ServiceError` once the retries are used up, and `BudgetSpentError` in a job."""
        call = Call(prompt, schema, self.agent.max_tokens)
        return self.meter.complete(self, purpose, call) if self.meter else self.complete(call)

    def record_of(self, purpose: str, call: Call, reply: Reply) -> ModelCalled:
        size = len(call.prompt)
        return ModelCalled(
            agent=self.agent.identity, role=self.role, purpose=purpose, prompt_characters=size, reply=reply
        )

    def render(self, template: str, /, **values: object) -> str:
        return prompts.render(self.root, template, **values)
