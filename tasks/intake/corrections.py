"""A job under a live name is a correction: it takes over that version's terms, its text and its rulings.

A job under a withdrawn name takes over the terms alone.
"""

from gates.approval.replacing import edit_by_hand, file_of, has_byte_order_mark, is_plain, live_file
from rule_pool.ledger.events.jobs import KeptRuling, Revised, Submitted
from rule_pool.ledger.job import Job, load_job
from rule_pool.ledger.rulings import Rulings
from rule_pool.ledger.versions import find_document
from rule_pool.library.source import beyond
from rule_pool.records import SavedAs
from rule_pool.site.pages import head_of
from rule_pool.system.errors import InputError
from rule_pool.system.files import read_text
from rule_pool.text.changes import added_spans
from rule_pool.text.line_endings import with_endings_of
from rule_pool.workspace import Workspace
from tasks.revise.own_words import OwnWords


def as_correction(
    workspace: Workspace, order: Submitted, saved_as: SavedAs | None
) -> tuple[Submitted, list[Revised]]:
    """The order, filled in from its document if there is one, and the texts to store with it."""
    document = find_document(workspace.ledger, order.name)
    order = order.model_copy(update={"last_change": document.last_change if document else 0})
    if not document or not (live := document.live):
        order = order.model_copy(update=terms_from(document.latest.order, order) if document else {})
        if order.revision or not (text := _at_the_destination(workspace, order)).strip():
            return order, []
        return _starting_from(order, Revised.given(text))
    earlier = load_job(workspace.ledger, live.job.id)
    if saved_as and not earlier.takes(saved_as):
        hint = f"Give a text in its format, or withdraw {order.name} first."
        raise InputError(f"{live.order.file_name} is live, and this draft is in another format.", hint=hint)
    taken = terms_from(live.order, order) | {"suffix": live.order.suffix}
    taken["rulings"] = rulings_kept(earlier, live.number)
    if order.revision:
        return order.model_copy(update=taken), []
    check_audience(live.order, str(taken["audience"]))
    # An edit by hand is what readers see, so it is checked and approved with the rest, not dropped.
    file = live_file(workspace, live)
    base = given_text(earlier, read_text(file) if file and edit_by_hand(file, earlier.text) else "")
    return _starting_from(order.model_copy(update=taken), base)


def as_its_page(
    workspace: Workspace, name: str, draft: str, saved_as: SavedAs | None
) -> tuple[str, SavedAs | None]:
    """A site's page keeps its suffix, line endings and front matter, which a draft from elsewhere may lack."""
    if not (document := find_document(workspace.ledger, name)) or not document.was_adopted:
        # Git would make mixed line endings all alike, and no signature would then fit.
        return with_endings_of(draft, draft) if workspace.settings.publish.public_keys else draft, saved_as
    page = load_job(workspace.ledger, document.latest.job.id)
    saved_as = saved_as or SavedAs(format=page.formats[page.revision])
    if not page.takes(saved_as):
        return draft, saved_as
    draft, saved_as = page.in_own_format(draft, saved_as)
    assert saved_as
    live = edit_by_hand(live_file(workspace, document.latest), page.text) or page.text
    if (head := head_of(live)) and not head_of(draft):
        draft = f"{head.rstrip()}\n\n{draft}"
    return with_endings_of(live, draft), saved_as.model_copy(update={"suffix": page.order.suffix})


def with_its_mark(workspace: Workspace, order: Submitted) -> Submitted:
    """Without it, a browser may read the page in another encoding."""
    if (file := file_of(workspace, order)) and is_plain(file):
        is_marked = has_byte_order_mark(file)
    else:
        document = find_document(workspace.ledger, order.name)
        is_marked = bool(document and document.latest.order.byte_order_mark)
    return order.model_copy(update={"byte_order_mark": is_marked})


def _at_the_destination(workspace: Workspace, order: Submitted) -> str:
    """A page that was there before Ruleproof is corrected like any other, and not written over from nothing."""
    file = file_of(workspace, order)
    return read_text(file) if file and is_plain(file) else ""


def _starting_from(order: Submitted, base: Revised) -> tuple[Submitted, list[Revised]]:
    """With no brief, the text itself is the draft."""
    texts = {"base": base.revision, "revision": "" if order.brief else base.revision}
    return order.model_copy(update=texts), [base]


def rulings_kept(published: Job, number: int) -> tuple[KeptRuling, ...]:
    """Its waivers and dismissals. A finding in words that a person typed at a gate counts as waived by them."""
    kept = Rulings.of(published).kept_in(published.revision, number)
    if not (said := next((one for one in reversed(published.instructions) if one.revision), None)):
        return kept
    document = published.document()
    own = OwnWords(published, document)
    shown = published.texts[published.request_with(said.request).binding.text]
    typed = added_spans(shown, document.source)
    chosen = (
        KeptRuling(
            kind="waived",
            rule_id=row.rule_id,
            version=row.version,
            quote=found.quote,
            sentence=document.place(*document.span(found)),
            by=said.by,
            reason=said.reason or said.approval or "They typed these words.",
            made_in=number,
        )
        for row in published.contract.rules
        if row.risk == "L1" and row.status == "violated"
        for found in row.evidence
        if found.quote and own.are_theirs(found)
        for start, end in [document.span(found)]
        if any(one.start < end and start < one.stop for one in typed)
    )
    return (*kept, *chosen)


def check_audience(document: Submitted, audience: str) -> None:
    """A job shows its models the texts that it starts from."""
    if beyond(document.audience, audience):
        hint = "Include that in --audience, or first publish a draft of it for the wider audience."
        raise InputError(f"{document.name} is only for {document.audience}.", hint=hint)


def terms_from(earlier: Submitted, order: Submitted) -> dict[str, object]:
    """What the order leaves open. Leaving out the type must not be a way round that type's approvers."""
    terms = ("task_type", "domains", "audience", "mask")
    return {term: getattr(order, term) or getattr(earlier, term) for term in terms}


def given_text(published: Job, text: str = "") -> Revised:
    """A published job's text, or another in its format, for a new job to hold."""
    saved_as = SavedAs(format=published.formats[published.revision])
    return Revised.given(text if text.strip() else published.text, saved_as)
