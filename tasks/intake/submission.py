"""Taking a job in. Whatever can be known to be wrong is found here, before any model is paid."""

import re
import secrets
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime

from gates.decision.pool import check_task_type
from gates.decision.reviewer_admission import admission_notes
from rule_pool.facts import Refusal
from rule_pool.health.golden import filed_cases
from rule_pool.ledger.events.jobs import Revised, Submitted
from rule_pool.ledger.job import Job, load_job
from rule_pool.ledger.journal import record_order
from rule_pool.ledger.store import Ledger
from rule_pool.ledger.versions import find_document, name_in_use
from rule_pool.library.source import beyond
from rule_pool.records import Role, SavedAs, suffix_for
from rule_pool.rules.selection import MEANING, applicable, check_id_is_free, critics_rule
from rule_pool.rules.sensitive import Secrets
from rule_pool.site.pages import is_a_name
from rule_pool.system.errors import InputError, RefusedError
from rule_pool.system.files import check_text, digest
from rule_pool.system.validation import fold_name
from rule_pool.workspace import Workspace
from tasks.intake.corrections import as_correction, as_its_page, with_its_mark
from tasks.intake.editions import as_edition, edition_name, edition_wanted
from tasks.models.gateway import check_agent, check_price
from tasks.publish.deliverers import publisher_for
from tasks.review.guide import guide_for


@dataclass(frozen=True)
class Order:
    """A job as someone asks for it."""

    brief: str = ""
    draft: str | None = None
    task_type: str = ""
    name: str = ""
    domains: Sequence[str] = ()
    audience: str = ""
    as_of: date | None = None
    mask: Mapping[str, float] = field(default_factory=dict)
    title: str = ""
    """The name of the draft's file, from which to make one when none is given."""
    by: str = ""
    """The submitter's identity, if it is known."""
    saved_as: SavedAs | None = None
    edition_of: str = ""
    language: str = ""
    by_agent: bool = False
    restores: int = 0


def new_job_id() -> str:
    return secrets.token_hex(5)


def submit(workspace: Workspace, order: Order, *, job_id: str = "", now: datetime | None = None) -> Job:
    """Record a job. Submitting again under the same id adds nothing."""
    now, job_id = now or datetime.now(UTC), job_id or new_job_id()
    if workspace.ledger.has(f"job/{job_id}"):
        return load_job(workspace.ledger, job_id)
    _check_texts(order)
    workspace.refresh_site()
    edition = None
    if order.edition_of:
        edition = edition_wanted(workspace, document_name(workspace.ledger, order.edition_of), order.language)
    is_named = order.name.strip()
    name = edition_name(workspace, edition) if edition and not is_named else _name(workspace, order, job_id)
    if order.draft and not order.restores:
        draft, fitted_as = as_its_page(workspace, name, order.draft, order.saved_as)
        order = replace(order, draft=draft, saved_as=fitted_as)
    saved_as = order.saved_as or SavedAs(format="markdown")
    submitted = Submitted(
        name=name,
        restores=order.restores,
        edition=edition,
        task_type=fold_name(order.task_type),
        as_of=order.as_of or workspace.today(now),
        brief=order.brief.strip().replace("\r\n", "\n"),
        revision=digest(order.draft) if order.draft else "",
        domains=tuple(dict.fromkeys(filter(None, map(fold_name, order.domains)))),
        audience=fold_name(order.audience),
        mask={fold_name(domain): weight for domain, weight in order.mask.items()},
        by=order.by,
        by_agent=order.by_agent,
        suffix=saved_as.suffix or suffix_for(saved_as.format),
    )
    if order.by_agent:
        check_open_to(workspace.ledger, submitted, order.audience)
    submitted, given = as_correction(workspace, submitted, order.saved_as)
    submitted, originals = as_edition(workspace, submitted)
    submitted = with_its_mark(workspace, submitted)
    publisher_for(workspace, submitted.file_name).check()
    rules = applicable(workspace.rules, submitted.task_type)
    serious = {rule.id: rule.risk for rule in rules if rule.risk != "L1"}
    submitted = submitted.model_copy(update={"serious_rules": serious})
    _check_set_up(workspace, submitted)
    drafts = [Revised.given(order.draft, order.saved_as)] if order.draft else []
    record_order(workspace.ledger, job_id, submitted, [*drafts, *given, *originals], now)
    return load_job(workspace.ledger, job_id)


def order_to_restore(workspace: Workspace, name: str, number: int) -> Order:
    """The text is checked under today's rules like any draft, and is changed only if a person asks."""
    if not (document := find_document(workspace.ledger, document_name(workspace.ledger, name))):
        raise InputError(
            f"Nothing has been published as {name!r}.", hint="`ruleproof documents` lists the names."
        )
    if not 1 <= number <= len(document.versions):
        raise InputError(f"{document.name} has no version {number}. Its latest is {document.latest.number}.")
    version = document.versions[number - 1]
    job = load_job(workspace.ledger, version.job.id)
    return Order(
        draft=job.text,
        name=document.name,
        audience=version.order.audience,
        saved_as=SavedAs(format=job.formats[job.revision], suffix=version.order.suffix),
        restores=number,
    )


