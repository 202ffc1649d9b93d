"""Ruleproof's public interface. Everything not named here may change."""

from importlib import import_module
from typing import TYPE_CHECKING

import rule_pool  # noqa: F401  (turns telemetry off)

if TYPE_CHECKING:
    from ruleproof.api import Contract, Evidence, JobStatus, Row, RuleproofError, Workspace

__all__ = ["Contract", "Evidence", "JobStatus", "Row", "RuleproofError", "Workspace"]


def __getattr__(name: str) -> object:
    """Loaded on first use, which the command line never makes."""
    if name in __all__:
        return getattr(import_module("ruleproof.api"), name)
    raise AttributeError(f"module 'ruleproof' has no attribute {name!r}")
