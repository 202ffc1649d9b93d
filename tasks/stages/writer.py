"""Making a job's revisions: the first draft, and each text that answers comments."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from gates.decision.job_rules import mask_of
from gates.decision.pool import PoolEntry, in_force, opposites
from rule_pool.documents import Document
from rule_pool.ledger.events.jobs import Author, Revised
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.ledger.journal import Journal
from rule_pool.library.footnotes import with_footnotes
from rule_pool.records import Comment, Evidence
from rule_pool.rules.selection import BRIEF, BUILT_IN, CLAIMS, MEANING
from rule_pool.system.files import check_size, digest
from rule_pool.workspace import Workspace
from tasks.editions.translating import translate
from tasks.evidence.form import Claims
from tasks.evidence.handover import hand_over
from tasks.evidence.job import research_brief, scope_of
from tasks.evidence.library import open_library
from tasks.models.model import Model
from tasks.models.roles import must_be_set
from tasks.models.unfinished import draft_reader
from tasks.models.whole_text import written
from tasks.revise.meaning import Rewrites
from tasks.revise.mending import mend
from tasks.revise.own_words import OwnWords
from tasks.revise.rewriting import Assignment, read_rewrite, rewriting_prompt
from tasks.stages.purpose import purpose_of
from tasks.stages.ranking import rank_rules


class JobWriter:
    """Each method stores the text that it makes, and returns its revision."""

    def __init__(
        self, workspace: Workspace, journal: Journal, pool: Mapping[str, PoolEntry], model: Model | None
    ) -> None:
        self._workspace, self._journal, self._pool, self._model = workspace, journal, pool, model
        self._job = journal.job

    def draft(self) -> tuple[str, Sequence[Comment]]:
        """Of a correction, also the brief with the writer's answer to it."""
        model, job, order = must_be_set(self._model, "writer"), self._job, self._job.order
        if order.edition and (order.edition.earlier or not order.base):
            text = translate(model, job, in_force(self._pool), self._workspace)
        elif order.base:
            return self._correct(model, job.document(order.base))
        else:
            text = written(
                model, job, "draft", model.render("draft", **self._briefing(model)), draft_reader()
            )
        return self._store(text, "writer"), ()

    def mend(self, document: Document, comments: Sequence[Comment]) -> tuple[str, Sequence[Comment]]:
        """Also returns every comment with its answer."""
        own, is_asked = OwnWords(self._job, document), any(one.decision == "open" for one in comments)
        assignment = self._assignment(document, purpose_of(self._job) + own.warning(), is_asked=is_asked)
        rewrites = Rewrites.behind(self._job, digest(document.source))
        if self._model and rewrites and any(one.rule_id == MEANING for one in comments):
            meaning = rewrites.for_the_writer(self._model, self._pool[MEANING].rule)
            assignment = replace(assignment, rules={**assignment.rules, MEANING: meaning})
        mended, author = mend(document, comments, self._model, assignment)
        return self._store(own.kept_in(mended.text), author, document, mended.unasked), mended.comments

    def _correct(self, model: Model, live: Document) -> tuple[str, Sequence[Comment]]:
        """A correction is a rewrite like any other, and its brief is the one comment."""
        job, comments = self._job, [Comment(rule_id=BRIEF, evidence=Evidence(note=self._job.order.brief))]
        if self._workspace.has_library:
            research_brief(self._workspace, self._journal, model)
        assignment = self._assignment(live, purpose_of(job) if job.order.edition else "", is_asked=True)
        prompt = rewriting_prompt(model, live, comments, assignment)
        corrected = written(model, job, "draft", prompt, partial(read_rewrite, live, comments, assignment))
        return self._store(corrected.text, "writer", live, corrected.unasked), corrected.comments

    def _assignment(self, document: Document, brief: str, *, is_asked: bool) -> Assignment:
        sources: list[Excerpt] = []
        if self._model and self._workspace.has_library and is_asked:
            sources = hand_over(self._journal, Claims(self._workspace, self._job, document))
        return Assignment(
            brief, {rule.id: rule for rule in in_force(self._pool)}, sources, self._job.is_the_writers
        )

    def add_footnotes(self) -> str:
        """They are made before anyone looks, so that what is approved is what goes out."""
        job = self._job
        return self._store(job.text, "detector", job.document()) if self._makes_footnotes else job.revision

    @property
    def _makes_footnotes(self) -> bool:
        is_markdown = self._job.formats.get(self._job.revision, "markdown") in ("markdown", "mdx")
        workspace = self._workspace
        return workspace.settings.publish.citations == "footnotes" and is_markdown and workspace.has_library

    def _store(
        self, text: str, author: Author, before: Document | None = None, unasked: tuple[str, ...] = ()
    ) -> str:
        if self._makes_footnotes:
            sources, scope = open_library(self._workspace).sources, scope_of(self._job)
            text = with_footnotes(text, {id: one for id, one in sources.items() if scope.may_see(one)})
        check_size(len(text.encode()), "the new revision")
        edited = digest(before.source) if before else ""
        event = Revised(revision=digest(text), text=text, author=author, before=edited, unasked=unasked)
        key = event.key_in(self._job.id)
        if (
            event.revision in self._job.texts
            and edited not in ("", event.revision)
            and event not in self._job.edits
        ):
            key += f"/{self._journal.turn}"  # going back to an earlier text is an edit too
        self._journal.append(event, key)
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
