"""Ruleproof's public interface. Everything not named here may change."""

from rule_pool.errors import RuleproofError
from rule_pool.records import Contract, Evidence, Row
from ruleproof.api import Workspace
from ruleproof.views import JobStatus

__all__ = ["Contract", "Evidence", "JobStatus", "Row", "RuleproofError", "Workspace"]
