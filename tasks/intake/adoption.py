"""Recording the pages that a site already has, as live and never approved. No model is asked."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from gates.approval.replacing import has_byte_order_mark, home_of, is_missing, location_of
from gates.decision.job_rules import names_of
from gates.decision.pool import PoolEntry, for_path, for_stages, in_force, load_pool
from rule_pool.documents import Document, parse
from rule_pool.documents.reading import format_of
from rule_pool.folders import pages_and_gaps
from rule_pool.ledger.board import Board
from rule_pool.ledger.events.jobs import (
    Adopted,
    Contracted,
    Edition,
    Observed,
    Revised,
    Submitted,
    Withdrawal,
    Withdrawn,
)
from rule_pool.ledger.events.rechecks import Rechecked
from rule_pool.ledger.journal import record_order
from rule_pool.ledger.store import Ledger
from rule_pool.ledger.versions import PublishedDocument, Version, list_documents
from rule_pool.records import Contract, Observation, Row, SavedAs
from rule_pool.rules.selection import edition_rule
from rule_pool.site import layout
from rule_pool.site.pages import is_a_name, name_of
from rule_pool.system.errors import InputError, RefusedError
from rule_pool.system.files import digest, read_text
from rule_pool.text.language import Language, language_of
from rule_pool.text.line_endings import is_same_text
from rule_pool.workspace import Workspace
from tasks.check.text_check import TextCheck
from tasks.editions.checking import by_code
from tasks.editions.differences import paired
from tasks.evolution.versions import record_versions
from tasks.intake.submission import new_job_id
from tasks.publish.recheck.documents import Each


class Page(NamedTuple):
    path: Path
    """In the site's folder."""
    text: str

    def parsed(self) -> Document:
        return parse(self.text, format_of(self.path))


class Checked(NamedTuple):
    found: tuple[Observation, ...]
    rows: tuple[Row, ...]


@dataclass
class Adoption:
    """What adopting the site would record. Nothing is recorded until `record`."""

    workspace: Workspace
    now: datetime
    pages: dict[str, Page] = field(default_factory=dict)
    """Every page that can be read, by name. For one that was approved, the text that was."""
    editions: dict[str, Edition] = field(default_factory=dict)
    orders: dict[str, Submitted] = field(default_factory=dict)
    """For those that are new, or were never approved and have changed."""
    gone: list[Version] = field(default_factory=list)
    """Those that were never approved, and have been removed or renamed."""
    checked: dict[str, Checked] = field(default_factory=dict)
    """For every page that nobody has approved."""
    left: dict[str, str] = field(default_factory=dict)
    """Each file that stays as the ledger has it, or out of it, with the reason."""
    documents: Mapping[str, PublishedDocument] = field(default_factory=dict)

    def record(self) -> None:
        """All or nothing, and only while no document has changed since it was read."""
        with self.workspace.ledger.writing() as ledger:
            names = {*self.orders, *(one.order.name for one in self.gone)}
            if _changes(list_documents(ledger)) != _changes(self.documents) or _in_flight(ledger) & names:
                raise RefusedError("A page was published or adopted meanwhile.", hint="Run this again.")
            record_versions(ledger, in_force(_pool(self.workspace, self.now)), self.now)
            for name, order in self.orders.items():
                self._record_page(ledger, order, self.checked[name])
            for version in self.gone:
                self._record_removal(ledger, version)

    def _record_removal(self, ledger: Ledger, version: Version) -> None:
        job, now = new_job_id(), self.now
        withdrawal = Withdrawal(
            version=version.number,
            reason="Its file was removed or renamed.",
            location=version.published.location,
            by_command=False,
        )
        order = version.order.model_copy(update={"withdrawal": withdrawal, "edition": None})
        record_order(ledger, job, order, [Revised.given(version.job.text)], now)
        ledger.append(Withdrawn(request=""), job=job, now=now)

    def _record_page(self, ledger: Ledger, order: Submitted, checked: Checked) -> None:
        job, revision, now = new_job_id(), order.revision, self.now
        pages = (self.pages[name] for name in (order.name, *([order.edition.of] if order.edition else [])))
        texts = [Revised.given(page.text, SavedAs(format=format_of(page.path))) for page in pages]
        record_order(ledger, job, order, texts, now)
        contract = Contract(stage="publish", round=0, revision=revision, rules=checked.rows)
        location = location_of(self.workspace, self.workspace.site / order.file_name)
        events = [
            Observed(revision=revision, observer="detector", observations=checked.found),
            Contracted(contract=contract),
            Adopted(request="", revision=revision, location=location, by_command=False, approved_by=""),
        ]
        if backlog := tuple(row for row in checked.rows if row.status == "violated"):
            events.append(Rechecked(rules=backlog))  # so that the first night does not announce it as news
        for event in events:
            ledger.append(event, job=job, now=now)


def survey(workspace: Workspace, original: Language | None, now: datetime, each: Each = map) -> Adoption:
    workspace.refresh_site()
    documents = list_documents(workspace.ledger, Revised) if workspace.has_ledger else {}
    plan, pool = Adoption(workspace, now, documents=documents), _pool(workspace, now)
    unapproved = list(_read_pages(plan))
    _find_the_gone(plan)
    _pair(plan, unapproved, original)
    orders = {name: _order(plan, name) for name in unapproved}

    def check(name: str) -> Checked | str:
        try:
            return _check(plan, orders[name], pool)
        except InputError as error:
            return error.what

    for name, checked in zip(unapproved, each(check, unapproved), strict=True):
        if isinstance(checked, str):
            plan.left[orders[name].file_name] = checked
        else:
            plan.checked[name] = checked
    for name in plan.checked:
        order, known = orders[name], documents.get(name)
        if order.edition and order.edition.of in orders.keys() - plan.checked.keys():
            continue
        if not (known and known.live) or _identity(known.latest.order) != _identity(order):
            plan.orders[name] = order
    return plan


