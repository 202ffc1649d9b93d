"""Ruleproof's public interface."""

import rule_pool  # noqa: F401  (turns telemetry off)
