"""Whether a reviewer has shown, on golden cases, that its verdicts can be relied on."""

from collections.abc import Sequence

from rule_pool.ledger.events.evolution import Calibrated
from rule_pool.settings import Settings
from rule_pool.system.errors import RefusedError
from rule_pool.workspace import Workspace


def admission_notes(workspace: Workspace, task_type: str) -> list[str]:
    """What every request must say about this task type's reviewer. Under `enforce`, it is refused instead."""
    settings = workspace.settings
    if not (reviewer := settings.agent_name("reviewer", task_type)):
        return []
    runs = [logged.event for logged in workspace.ledger.read(Calibrated)]
    if not (fault := shortfall(settings, runs, reviewer, settings.agent_name("writer", task_type))):
        return []
    note = f"The reviewer {reviewer} {fault}."
    if settings.approval.admission == "enforce":
        raise RefusedError(note, hint="Run `ruleproof calibrate`, or assign a reviewer that passes it.")
    return [note]


def shortfall(settings: Settings, runs: Sequence[Calibrated], reviewer: str, writer: str) -> str:
    """Why this agent may not review that writer, going by its latest calibration; or nothing."""
    limits, identity = settings.calibration, settings.agents[reviewer].identity
    by_identity = ({score.identity: score for score in run.scores} for run in reversed(runs))
    if not (scores := next((scores for scores in by_identity if identity in scores), None)):
        earlier = [score.identity for run in runs for score in run.scores if score.agent == reviewer]
        if earlier:
            return f"has changed version since it was calibrated, from {earlier[-1]} to {identity}"
        return "has never been calibrated"
    own = scores[identity]
    failed = f"failed calibration: it agreed on {own.agreed} of {own.cases} golden cases"
    if own.agreement < limits.min_agreement:
        return f"{failed}, under {limits.min_agreement:.0%}"
    rival = scores.get(settings.agents[writer].identity) if writer else None
    if rival and (rival.agreed - own.agreed) / own.cases > limits.max_gap:
        return f"{failed}, and the writer on {rival.agreed}"
    return ""
