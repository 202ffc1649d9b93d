"""What is new against each live document: a breach, a source that has changed, an original that has moved on."""

import shlex
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from gates.approval.replacing import EDITED, MISSING, edit_by_hand, home_of, is_edited, is_missing, live_file
from gates.decision.job_rules import names_of
from gates.decision.pool import PoolEntry, for_language, for_path, for_stages, in_force, load_pool
from rule_pool.detectors.sources import Sources
from rule_pool.documents import Document
from rule_pool.folders import live_pages
from rule_pool.ledger.events.jobs import Contracted, Revised, Submitted
from rule_pool.ledger.job import load_job
from rule_pool.ledger.store import Ledger
from rule_pool.ledger.versions import PublishedDocument, Version, find_document, list_documents, required_live
from rule_pool.records import Evidence, Observation, Row, Status
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule
from rule_pool.rules.selection import CLAIMS, EDITION, edition_rule
from rule_pool.rules.sensitive import Secrets
from rule_pool.system.errors import InputError
from rule_pool.workspace import Workspace
from tasks.check.cache import CachedReviewer
from tasks.check.fingerprint import detectors_fingerprint
from tasks.editions.differences import differences, paired
from tasks.editions.updating import Changed, stretches
from tasks.models.meter import PoolMeter
from tasks.models.model import Model
from tasks.models.roles import model_for
from tasks.publish.recheck.breaches import LiveText, has_rules_to_judge, new_breaches
from tasks.publish.recheck.sources import SourceWatch

Rows = tuple[Row, ...]
Each = Callable[[Callable[[str], Any], Sequence[str]], Iterable[Any]]
"""`map`, or something that shares the work among processes."""

_FILE = Row(rule_id="FILE", version="", name="The live file can be read", risk="L2", status="unknown")


@dataclass(frozen=True)
class Result:
    name: str
    version: Version
    rules: tuple[Row, ...]
    """Those with a new finding, and only that finding."""
    unchecked: tuple[Row, ...]
    edited: bool
    """By hand, since it was approved."""
    command: str
    """What starts the correction."""
    file: str
    """What is wrong with it, if anything."""


def unknown_pages(workspace: Workspace) -> list[str]:
    """On an adopted site, those that are no live document: others have added them since."""
    documents = list_documents(workspace.ledger).values()
    if not any(one.was_adopted for one in documents):
        return []
    known = {one.latest.order.file_name for one in documents if one.live}
    return [name for page in live_pages(workspace, workspace.site) if (name := page.as_posix()) not in known]


def recheck_documents(
    workspace: Workspace, now: datetime, names: Collection[str] = (), *, review: bool = True, each: Each = map
) -> list[Result]:
    """A result for every live document, or for those named. Without `review`, no model is asked."""
    workspace.refresh_site()
    documents = _named(workspace.ledger, names) if names else _all(workspace.ledger)
    for name in names:
        required_live(documents.get(name), name)
    wanted = [name for name, one in documents.items() if one.live and (not names or name in names)]
    run = _Recheck(workspace, now, documents, wanted, review)
    return list(map(run.of, wanted, each(run.by_code, wanted)))


def _all(ledger: Ledger) -> dict[str, PublishedDocument]:
    """Their jobs hold their texts and their last contract."""
    documents = list_documents(ledger, Revised)
    jobs = {one.latest.job.id: one.latest.job for one in documents.values()}
    for logged in (one for one in ledger.last_of_each_job(Contracted) if one.job in jobs):
        jobs[logged.job].contracts.append(logged.event)
    return documents


def _named(ledger: Ledger, names: Collection[str]) -> dict[str, PublishedDocument]:
    """With their originals, and without reading the rest of a large site."""
    found = [one for name in sorted(names) if (one := find_document(ledger, name))]
    found += [
        one for edition in found if edition.edition_of and (one := find_document(ledger, edition.edition_of))
    ]
    for version in (version for one in found for version in one.versions):
        version.job = load_job(ledger, version.job.id)
    return {one.name: one for one in found}


