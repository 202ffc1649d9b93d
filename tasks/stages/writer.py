"""Making a job's revisions: the first draft, and each text that answers comments."""

from collections.abc import Mapping, Sequence

from gates.decision.instructions import brief_of
from gates.decision.job_rules import mask_of
from gates.decision.pool import PoolEntry, in_force, opposites
from rule_pool.documents import Document
from rule_pool.ledger.events.jobs import Author, Revised
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.ledger.journal import Journal
from rule_pool.library.footnotes import with_footnotes
from rule_pool.records import Comment
from rule_pool.rules.selection import BUILT_IN, CLAIMS
from rule_pool.system.errors import InputError
from rule_pool.system.files import check_size, digest
from rule_pool.workspace import Workspace
from tasks.editions.translating import translate
from tasks.evidence.form import Claims
from tasks.evidence.handover import hand_over
from tasks.evidence.job import research_brief, scope_of
from tasks.evidence.library import open_library
from tasks.models.model import Model
from tasks.revise.mending import mend
from tasks.revise.own_words import OwnWords
from tasks.revise.rewriting import Assignment
from tasks.revise.writing import written
from tasks.stages.ranking import rank_rules


class JobWriter:
    """Each method stores the text that it makes, and returns its revision."""

    def __init__(
        self, workspace: Workspace, journal: Journal, pool: Mapping[str, PoolEntry], model: Model | None
    ) -> None:
        self._workspace, self._journal, self._pool, self._model = workspace, journal, pool, model
        self._job = journal.job

    def draft(self) -> str:
        if not (model := self._model):
            raise InputError("No writer is set.", hint="Name one under [roles.default] in ruleproof.toml.")
        job, order = self._job, self._job.order
        if order.edition and (order.edition.earlier or not order.base):
            text = translate(model, job, in_force(self._pool), self._workspace.settings)
        elif live := job.texts.get(order.base):
            text = written(
                model, job, "draft", model.render("correct", live=live, **self._briefing(model)), live
            )
        else:
            text = written(model, job, "draft", model.render("draft", **self._briefing(model)))
        return self._store(text, "writer")

    def mend(self, document: Document, comments: Sequence[Comment]) -> tuple[str, list[Comment]]:
        """Also returns every comment with its answer."""
        sources: list[Excerpt] = []
        if self._model and self._workspace.has_library and any(one.decision == "open" for one in comments):
            sources = hand_over(self._journal, Claims(self._workspace, self._job, document))
        rules = {rule.id: rule for rule in in_force(self._pool)}
        own = OwnWords(self._job, document)
        assignment = Assignment(brief_of(self._job) + own.warning(), rules, sources)
        mended = mend(document, comments, self._model, assignment)
        return self._store(own.kept_in(mended.text), mended.author), mended.comments

    def add_footnotes(self) -> str:
        """They are made before anyone looks, so that what is approved is what goes out."""
        return self._store(self._job.text, "detector") if self._makes_footnotes else self._job.revision

    @property
    def _makes_footnotes(self) -> bool:
        is_markdown = self._job.formats.get(self._job.revision, "markdown") in ("markdown", "mdx")
        workspace = self._workspace
        return workspace.settings.publish.citations == "footnotes" and is_markdown and workspace.has_library

    def _store(self, text: str, author: Author) -> str:
        if self._makes_footnotes:
            sources, scope = open_library(self._workspace).sources, scope_of(self._job)
            text = with_footnotes(text, {id: one for id, one in sources.items() if scope.may_see(one)})
        check_size(len(text.encode()), "the new revision")
        event = Revised(revision=digest(text), text=text, author=author)
        self._journal.append(event, event.key_in(self._job.id))
        return event.revision

    def _briefing(self, model: Model) -> dict[str, object]:
        """What the writer is told. Ranking decides only which L1 rules are explained in full."""
        job, workspace, pool = self._job, self._workspace, self._pool
        limit = workspace.settings.pipeline.explained_rules
        rules = [rule for rule in in_force(pool) if rule.source != BUILT_IN or rule.id == CLAIMS]
        minor = [rule for rule in rules if rule.risk == "L1"]
        if len(minor) > limit:
            minor = rank_rules(workspace, minor, job.order.brief, job.submitted)
        mentioned = {rule.id for rule in minor[limit:]}
        return {
            "brief": job.order.brief,
            "audience": job.order.audience,
            "explained": [rule for rule in rules if rule.id not in mentioned],
            "mentioned": minor[limit:],
            "warnings": {rule_id: entry.warnings for rule_id, entry in pool.items()},
            "conflicts": [(a.rule.id, b.rule.id, a.rank == b.rank) for a, b in opposites(pool)],
            "avoid": sorted(domain for domain, weight in mask_of(workspace, job).items() if weight < 0),
            "gaps": sorted(job.gaps),
            "material": research_brief(workspace, self._journal, model) if workspace.has_library else "",
        }
