"""What one step works with: the job, its rules, its models, and the ways to look at a revision."""

from collections.abc import Sequence
from datetime import datetime

from gates.approval.replacing import home_of
from gates.decision.contracts import compile_rows, history_of, views_of
from gates.decision.instructions import amended, brief_of, has_supplied_text
from gates.decision.job_rules import mask_of, rules_of
from gates.decision.pool import PoolEntry, for_language, in_force
from rule_pool.detectors.base import Origins
from rule_pool.detectors.sources import Sources
from rule_pool.documents import Document, parse
from rule_pool.ledger.events.jobs import Author, Observed, Revised
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.ledger.job import Job
from rule_pool.ledger.rulings import flagged
from rule_pool.library.footnotes import with_footnotes
from rule_pool.records import Comment, Observation, Observer, Row, Stage
from rule_pool.rules.detection import detect
from rule_pool.rules.selection import BRIEF, BUILT_IN, CLAIMS, CRITICS, EDITION, EDITOR, MASK, in_stage
from rule_pool.system.errors import InputError
from rule_pool.system.files import check_size, digest
from rule_pool.workspace import Workspace
from tasks.asking.meter import JobMeter
from tasks.check.unread import unless_empty, with_original, with_unread_parts
from tasks.editions.alignment import Pair
from tasks.editions.checking import by_code, by_reviewer
from tasks.editions.differences import paired
from tasks.evidence.checking import SupportCheck
from tasks.evidence.form import Claims
from tasks.evidence.handover import hand_over, sources_at_hand
from tasks.evidence.job import scope_of
from tasks.evidence.library import open_library
from tasks.evolution.versions import record_versions
from tasks.models.model import Model, critics_for, model_for
from tasks.review.allowances import with_allowances
from tasks.review.critics import Reading
from tasks.review.guide import guide_for
from tasks.review.judging import observation
from tasks.review.points import comments_for_the_writer, critics_verdict
from tasks.revise.mending import may_change_supplied_text, mend, open_comments
from tasks.revise.rewriting import Assignment
from tasks.stages.critics import hear


