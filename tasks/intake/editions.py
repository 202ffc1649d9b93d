"""Taking in a job that makes an edition, or corrects one: tying it to the live text of its original."""

import re

from rule_pool.documents import parse
from rule_pool.ledger.events.jobs import Edition, Revised, Submitted
from rule_pool.ledger.job import load_job
from rule_pool.ledger.versions import find_document, list_documents, name_in_use, required_live
from rule_pool.rules.selection import EDITION, check_id_is_free
from rule_pool.site import layout
from rule_pool.system.errors import InputError
from rule_pool.system.validation import fold_name
from rule_pool.text.language import NAMES, Language, language_of
from rule_pool.workspace import Workspace
from tasks.intake.corrections import check_audience, given_text, terms_from


def language_named(typed: str) -> Language:
    wanted = re.split("[-_]", fold_name(typed))[0]
    for language, name in NAMES.items():
        if wanted in (language, name.lower()):
            return language
    raise InputError(f"There are no editions in {typed!r}.", hint=f"Use {' or '.join(NAMES)}.")


def edition_wanted(workspace: Workspace, of: str, typed: str) -> Edition:
    """With no language typed, the one that the original is not in."""
    document = find_document(workspace.ledger, of)
    live = required_live(document, of)
    if edition := live.order.edition:
        raise InputError(f"{of} is itself an edition.", hint=f"Use --edition-of {edition.of}.")
    own = language_of(parse(live.text(workspace.ledger)).prose)
    language = language_named(typed.strip() or ("en" if own == "zh" else "zh"))
    if language == own:
        raise InputError(f"{of} is already in {NAMES[language]}.")
    return Edition(of=of, revision=live.published.revision, language=language)


def edition_name(workspace: Workspace, edition: Edition) -> str:
    """The name that this edition already has, or else one in the layout of the others."""
    documents = list_documents(workspace.ledger)
    for document in sorted(documents.values(), key=lambda document: not document.live):
        known = document.latest.order.edition
        if known and (known.of, known.language) == (edition.of, edition.language):
            return document.name
    others = {one.name: one.edition_of for one in documents.values() if one.edition_of and one.was_adopted}
    name = name_in_use(workspace.ledger, layout.edition_name(edition.of, edition.language, others))
    if name in documents and documents[name].live:
        hint = f"To check it against {edition.of} and tie the two together, add --name {name}."
        raise InputError(f"{name} is live, and is not an edition of {edition.of}.", hint=hint)
    return name


def as_edition(workspace: Workspace, order: Submitted) -> tuple[Submitted, list[Revised]]:
    """The order with its tie, if it has one or its document had, and the originals to store with it."""
    ledger = workspace.ledger
    document = find_document(ledger, order.name)
    live, earlier = (document.live, document.latest.order.edition) if document else (None, None)
    if not (edition := order.edition or earlier):
        return order, []
    if edition.of == order.name:
        raise InputError("An edition needs a name of its own.", hint="Leave out --name, or choose another.")
    check_id_is_free(EDITION, workspace.rules)
    original = required_live(find_document(ledger, edition.of), edition.of)
    edition = Edition(of=edition.of, revision=original.published.revision, language=edition.language)
    taken, texts = terms_from(original.order, order), [given_text(load_job(ledger, original.job.id))]
    check_audience(original.order, str(taken["audience"]))
    if not live and not order.revision:  # the translation keeps its original's markup
        taken["suffix"] = original.order.suffix
    if live and earlier and order.base and earlier.revision != edition.revision:
        taken["revision"] = ""  # the writer brings it up to date
        edition = edition.model_copy(update={"earlier": earlier.revision})
        texts.append(given_text(job := load_job(ledger, live.job.id), job.texts[earlier.revision]))
    return order.model_copy(update={**taken, "edition": edition}), texts
