"""Checking a job's revisions: the common check, and the built-in rules that only a job has."""

from collections.abc import Mapping
from functools import cache, partial

from gates.approval.replacing import Replaced, home_of
from gates.decision.job_rules import checks_claims
from gates.decision.judge_record import for_the_writer
from gates.decision.pool import PoolEntry, for_stages, in_force
from gates.decision.tiers import decide
from rule_pool.detectors.base import Origins
from rule_pool.detectors.sources import Sources
from rule_pool.documents import Document, parse
from rule_pool.ledger.journal import Journal
from rule_pool.ledger.rulings import flagged
from rule_pool.ledger.versions import live_version
from rule_pool.records import Comment, Stage
from rule_pool.rules.observations import observation
from rule_pool.rules.selection import BUILT_IN, CLAIMS, CRITICS, EDITION, MASK, MEANING
from rule_pool.system.files import digest
from rule_pool.text.changes import new_words
from rule_pool.workspace import Workspace
from tasks.check.critics import comments_for_the_writer, critics_verdict, hear
from tasks.check.text_check import TextCheck
from tasks.editions.alignment import Pair
from tasks.editions.checking import by_code, by_reviewer
from tasks.editions.differences import paired, uncompared
from tasks.evidence.checking import SupportCheck
from tasks.evidence.cited import record_cited
from tasks.evidence.form import Claims
from tasks.evidence.handover import sources_at_hand
from tasks.models.model import Model
from tasks.review.critics import FEWEST_NEW_WORDS, Reading
from tasks.review.guide import guide_for
from tasks.review.judging import judge
from tasks.revise.meaning import Rewrites
from tasks.revise.mending import open_comments
from tasks.revise.own_words import OwnWords
from tasks.stages.models import Models
from tasks.stages.observations import RecordedObservations
from tasks.stages.purpose import purpose_of


