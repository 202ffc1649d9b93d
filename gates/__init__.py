"""May this go on: contracts, the tier table, approvals and Slack."""

import rule_pool  # noqa: F401  (turns telemetry off)