def check_open_to(ledger: Ledger, order: Submitted, audience: str) -> None:
    """A job holds the text of its document and of an edition's original, so their audiences count with its own."""
    own = find_document(ledger, order.name)
    edition = order.edition or (own.latest.order.edition if own else None)
    documents = filter(None, (own, find_document(ledger, edition.of) if edition else None))
    if any(beyond(one.audience, audience) for one in (order, *(one.latest.order for one in documents))):
        hint = "A person can start the server with `ruleproof mcp --audience NAME`."
        raise RefusedError("This is for an audience that the request is not open to.", hint=hint)


def _check_texts(order: Order) -> None:
    if order.draft is not None and not order.draft.strip():
        raise InputError("The draft is empty.")
    if order.language and not order.edition_of:
        raise InputError("A language is only for an edition.", hint="Name the original with --edition-of.")
    check_text(order.brief, "the brief")
    check_text(order.draft or "", "the draft")
    check_text(" ".join([order.task_type, order.audience, *order.domains, *order.mask]), "an option")
    for domain, weight in order.mask.items():
        if not -1 <= weight <= 1:
            raise InputError(f"The weight of {domain} must be from -1 to 1, not {weight:g}.")


def _name(workspace: Workspace, order: Order, job_id: str) -> str:
    """A name is public for good, so none is made from a brief or a draft, whose words may yet be taken out."""
    private = Secrets.under(workspace.rules).sought_in((order.title, order.brief, order.draft))
    if order.name.strip():
        name = document_name(workspace.ledger, order.name)
        if private.are_in(name) and not find_document(workspace.ledger, name):
            raise InputError(
                "A sensitive rule matches the name, which would be public.", hint="Choose another."
            )
        return name
    words = "-".join(re.findall(r"[^\W_]+", order.title.lower()))
    if private.are_in(words):
        words = ""
    return f"{'-'.join(words.split('-')[:6])[:40].strip('-') or 'document'}-{job_id}"


def document_name(ledger: Ledger, typed: str) -> str:
    """Every name that a person types comes through here."""
    name = re.sub(r"(?i)\.md$", "", unicodedata.normalize("NFC", typed.strip()))
    if not is_a_name(name):
        hint = "Give a short name such as report or zh/report, each part starting with a letter or digit."
        raise InputError(f"The name {typed!r} would not be a file in the destination.", hint=hint)
    return name_in_use(ledger, name)


def _check_set_up(workspace: Workspace, order: Submitted) -> None:
    settings = workspace.settings
    if not (order.revision or order.brief or order.edition):
        hint = "Give a brief, a draft or both, or the name of a live document."
        raise InputError("There is nothing to work on.", hint=hint)
    if order.is_raw and not order.revision:
        raise InputError(Refusal.RAW(suffix=order.suffix))
    check_task_type(workspace, order.task_type)
    if not (rules := applicable(workspace.rules, order.task_type)):
        raise InputError("No active rule applies to this job.", hint="Check --type, or add rules.")
    for rule in rules:
        if rule.owner and not settings.members(rule.owner):
            hint = "Put someone in it under [people] in ruleproof.toml."
            raise InputError(
                f"Nobody is in {rule.owner!r}, which owns {rule.id}.", where=rule.where, hint=hint
            )
    if not order.revision and not settings.agent_name("writer", order.task_type):
        hint = "Name one under [roles.default] in ruleproof.toml, or supply a draft."
        work = "Translating" if order.edition else "A brief"
        raise InputError(f"{work} needs a writer, and none is set.", hint=hint)
    if settings.agent_name("writer", order.task_type):
        check_id_is_free(MEANING, workspace.rules)
    if critics := settings.critics(order.task_type):
        critics_rule(settings.builtins, critics, workspace.rules)
        guide_for(workspace.root, order.task_type)
    if not (
        critics or order.brief or order.edition or workspace.has_library or any(rule.judged for rule in rules)
    ):
        return  # no model is needed unless something has to be mended
    admission_notes(workspace, order.task_type)
    filed_cases(workspace)
    roles: tuple[Role, ...] = ("writer", "reviewer", "auditor")
    cast = [(settings.agent_name(role, order.task_type), role == "writer") for role in roles]
    for name, writes in (*cast, *((critic, True) for critic in critics)):
        if agent := settings.agents.get(name):
            check_agent(agent, workspace.root, writes=writes)
            check_price(agent, settings.budget)