class _Recheck:
    def __init__(
        self,
        workspace: Workspace,
        now: datetime,
        documents: Mapping[str, PublishedDocument],
        names: Sequence[str],
        review: bool,
    ) -> None:
        self._workspace, self._ledger, self._documents = workspace, workspace.ledger, documents
        self._today, self._review = workspace.today(now), review
        # As many calls as one job. Verdicts are kept, so the next recheck goes on from there.
        self._meter = PoolMeter(self._ledger, workspace.settings.budget.calls)
        self._sources = SourceWatch(workspace, self._today)
        self._has_library = workspace.has_library
        versions = [documents[name].latest for name in names]
        self._live = dict(self._read(versions))
        self._pools = {terms: self._pool(*terms) for terms in {_terms(one.order) for one in versions}}
        self._reviewers: dict[str, Model | None] = {}

    def by_code(self, name: str) -> Rows | None:
        """The new breaches, if detectors can tell. It may run in another process, so it opens no database."""
        version, live = self._live_text(name)
        pool = self._pool_for(version.order, live)
        if self._counts_sources(pool) or (self._review and has_rules_to_judge(live, pool)):
            return None
        return new_breaches(live, pool, None, None)

    def of(self, name: str, breaches: Rows | None) -> Result:
        version, live = self._live_text(name)
        published, order, shown = self._documents[name], version.order, live.shown
        if breaches is None:
            pool = self._pool_for(order, live)
            origins = self._sources.origins(version, live.document) if self._counts_sources(pool) else None
            judge = partial(self._judge, order.task_type, live.document) if self._review else None
            breaches = new_breaches(live, pool, origins, judge)
        rows = list(breaches)
        built_in = {
            CLAIMS: self._sources.findings(version, live, self._reviewer(order.task_type)),
            EDITION: self._behind(published, live),
        }
        for rule_id in (one for one in built_in if one in shown):
            if evidence := tuple(built_in[rule_id]):
                rows.append(_as(shown[rule_id], "violated", evidence=evidence))
            elif live.edited:
                rows.append(_as(shown[rule_id], "unknown", note="The text has been edited by hand."))
            elif rule_id == EDITION and (doubt := self._doubt_about_original(published)):
                rows.append(_as(shown[rule_id], "unknown", note=doubt))
        # A page that nobody has approved is its team's to edit.
        file = EDITED if live.edited and not order.adopted else ""
        if is_missing(self._workspace, version):
            file = MISSING
            note = f"{version.published.location} is missing or is a link, so the approved text was checked."
            rows.append(_as(_FILE, "unknown", note=note))
        if any(row.evidence for row in rows):  # they go to Slack, Prefect and CI
            secrets = Secrets.under(self._workspace.rules, order.task_type).in_checked(live.document, rows)
            rows = secrets.out_of(rows)
        violated = tuple(row for row in rows if row.status == "violated")
        unchecked = tuple(row for row in rows if row.status == "unknown")
        return Result(name, version, violated, unchecked, live.edited, self._command(published, file), file)

    def _live_text(self, name: str) -> tuple[Version, LiveText]:
        """A copy each time, or every text would stay in memory as parsed."""
        return self._documents[name].latest, replace(self._live[name])

    def _read(self, versions: Sequence[Version]) -> Iterator[tuple[str, LiveText]]:
        for version in versions:
            job, file = version.job, live_file(self._workspace, version)
            text, format, contracted = job.text, job.formats[job.revision], job.contracts[-1]
            home, by_hand = home_of(self._workspace, version.order, file), edit_by_hand(file, text)
            # Nobody has ruled on anything in an adopted page. Its tie to an original is followed all the same.
            shown = {
                r.rule_id: r
                for r in contracted.contract.rules
                if not job.order.adopted or r.rule_id == EDITION
            }
            same_detectors = contracted.detectors == detectors_fingerprint()
            yield version.order.name, LiveText(text, format, by_hand, shown, home, same_detectors)

    def _doubt_about_original(self, published: PublishedDocument) -> str:
        original = self._documents[published.edition_of].live if published.edition_of else None
        if original and is_edited(self._workspace, original):
            return f"Its original, {published.edition_of}, has been edited by hand. Correct that first."
        return ""

    def _counts_sources(self, pool: Mapping[str, PoolEntry]) -> bool:
        checks = (check for rule in in_force(pool) for check in rule.check)
        return self._has_library and any(isinstance(check, Sources) for check in checks)

    def _judge(self, task_type: str, document: Document, rules: Sequence[Rule]) -> list[Observation]:
        if not (reviewer := self._reviewer(task_type)):
            return [observation(rule, "unknown", "no reviewer is set") for rule in rules]
        try:
            return CachedReviewer(self._workspace, task_type, document, model=reviewer).judge(rules)
        except InputError as error:  # such as a missing key, which must not hide what code has found
            return [observation(rule, "unknown", str(error)) for rule in rules]

    def _behind(self, published: PublishedDocument, live: LiveText) -> Iterator[Evidence]:
        tie, settings = published.latest.order.edition, self._workspace.settings
        if not tie:
            return
        original, shown = self._documents[tie.of], live.shown[EDITION]
        if not original.live:
            yield Evidence(note=f"Its original, {tie.of}, has been withdrawn.")
        elif published.stale:
            old = next(one for one in original.versions if one.published.revision == tie.revision)
            plan = stretches(old.job.document(), live.document, original.live.job.document())
            changed = [_moved_on(live.document, original, one) for one in plan if isinstance(one, Changed)]
            yield from changed or [
                Evidence(note=f"{tie.of} has a new version, in which only the spacing differs.")
            ]
        elif published.latest.order.adopted:
            found = differences(paired(original.live.job.document(), live.document), settings.glossary)
            yield from (one.as_evidence() for one in found if one.sure)
        elif shown.version != edition_rule(settings).version:  # the glossary has changed
            found = differences(paired(original.live.job.document(), live.document), settings.glossary)
            terms = (one.as_evidence() for one in found if one.kind == "term")
            known = {(one.quote, one.note) for one in shown.evidence}
            yield from (one for one in terms if (one.quote, one.note) not in known)

    def _command(self, published: PublishedDocument, file: str) -> str:
        name, tie = shlex.quote(published.name), published.latest.order.edition
        if file == MISSING and published.latest.order.adopted:
            return f"ruleproof adopt {shlex.quote(self._workspace.settings.publish.folder)}"
        if tie and not self._documents[tie.of].live:
            return f'ruleproof withdraw {name} --reason "Its original has been withdrawn."'
        return f"ruleproof run --name {name}"

    def _pool_for(self, order: Submitted, live: LiveText) -> dict[str, PoolEntry]:
        pool = for_path(self._pools[_terms(order)], names_of(self._workspace, order))
        return for_language(pool, live.document)

    def _pool(self, task_type: str, mask: Iterable[tuple[str, float]]) -> dict[str, PoolEntry]:
        return for_stages(load_pool(self._workspace, task_type, self._today, dict(mask)), "publish")

    def _reviewer(self, task_type: str) -> Model | None:
        if self._review and task_type not in self._reviewers:
            self._reviewers[task_type] = model_for(self._workspace, "reviewer", task_type, self._meter)
        return self._reviewers.get(task_type)


def _terms(order: Submitted) -> tuple[str, frozenset[tuple[str, float]]]:
    return order.task_type, frozenset(order.mask.items())


def _as(shown: Row, status: Status, *, note: str = "", evidence: tuple[Evidence, ...] = ()) -> Row:
    kept = shown.model_dump(include={"rule_id", "version", "name", "risk"})
    return Row(**kept, status=status, observer="detector", note=note, evidence=evidence)


def _moved_on(edition: Document, original: PublishedDocument, changed: Changed) -> Evidence:
    words = " ".join("".join(part.source for part in changed.parts).split())
    name = original.name
    note = (
        f"Its original, {name}, now says “{words}”"
        if words
        else f"Its original, {name}, no longer says this."
    )
    return (edition.find(changed.earlier) or Evidence()).model_copy(update={"note": note})
