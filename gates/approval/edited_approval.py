"""An approval that came with an edit. It is given once the new text has been checked, if nothing new was found."""

from collections import Counter
from contextlib import suppress
from datetime import datetime

from gates.approval.answers import Ruling, answer
from rule_pool.facts import Note
from rule_pool.ledger.job import Job
from rule_pool.records import Contract, Evidence, Request
from rule_pool.system.errors import RefusedError
from rule_pool.workspace import Workspace

_ABOUT_THE_EDIT = (Note.RULED.key, Note.DISPUTED.key, Note.NEW_SENTENCES.key)
"""Notes that only tell the person what they did themselves."""


def approve_as_edited(workspace: Workspace, job: Job, now: datetime) -> None:
    """Otherwise the request stays open, like any other."""
    edit = job.instructions[-1] if job.instructions else None
    if not (request := job.request) or not edit or edit.approval is None or edit.revision != job.revision:
        return
    requests = [one.event.request for one in job.requests]
    seen = job.request_with(edit.request)
    since = requests[requests.index(seen) + 1 : -1]
    approved = {one.event.request for one in job.answers if one.event.answer == "approve"}
    is_unspent = all(one.id in approved and one.stage != "publish" for one in since)
    if is_unspent and _adds_nothing(job, seen, request) and (edit.approval or not request.needs_reason):
        ruling = Ruling("approve", edit.by, edit.approval, no_terminal=edit.no_terminal)
        with suppress(RefusedError):
            answer(workspace, request.id, ruling, now)
        job.catch_up(workspace.ledger)


def _adds_nothing(job: Job, seen: Request, request: Request) -> bool:
    shown = next(
        one.contract for one in reversed(job.contracts) if one.contract.revision == seen.binding.text
    )
    return (
        request.kind == "gate"
        and (request.stage != "publish" or seen.stage == "publish")
        and request.binding == seen.binding.model_copy(update={"text": job.revision})
        and set(request.held) <= set(seen.held)
        and all(note in seen.notes or note.kind in _ABOUT_THE_EDIT for note in request.notes)
        and _open_in(job.contract) <= _open_in(shown)
    )


def _open_in(contract: Contract) -> Counter[tuple[str, str | None]]:
    """Each finding by its words, and each rule that could not be checked."""
    found: Counter[tuple[str, str | None]] = Counter()
    for row in contract.rules:
        if row.status in ("violated", "waived"):
            found.update((row.rule_id, one.quote) for one in row.evidence or (Evidence(),))
        elif row.status == "unknown":
            found[row.rule_id, None] += 1
    return found
