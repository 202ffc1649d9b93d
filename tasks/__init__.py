"""The work: the five stages, the models they call and the publishers."""

import rule_pool  # noqa: F401  (turns telemetry off)