class Workbench:
    """Everything it records has a key made of its content, so a step that runs twice records it once."""

    def __init__(self, workspace: Workspace, job: Job, now: datetime) -> None:
        self.workspace, self.ledger, self.settings = workspace, workspace.ledger, workspace.settings
        if any(digest(text) != revision for revision, text in job.texts.items()):
            raise InputError(
                "A stored text no longer matches its digest.", hint="Run `ruleproof ledger verify`."
            )
        self.job, self.turn, self.now = job, job.turn, now
        self.terms = rules_of(workspace, job, workspace.today(now))
        self.standings = amended(self.terms, job, self.settings.builtins)
        self.mask = mask_of(workspace, job)
        meter = JobMeter(self.ledger, job, self.settings.budget)
        self.writer = model_for(workspace, "writer", job.order.task_type, meter)
        self.reviewer = model_for(workspace, "reviewer", job.order.task_type, meter)
        self.auditor = model_for(workspace, "auditor", job.order.task_type, meter)
        self.critics = critics_for(workspace, job.order.task_type, meter)
        self._documents: dict[str, Document] = {}

    def pool(self, *stages: Stage) -> dict[str, PoolEntry]:
        return {
            rule_id: entry
            for rule_id, entry in self.standings.items()
            if any(in_stage(entry.rule, stage) for stage in stages)
        }

    def pool_for(self, revision: str, *stages: Stage) -> dict[str, PoolEntry]:
        return for_language(self.pool(*stages), self.document(revision))

    def document(self, revision: str) -> Document:
        if revision not in self._documents:
            self._documents[revision] = parse(self.job.texts[revision], self.job.formats[revision])
        return self._documents[revision]

    def store(self, text: str, author: Author) -> str:
        if self._makes_footnotes:
            sources, scope = open_library(self.workspace).sources, scope_of(self.job)
            text = with_footnotes(text, {id: one for id, one in sources.items() if scope.may_see(one)})
        check_size(len(text.encode()), "the new revision")
        event = Revised(revision=digest(text), text=text, author=author)
        self.ledger.append(event, job=self.job.id, key=event.key_in(self.job.id), now=self.now)
        self.job.catch_up(self.ledger)
        return event.revision

    def footnoted(self, revision: str) -> str:
        """Footnotes are made before anyone looks, so that what is approved is what goes out."""
        return self.store(self.job.texts[revision], "detector") if self._makes_footnotes else revision

    @property
    def _makes_footnotes(self) -> bool:
        is_markdown = self.job.formats.get(self.job.revision, "markdown") in ("markdown", "mdx")
        return self.settings.publish.citations == "footnotes" and is_markdown and self.workspace.has_library

    def observe(
        self,
        revision: str,
        observer: Observer,
        observations: Sequence[Observation],
        model: Model | None = None,
    ) -> None:
        """Record whatever is new in these observations."""
        agent = model.agent.identity if model else ""
        known = self._seen(revision, observer, agent)
        if fresh := tuple(seen for seen in observations if known.get((seen.rule_id, seen.version)) != seen):
            event = Observed(revision=revision, observer=observer, agent=agent, observations=fresh)
            key = f"observed/{self.job.id}/{self.turn}/{digest(event.model_dump_json())[:24]}"
            with self.ledger.writing() as ledger:
                record_versions(ledger, (self.standings[seen.rule_id].rule for seen in fresh), self.now)
                ledger.append(event, job=self.job.id, key=key, now=self.now)
            self.job.catch_up(self.ledger)

    def detect(self, revision: str, stage: Stage) -> None:
        origins = self._check_form(revision) if self.workspace.has_library else None
        document, rules = self.document(revision), in_force(self.pool_for(revision, stage))
        found = detect(document, rules, origins=origins, home=home_of(self.workspace, self.job.order))
        found = with_unread_parts(document, rules, found)
        if (converted := self.job.conversions.get(revision)) and (saved := converted.saved_as):
            original = parse(saved.original, saved.format)
            found = with_original(original, self.document(converted.revision), rules, found)
        if edition := self.job.order.edition:
            rule, pairs = self.standings[EDITION].rule, self._beside_original(revision)
            found = [*found, by_code(rule, pairs, document, edition.language, self.settings.glossary)]
        self.observe(revision, "detector", found)
        self.observe(revision, "person", list(flagged(self.job, document, rules)))

    def self_check(self, revision: str, *stages: Stage) -> None:
        if self.writer and self.job.authors[revision] == "writer":
            self._judge(self.writer, revision, stages)

    def review(self, revision: str, stage: Stage) -> None:
        """Detectors, the reviewer on each judged rule that it has not yet judged in this text, and the critics."""
        self.detect(revision, stage)
        if self.reviewer:
            self._judge(self.reviewer, revision, [stage])
        if self.workspace.has_library:
            self._check_support(revision, full=stage != "review")
        if self.reviewer and self.job.order.edition:
            self._compare_meaning(self.reviewer, revision)
        if self.critics:
            self._hear_critics(revision, stage)
        views = views_of(self.job.observed, revision)
        unjudged = [
            Observation(rule_id=rule.id, version=rule.version, status="unknown", note="no reviewer is set")
            for rule in in_force(self.pool_for(revision, stage))
            if rule.judged
            and not {"reviewer", "auditor", "critic"} & views.get((rule.id, rule.version), {}).keys()
        ]
        self.observe(revision, "reviewer", unjudged)

    def rows(self, revision: str, stage: Stage) -> tuple[Row, ...]:
        views = views_of(self.job.observed, revision)
        return compile_rows(self.pool_for(revision, stage), views, history_of(self.job, revision))

    def comments(self, revision: str, rows: Sequence[Row]) -> list[Comment]:
        """What the writer has to answer."""
        comments = open_comments(rows)
        if self.critics:
            standing = [comment.evidence for comment in comments if comment.rule_id == CRITICS]
            comments = [comment for comment in comments if comment.rule_id != CRITICS]
            comments += comments_for_the_writer(self.job.thread, standing, self.document(revision))
        return list(filter(may_change_supplied_text, comments)) if has_supplied_text(self.job) else comments

    def mend(self, revision: str, comments: Sequence[Comment]) -> tuple[str, list[Comment]]:
        """The new revision, and every comment with its answer."""
        sources: list[Excerpt] = []
        if self.writer and self.workspace.has_library and any(one.decision == "open" for one in comments):
            sources = hand_over(self.ledger, self._claims(revision), self.now)
        rules = {rule.id: rule for rule in in_force(self.standings)}
        assignment = Assignment(brief_of(self.job), rules, sources)
        mended = mend(self.document(revision), comments, self.writer, assignment)
        return self.store(mended.text, mended.author), mended.comments

    def _claims(self, revision: str) -> Claims:
        return Claims(self.workspace, self.job, self.document(revision))

    def _beside_original(self, revision: str) -> list[Pair]:
        assert self.job.order.edition
        return paired(self.document(self.job.order.edition.revision), self.document(revision))

    def _compare_meaning(self, reviewer: Model, revision: str) -> None:
        rule = self.standings[EDITION].rule
        seen = self._seen(revision, "reviewer", reviewer.agent.identity).get((rule.id, rule.version))
        if not seen or (self.job.second_look and seen.status == "unknown"):
            self.observe(
                revision, "reviewer", [by_reviewer(rule, self._beside_original(revision), reviewer)], reviewer
            )

    def _hear_critics(self, revision: str, stage: Stage) -> None:
        job, document = self.job, self.document(revision)

        def reading() -> Reading:
            guide = guide_for(self.workspace.root, job.order.task_type)
            rules = [rule for rule in in_force(self.standings) if rule.source != BUILT_IN]
            sources = sources_at_hand(self._claims(revision)) if self.workspace.has_library else []
            return Reading(document, guide, brief_of(job), job.order.audience, rules, sources)

        hear(self.ledger, job, self.critics, revision, stage, reading, self.now)
        names = [critic.name for critic in self.critics]
        verdict = critics_verdict(self.standings[CRITICS].rule, job.thread, names, document, revision)
        self.observe(revision, "critic", [verdict])

    def _check_form(self, revision: str) -> Origins:
        """Observe CLAIMS and MASK as far as code can. Returns each claim's number of independent sources."""
        claims = self._claims(revision)
        faults = {CLAIMS: claims.faults(), MASK: claims.leaks(self.mask, self.settings.experience)}
        rules = [entry.rule for entry in self.standings.values()]
        self.observe(
            revision, "detector", [claims.observed(r, faults[r.id]) for r in rules if r.id in faults]
        )
        return claims.origins() if any(isinstance(c, Sources) for rule in rules for c in rule.check) else []

    def _check_support(self, revision: str, *, full: bool) -> None:
        claims = self._claims(revision)
        check = SupportCheck(claims, self.standings[CLAIMS].rule, self.ledger, self.settings, self.now)
        for model, seen in check.run(self.reviewer, self.auditor, full=full):
            self.observe(revision, model.role if model else "reviewer", [seen], model)

    def _judge(self, model: Model, revision: str, stages: Sequence[Stage]) -> None:
        known = self._seen(revision, model.role, model.agent.identity)
        pool = self.pool_for(revision, *stages)
        checked_apart = [CLAIMS, CRITICS] if self.critics else [CLAIMS]
        if self.job.order.edition:
            checked_apart.append(EDITION)
        judged = [rule for rule in in_force(pool) if rule.judged and rule.id not in checked_apart]
        if self.job.second_look and model.role == "reviewer":
            known = {key: seen for key, seen in known.items() if seen.status != "unknown"}
        rules = [rule for rule in judged if (rule.id, rule.version) not in known]
        document = self.document(revision)
        beyond_it = (BRIEF, EDITOR) if self.job.instructions and not model.weighs_instructions else ()
        verdicts = model.judge(document, [rule for rule in rules if rule.id not in beyond_it])
        why = "a small local model cannot weigh an editor's instruction"
        verdicts += (observation(rule, "unknown", why) for rule in rules if rule.id in beyond_it)
        self.observe(
            revision, model.role, unless_empty(document, with_allowances(document, rules, verdicts)), model
        )

    def _seen(self, revision: str, observer: Observer, agent: str) -> dict[tuple[str, str], Observation]:
        own = (event for event in self.job.observed if (event.observer, event.agent) == (observer, agent))
        return {key: views[observer] for key, views in views_of(own, revision).items()}
