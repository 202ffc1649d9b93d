"""Starting a job from a brief, a pasted text or a file."""

import re
import secrets
import shutil
import tempfile
from pathlib import Path

from starlette.datastructures import UploadFile
from starlette.responses import Response

from gates.decision.pool import known_task_types
from rule_pool.documents import FORMATS
from rule_pool.documents.drafts import Draft, read_draft
from rule_pool.system.errors import InputError, RuleproofError
from rule_pool.system.files import DOCUMENT_LIMIT, digest
from rule_pool.system.validation import parse_date
from ruleproof.web.answering import carry_on
from ruleproof.web.visit import Visit
from tasks.intake.submission import Order, submit


def form(visit: Visit, error: str = "") -> Response:
    return visit.render(
        "start",
        400 if error else 200,
        error=error,
        task_types=known_task_types(visit.workspace),
        suffixes=",".join(FORMATS),
        limit=DOCUMENT_LIMIT,
        form_id=secrets.token_hex(8),
    )


def start(visit: Visit) -> Response:
    try:
        order = _order(visit)
        # The same form with the same content is the same job, however often it is sent.
        job_id = digest(visit.typed("form_id"), repr(order))[:10]
        return carry_on(visit, submit(visit.workspace, order, job_id=job_id))
    except RuleproofError as error:
        return form(visit, str(error))


def _order(visit: Visit) -> Order:
    upload, pasted = visit.form.get("file"), visit.typed("text")
    draft, title = None, ""
    if isinstance(upload, UploadFile) and upload.filename:
        if pasted.strip():
            raise InputError("There is both a pasted text and a file.", hint="Give one of them.")
        draft, title = (
            _read(upload, Path(upload.filename), visit.typed("encoding")),
            Path(upload.filename).stem,
        )
    return Order(
        brief=visit.typed("brief"),
        draft=draft.text if draft else (pasted if pasted.strip() else None),
        saved_as=draft.saved_as if draft else None,
        task_type=visit.typed("task_type"),
        name=visit.typed("name"),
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
