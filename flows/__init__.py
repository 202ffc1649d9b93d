"""The Prefect flows, and the services that keep them going."""

import atexit
import gc

import rule_pool  # noqa: F401  (turns telemetry off)

# Every run is a new process that spends most of its time importing, which makes many objects and little
# garbage. Collecting less often, and not at all on the way out, saves about a third of that.
gc.set_threshold(200_000)
atexit.register(gc.freeze)