def _read_pages(plan: Adoption) -> Iterator[str]:
    """Returns the names of those that nobody has approved. An approval is never replaced by an adoption."""
    workspace = plan.workspace
    site, busy = workspace.live(workspace.site), _in_flight(workspace.ledger) if plan.documents else set()
    known_files = {document.latest.order.file_name for document in plan.documents.values()}
    paths, gaps = pages_and_gaps(workspace, workspace.site)
    plan.left |= {path.as_posix(): f"Not counted as a page: {why}." for path, why in gaps.items()}
    for path in sorted(paths, key=lambda path: path.as_posix() not in known_files):
        name, file = name_of(path), path.as_posix()
        document = plan.documents.get(name)
        if why := _obstacle(plan, site, path, busy):
            plan.left[file] = why
            continue
        try:
            text = read_text(site / path)
        except InputError as error:
            plan.left[file] = error.what
            continue
        recorded = document.latest.job.text if document else ""
        is_as_recorded = bool(document) and is_same_text(text, recorded)
        if document and not document.latest.order.adopted:
            plan.pages[name] = Page(path, recorded)
            if not is_as_recorded:
                plan.left[file] = "It has been edited by hand since it was approved."
        else:
            plan.pages[name] = Page(path, recorded if is_as_recorded else text)
            yield name


def _find_the_gone(plan: Adoption) -> None:
    """What was approved stays on record until its withdrawal is."""
    for live in (
        one.live for one in plan.documents.values() if one.live and not one.live.published.by_command
    ):
        if not is_missing(plan.workspace, live) or live.order.file_name in plan.left:
            continue
        if not live.order.adopted:
            plan.left[live.order.file_name] = "It is gone, and was approved. Run `ruleproof withdraw` for it."
        elif live.order.name not in plan.pages:
            plan.gone.append(live)


def _obstacle(plan: Adoption, site: Path, path: Path, busy: set[str]) -> str:
    name = name_of(path)
    withdrawal = plan.documents[name].latest.withdrawal if name in plan.documents else None
    obstacles = {
        "It is a link.": (site / path).is_symlink(),
        "Its path cannot be a document's name.": not is_a_name(name),
        "Another page has the same name, with another suffix.": name in plan.pages,
        "A job is publishing it.": name in busy,
        "It was withdrawn, and is there again.": withdrawal and not withdrawal.order.adopted,
    }
    return next((why for why, is_so in obstacles.items() if is_so), "")


def _pair(plan: Adoption, unapproved: list[str], original: Language | None) -> None:
    """Unless told otherwise, editions go the way that those on record do."""
    ties = {name: tie for name, one in plan.documents.items() if (tie := one.latest.order.edition)}
    if not original and ties:
        original = (
            "zh" if Counter(tie.language for tie in ties.values()).most_common(1)[0][0] == "en" else "en"
        )
    fixed = plan.pages.keys() - set(unapproved)
    originals = {tie.of for name, tie in ties.items() if name in fixed}

    def written_in(name: str) -> Language | None:
        try:
            return language_of(plan.pages[name].parsed().prose)
        except InputError:
            return None

    for name, of, language in layout.pairs(plan.pages, original, written_in):
        if name not in fixed and name not in originals and not (of in fixed and of in ties):
            plan.editions[name] = Edition(of=of, revision=digest(plan.pages[of].text), language=language)
    for name in set(unapproved) & ties.keys() - plan.editions.keys():  # its original has gone since
        if ties[name].of not in plan.pages:
            plan.left[plan.pages[name].path.as_posix()] = f"Its original, {ties[name].of}, is not live."
            unapproved.remove(name)


def _order(plan: Adoption, name: str) -> Submitted:
    page, today = plan.pages[name], plan.workspace.today(plan.now)
    return Submitted(
        name=name,
        suffix=page.path.suffix,
        task_type="",
        as_of=today,
        revision=digest(page.text),
        edition=plan.editions.get(name),
        adopted=True,
        byte_order_mark=has_byte_order_mark(plan.workspace.live(plan.workspace.site / page.path)),
    )


def _identity(order: Submitted) -> tuple[str, str, str]:
    """An edition whose original alone has changed is not adopted again: it is stale."""
    return order.revision, order.suffix, order.edition.of if order.edition else ""


def _pool(workspace: Workspace, now: datetime) -> dict[str, PoolEntry]:
    return for_stages(load_pool(workspace, "", workspace.today(now)), "publish")


def _check(plan: Adoption, order: Submitted, pool: Mapping[str, PoolEntry]) -> Checked:
    """It may run in another process, so it opens no database."""
    workspace, document = plan.workspace, plan.pages[order.name].parsed()
    own, compared = for_path(pool, names_of(workspace, order)), []
    rules = in_force(TextCheck(document, own).pool)
    if edition := order.edition:
        rule, pairs = edition_rule(workspace.settings), paired(plan.pages[edition.of].parsed(), document)
        own[rule.id] = PoolEntry(rule)
        compared.append(by_code(rule, pairs, document, edition.language, workspace.settings.glossary))
    check = TextCheck(document, own)
    found = check.detect(rules, home=home_of(workspace, order))
    check.observations.add("detector", compared)
    return Checked(tuple(found), check.rows())


def _in_flight(ledger: Ledger) -> set[str]:
    return {job.order.name for job in Board().catch_up(ledger) if job.publishing}


def _changes(documents: Mapping[str, PublishedDocument]) -> dict[str, int]:
    return {name: document.last_change for name, document in documents.items()}
