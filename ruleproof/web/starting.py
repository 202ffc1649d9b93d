"""Starting a job from a brief, a pasted text or a file."""

import re
import shutil
import tempfile
from pathlib import Path

from starlette.datastructures import UploadFile
from starlette.responses import Response

from gates.approval.replacing import live_text
from gates.decision.pool import known_task_types
from rule_pool.documents import FORMATS
from rule_pool.documents.drafts import Draft, read_draft
from rule_pool.system.errors import InputError, RuleproofError
from rule_pool.system.files import DOCUMENT_LIMIT
from rule_pool.system.validation import parse_date
from rule_pool.text.line_endings import with_endings_of
from ruleproof.web.answering import to_job
from ruleproof.web.edits import Edit
from ruleproof.web.side_by_side import beside_its_original, live_document
from ruleproof.web.visit import Visit, mark_of
from tasks.intake.submission import Order, submit


def form(visit: Visit, error: RuleproofError | None = None) -> Response:
    """With a live name it corrects that document, and with `edition_of` it translates one."""
    workspace, documents = visit.workspace, visit.site.documents()
    document, original = (documents.get(visit.typed(name)) for name in ("corrects", "edition_of"))
    shown = document and live_document(workspace, document)
    text = shown.source if shown else ""
    return visit.render(
        "start",
        400 if error else 200,
        error=error,
        document=document,
        original=original,
        original_text=live_text(workspace, original) if original else "",
        filled=text,
        edit=Edit.of(
            visit, text, (one.text(workspace.ledger) for one in (document.versions if document else ()))
        ),
        beside=document and shown and beside_its_original(workspace, document.latest.order, shown),
        has_writer=bool(
            workspace.settings.agent_name("writer", document.latest.order.task_type if document else "")
        ),
        names=[one.name for one in documents.values() if one.live],
        task_types=known_task_types(workspace),
        suffixes=",".join(FORMATS),
        limit=DOCUMENT_LIMIT,
    )


def start(visit: Visit) -> Response:
    try:
        order = _order(visit)
        return to_job(submit(visit.workspace, order, job_id=visit.job_id(repr(order))))
    except RuleproofError as error:
        return form(visit, error)


def _order(visit: Visit) -> Order:
    upload, pasted = visit.chosen_file, visit.typed("text") if visit.has_edit else ""
    draft, title = None, ""
    if (document := visit.site.documents().get(visit.typed("corrects"))) and pasted:
        text = live_text(visit.workspace, document)
        if mark_of(text) != visit.typed("filled"):
            raise InputError("The live text has changed since you opened this form.")
        pasted = with_endings_of(text, pasted)
    if upload:
        if pasted.strip():
            raise InputError("There is both a pasted text and a file.", hint="Give one of them.")
        name = Path(upload.filename or "")
        draft, title = _read(upload, name, visit.typed("encoding")), name.stem
    return Order(
        brief=visit.typed("brief"),
        draft=draft.text if draft else (pasted if pasted.strip() else None),
        saved_as=draft.saved_as if draft else None,
        task_type=visit.typed("task_type"),
        name=visit.typed("corrects") or visit.typed("name"),
        edition_of=visit.typed("edition_of"),
        domains=re.split("[,，、]", visit.typed("domains")),
        audience=visit.typed("audience"),
        as_of=parse_date(visit.typed("as_of")),
        title=title,
        by=visit.identity,
    )


def _read(upload: UploadFile, name: Path, encoding: str) -> Draft:
    """Of the file's name only the suffix is used, since that tells its format."""
    with tempfile.NamedTemporaryFile(suffix=re.sub(r"[^\w.]", "", name.suffix[:12])) as copy:
        shutil.copyfileobj(upload.file, copy)
        copy.flush()
        try:
            return read_draft(Path(copy.name), encoding.strip() or None)
        except InputError as error:
            raise InputError(error.what, where=name.name, hint=error.hint) from None
