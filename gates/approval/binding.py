"""All that a request rests on. Its answer and its delivery each count only while none of it has changed."""

from collections.abc import Mapping, Sequence
from datetime import date

from gates.approval.cited_sources import sources_changed
from gates.approval.overtaking import Footing, is_overtaken, with_other_terms
from gates.approval.people import groups_to_publish, is_still_approved
from gates.approval.replacing import file_of, is_edited
from gates.decision.job_rules import mask_of, rules_of
from gates.decision.pool import PoolEntry, opposites
from rule_pool.facts import Fact, Lapse
from rule_pool.ledger.chain import canonical
from rule_pool.ledger.job import Job
from rule_pool.ledger.versions import name_in_use
from rule_pool.origin import require_pushed
from rule_pool.records import Binding, Row
from rule_pool.system.files import digest, digest_of_file
from rule_pool.workspace import Workspace


def bind(
    workspace: Workspace,
    job: Job,
    text: str,
    rules: Mapping[str, PoolEntry],
    rows: Sequence[Row],
    sources: dict[str, str],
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
    occupant = digest_of_file(file) if file and file.is_file() else ""
    return Binding(
        text=digest(text),
        rules=digest(canonical([versions, conflicts, filled])),
        policy=digest(canonical([*policy, mask_of(workspace, job)])),
        destination=digest(destination_of(workspace, job), occupant),
        sources=sources,
    )


def destination_of(workspace: Workspace, job: Job) -> str:
    publish = workspace.settings.publish
    commands = [publish.command, publish.verify, *([publish.withdraw] if job.order.withdrawal else [])]
    more = [publish.contracts, publish.git and publish.git.model_dump()]
    return digest(canonical([job.order.name, publish.folder, *commands, *filter(None, more)]))


def outdated(workspace: Workspace, job: Job, today: date) -> Fact | None:
    """What has changed since the job's last request was made, if anything has."""
    shown = job.requests[-1].event.request.binding
    present = bind(workspace, job, job.text, rules_of(workspace, job, today), job.contract.rules, {})
    ledger, name, edition = workspace.ledger, job.order.name, job.order.edition
    footing = Footing.of(ledger, job)
    document, original = footing.document, footing.live_original
    # The last five are compared with the job itself, which `tasks/stages/rebasing.py` brings up to date.
    has_changed = {
        "text": shown.text != present.text,
        "rules": shown.rules != present.rules,
        "gate policy": shown.policy != present.policy,
        "destination": shown.destination != present.destination,
        "sources": sources_changed(workspace, job, [shown], today),
        "audience, type or original of the document": not job.order.withdrawal
        and with_other_terms(job, footing),
        "name": not document and name_in_use(ledger, name, by_a_job=False) != name,
        "published version": is_overtaken(job, document),
        "original": edition and not (original and original.published.revision == edition.revision),
        "original's file": original and is_edited(workspace, original),
    }
    if parts := [part for part, changed in has_changed.items() if changed]:
        require_pushed(workspace)  # or an edit that the workers lack would void every answer
        return Lapse.OUTDATED(parts=parts)
    return Lapse.APPROVER_LEFT() if job.approval and not is_still_approved(workspace.settings, job) else None
