"""The digests that tie an approval to what the person was shown."""

from collections.abc import Mapping, Sequence
from datetime import date
from hashlib import sha256

from gates.approval.people import groups_to_publish
from gates.approval.replacing import file_of
from gates.decision.job_rules import mask_of, rules_of
from gates.decision.pool import PoolEntry, opposites
from rule_pool.facts import Fact, Lapse
from rule_pool.ledger.chain import canonical
from rule_pool.ledger.job import Job
from rule_pool.records import Binding, Row
from rule_pool.system.files import digest
from rule_pool.workspace import Workspace

_NAMES = {"text": "text", "rules": "rules", "policy": "gate policy", "destination": "destination"}


def bind(
    workspace: Workspace, job: Job, text: str, rules: Mapping[str, PoolEntry], rows: Sequence[Row]
) -> Binding:
    """These digests are stored, so a change to what goes into one voids every request that is waiting."""
    settings = workspace.settings
    versions = {rule_id: [s.rule.version, s.masked] for rule_id, s in rules.items()}
    conflicts = sorted(
        [one.rule.id, other.rule.id, one.rank == other.rank] for one, other in opposites(rules)
    )
    filled = sorted(workspace.domains & job.asked_for)
    policy: list[object] = [
        settings.pipeline.rounds,
        settings.approval.backlog_relief,
        settings.approval.admission,
    ]
    groups = groups_to_publish(workspace, job, rules)
    if groups or not settings.approval.self_approval:
        policy += groups, settings.approval.self_approval
    # With something unchecked, another reviewer or a larger budget earns a new review.
    if any(row.status == "unknown" for row in rows):
        reviewer = settings.agents.get(settings.agent_name("reviewer", job.order.task_type))
        policy += reviewer.identity if reviewer else "", settings.budget.model_dump_json()
    # Approving a new file is not approving the replacement of one that has appeared since.
    file = file_of(workspace, job.order)
    occupant = sha256(file.read_bytes()).hexdigest() if file and file.is_file() else ""
    return Binding(
        text=digest(text),
        rules=digest(canonical([versions, conflicts, filled])),
        policy=digest(canonical([*policy, mask_of(workspace, job)])),
        destination=digest(destination_of(workspace, job), occupant),
    )


def destination_of(workspace: Workspace, job: Job) -> str:
    publish = workspace.settings.publish
    commands = [publish.command, publish.verify, *([publish.withdraw] if job.order.withdrawal else [])]
    return digest(canonical([job.order.name, publish.folder, *commands]))


def outdated(workspace: Workspace, job: Job, today: date) -> Fact | None:
    """What has changed since the job's last request was made, if anything has."""
    shown = job.requests[-1].event.request.binding
    present = bind(workspace, job, job.text, rules_of(workspace, job, today), job.contract.rules)
    changed = [name for field, name in _NAMES.items() if getattr(shown, field) != getattr(present, field)]
    return Lapse.OUTDATED(parts=changed) if changed else None