class JobChecker:
    def __init__(
        self, workspace: Workspace, journal: Journal, pool: Mapping[str, PoolEntry], models: Models
    ) -> None:
        self._workspace, self._journal, self._pool, self._models = workspace, journal, pool, models
        self._job = job = journal.job
        self._checks_claims = checks_claims(workspace, job)
        self._document = cache(job.document)

    def detect(self, revision: str, stage: Stage) -> TextCheck:
        """All that code can find, and the breaches that people flagged."""
        job, workspace, check = self._job, self._workspace, self._start(revision, stage)
        check.detect(
            origins=self._check_form(check) if self._checks_claims else None,
            home=home_of(workspace, job.order),
            published=True,
            conversion=self._conversion(revision),
        )
        if edition := job.order.edition:
            rule, glossary = self._pool[EDITION].rule, workspace.settings.glossary
            seen = by_code(rule, self._pairs(check), check.document, edition.language, glossary)
            check.observations.add("detector", [seen])
        if rewrites := Rewrites.behind(job, revision):
            check.observations.add("detector", [rewrites.by_code(self._pool[MEANING].rule)])
        check.observations.add("person", flagged(job, check.document, check.rules, workspace.settings.named))
        return check

    def held(self, revision: str, stage: Stage) -> TextCheck | None:
        """The check of a person's text, if its gate would hold. Then no model may see it yet."""
        check = self.detect(revision, stage)
        return check if decide(stage, check.rows()).held else None

    def held_edit_by_hand(self) -> TextCheck | None:
        """Likewise for the text that the writer is to correct, unless that has been approved."""
        order = self._job.order
        if order.revision or not order.base:
            return None
        live = live_version(self._workspace.ledger, order.name)
        return None if live and live.published.revision == order.base else self.held(order.base, "draft")

    def self_check(self, revision: str, *stages: Stage) -> None:
        """A `local/` writer makes none: it takes minutes over one, and gives no verdict that can be used."""
        writer = self._models.writer
        if writer and not writer.agent.is_local and self._job.authors[revision] == "writer":
            self._judge(self._start(revision, *stages), writer)

    def review(self, revision: str, stage: Stage) -> TextCheck:
        """Code, then the reviewer on whatever it has not yet judged in this text, and then the critics."""
        check, reviewer = self.detect(revision, stage), self._models.reviewer
        support = self._support(check) if self._checks_claims else None
        if reviewer:
            self._judge(check, reviewer, support)
        if reviewer and self._job.order.edition:
            self._compare_meaning(check, reviewer)
        if self._models.critics:
            self._hear_critics(check, revision, stage)
        if support and stage == "review" and self._is_to_be_revised(check):
            note = "Its claims are checked once the writer has answered the critics."
            check.observations.add("reviewer", [observation(self._pool[CLAIMS].rule, "unknown", note)])
        elif support:
            self._check_support(check, support, stage)
        views = check.observations.views()
        unjudged = [
            observation(rule, "unknown", f"no reviewer is set. {self._doubts(rule.id, check)}".strip(". "))
            for rule in check.rules
            if rule.judged
            and not {"reviewer", "auditor", "critic"} & views.get((rule.id, rule.version), {}).keys()
        ]
        check.observations.add("reviewer", unjudged)
        return check

    def comments(self, check: TextCheck) -> list[Comment]:
        """What the writer has to answer."""
        job, comments = self._job, open_comments(for_the_writer(check.rows(), check.observations.views()))
        flags = (views["person"] for views in check.observations.views().values() if "person" in views)
        flagged_words = {evidence for flag in flags for evidence in flag.evidence}
        comments = [_without_who_or_why(one) if one.evidence in flagged_words else one for one in comments]
        if self._models.critics:
            standing = [comment.evidence for comment in comments if comment.rule_id == CRITICS]
            comments = [comment for comment in comments if comment.rule_id != CRITICS]
            comments += comments_for_the_writer(job.thread, standing, check.document)
        return list(filter(OwnWords(job, check.document).leaves_to_the_writer, comments))

    def record_sources(self, document: Document) -> None:
        if self._workspace.has_library:
            record_cited(self._journal, Claims(self._workspace, self._job, document))

    def _is_to_be_revised(self, check: TextCheck) -> bool:
        """Checking claims now would send the sources twice, and a later round can still mend one."""
        has_rounds = self._models.writer and self._workspace.settings.pipeline.rounds > 1
        may_wait = has_rounds and self._pool[CLAIMS].rule.risk != "L3"
        return bool(may_wait) and any(comment.point for comment in self.comments(check))

    def _start(self, revision: str, *stages: Stage) -> TextCheck:
        observations = RecordedObservations(
            self._journal, revision, self._pool, self._workspace.settings.named
        )
        pool = for_stages(self._pool, *stages)
        if not Rewrites.behind(self._job, revision) and pool[MEANING].rule.source == BUILT_IN:
            del pool[MEANING]
        return TextCheck(self._document(revision), pool, observations)

    def _conversion(self, revision: str) -> tuple[Document, Document] | None:
        if (converted := self._job.conversions.get(revision)) and (saved := converted.saved_as):
            return parse(saved.original, saved.format), self._document(converted.revision)
        return None

    def _judge(self, check: TextCheck, model: Model, support: SupportCheck | None = None) -> None:
        agent = model.agent.identity
        apart = [
            rule.id
            for rule in check.rules
            if rule.source == BUILT_IN and rule.id in (CLAIMS, CRITICS, EDITION)
        ]
        rewrites = Rewrites.behind(self._job, digest(check.document.source))
        apart += [MEANING] if model.role == "writer" else []
        verdicts = partial(rewrites.judged if rewrites else judge, model, check.document)
        asking = partial(support.along_with, verdicts) if support else verdicts
        check.judge(model.role, asking, agent, leaving_out=apart)

    def _check_form(self, check: TextCheck) -> Origins:
        """Observe CLAIMS and MASK as far as code can. Returns each claim's number of independent sources."""
        claims = Claims(self._workspace, self._job, check.document)
        faults = {CLAIMS: claims.faults(), MASK: claims.leaks()}
        rules = [entry.rule for entry in self._pool.values()]
        found = (claims.observed(rule, faults[rule.id]) for rule in rules if rule.id in faults)
        check.observations.add("detector", found)
        return claims.origins() if any(isinstance(c, Sources) for rule in rules for c in rule.check) else []

    def _support(self, check: TextCheck) -> SupportCheck:
        claims, models = Claims(self._workspace, self._job, check.document), self._models
        return SupportCheck(claims, self._pool[CLAIMS].rule, self._journal, models.reviewer, models.auditor)

    def _check_support(self, check: TextCheck, support: SupportCheck, stage: Stage) -> None:
        comparison = next((row for row in check.rows() if row.rule_id == EDITION), None)
        for model, seen in support.run(stage, comparison):
            check.observations.add(
                model.role if model else "reviewer", [seen], model.agent.identity if model else ""
            )

    def _pairs(self, check: TextCheck) -> list[Pair]:
        """An edition's parts beside its original's."""
        edition = self._job.order.edition
        return paired(self._document(edition.revision), check.document) if edition else []

    def _doubts(self, rule_id: str, check: TextCheck) -> str:
        return uncompared(self._pairs(check)) if rule_id == EDITION else ""

    def _compare_meaning(self, check: TextCheck, reviewer: Model) -> None:
        rule, agent = self._pool[EDITION].rule, reviewer.agent.identity
        if not check.observations.has_verdict("reviewer", rule, agent):
            check.observations.add("reviewer", [by_reviewer(rule, self._pairs(check), reviewer)], agent)

    def _hear_critics(self, check: TextCheck, revision: str, stage: Stage) -> None:
        job, workspace, document, critics = self._job, self._workspace, check.document, self._models.critics
        rule, approved = self._pool[CRITICS].rule, Replaced.by(workspace, job).approved
        if approved and not job.thread.faults and new_words(approved, document.source) < FEWEST_NEW_WORDS:
            check.observations.add(
                "critic", [observation(rule, "not_applicable", "a small change to an approved text")]
            )
            return

        def reading() -> Reading:
            guide = guide_for(workspace.root, job.order.task_type)
            rules = [rule for rule in in_force(self._pool) if rule.source != BUILT_IN]
            sources = sources_at_hand(Claims(workspace, job, document)) if workspace.has_library else []
            return Reading(
                document, guide, purpose_of(job), job.order.audience, rules, sources, approved or ""
            )

        # A critic that could not be heard is tried again for as long as the writer could still answer it.
        for event in hear(critics, job.thread, revision, reading, in_full=stage != "publish"):
            self._journal.append(event)
        verdict = critics_verdict(rule, job.thread, [critic.name for critic in critics], document, revision)
        check.observations.add("critic", [verdict])


def _without_who_or_why(flag: Comment) -> Comment:
    evidence = flag.evidence.model_copy(update={"note": "A person found that these words break the rule."})
    return flag.model_copy(update={"evidence": evidence})
