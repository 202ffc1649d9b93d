"""Making a model for a role. How it judges and how it revises is chosen here, once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from gates.decision.judge_record import disbelieved, weigh
from rule_pool.documents import Document
from rule_pool.health.casebook import Casebook
from rule_pool.ledger.critic_thread import Exchange
from rule_pool.ledger.events.calls import Reply
from rule_pool.ledger.events.critics import SecondLook
from rule_pool.ledger.events.evidence import Verdict
from rule_pool.library.claim_cases import Case
from rule_pool.records import Comment, JudgeRecord, Observation, Role
from rule_pool.rules.rule import Rule
from rule_pool.rules.selection import BUILT_IN
from rule_pool.settings.agents import Agent, infer_family
from rule_pool.settings.pipeline import Pipeline
from rule_pool.system.errors import InputError, ServiceError
from rule_pool.system.secrets import redact
from rule_pool.workspace import Workspace
from tasks.asking.asker import Asker, BudgetSpentError, Call, Meter
from tasks.models.failures import TooLongError
from tasks.models.gateway import check_agent, complete
from tasks.models.local import PREFIX, name_or_folder
from tasks.models.local.claims import judge_by_entailment
from tasks.models.local.hub import kind_of
from tasks.review import critics, judging, support
from tasks.review.examples import likeness_to_breaches, with_nearest_cases
from tasks.revise import answering, rewriting
from tasks.revise.edits import Edit

if TYPE_CHECKING:
    from tasks.models.local.learning import LearningJudge

T = TypeVar("T")

_LEAST_CONTEXT = 1500  # characters; the instructions alone take half of that


@dataclass(frozen=True)
class Model(Asker):
    """A chat model, which is asked in words and answers in JSON."""

    barred_families: frozenset[str] = frozenset()
    """For the writer, the families that check it; for those, the writer's."""
    casebook: Callable[[], Casebook] = Casebook
    """It is read when a rule is first judged."""

    def complete(self, call: Call) -> Reply:
        try:
            reply = complete(self.agent, self.root, call)
        except TooLongError as error:
            error.characters = len(call.prompt)
            raise
        answered = infer_family(reply.model)
        if answered in self.barred_families and answered != infer_family(self.agent.model):
            what = f"{reply.model} answered in its place, and that family has another role."
            raise ServiceError(what, where=self.agent.model, hint="Turn off the endpoint's fallbacks.")
        return reply

    @property
    def chats(self) -> bool:
        return True

    @property
    def reads_with(self) -> str:
        """What else its verdicts depend on, besides the agent, the rule and its cases."""
        return ""

    def judge(self, document: Document, rules: Sequence[Rule]) -> list[Observation]:
        """An observation for every rule, in order. Only a provider's failure is raised; the rest is `unknown`."""
        verdicts = self.verdicts(document, rules) if rules else []
        return [self.weighed(document, rule, seen) for rule, seen in zip(rules, verdicts, strict=True)]

    def verdicts(self, document: Document, rules: Sequence[Rule]) -> list[Observation]:
        """What the model says, before its record has decided whether a pass is believed."""
        shown = with_nearest_cases(rules, self.casebook(), document)
        return self._until_it_fits(lambda model: judging.judge(model, document, shown))

    def weighed(self, document: Document, rule: Rule, seen: Observation) -> Observation:
        # A self-check clears nothing anyway, and the built-in rules have no cases.
        if self.role == "writer" or rule.source == BUILT_IN:
            return seen
        # A model small enough to run here passes nothing until it has a record, whatever its kind.
        seen = weigh(seen, self.record(rule), self.casebook().limits, chats=not self.agent.is_local)
        gap = self.gap_in_record(rule, document) if seen.status == "applied" else ""
        return disbelieved(seen, gap) if gap else seen

    def gap_in_record(self, rule: Rule, document: Document | None = None) -> str:
        """Why a good record does not speak for this rule or text, or nothing. It loads no model."""
        return ""

    def record(self, rule: Rule) -> JudgeRecord | None:
        return self.known_record(rule)

    def known_record(self, rule: Rule) -> JudgeRecord | None:
        """Without loading or asking any model."""
        return self.casebook().calibrated(self.agent.identity, rule)

    def doubts(self, rule: Rule, texts: Sequence[str]) -> list[float]:
        """Higher where a label would teach more. A chat model gives no odds, so likely breaches come first."""
        return likeness_to_breaches(rule, self.casebook(), texts)

    def without_case(self, text: str) -> Self:
        """The same judge, had it never been shown or taught this text."""
        casebook = self.casebook().without(text)
        return replace(self, casebook=lambda: casebook)

    def judge_claims(self, cases: Sequence[Case], statements: Sequence[str] = ()) -> list[Verdict]:
        """A verdict for each case, in order. The cases must not contradict the text's other `statements`."""
        return self._until_it_fits(lambda model: support.judge_claims(model, cases, statements))

    def mend_passages(self, edits: Sequence[Edit], assignment: rewriting.Assignment) -> None:
        def mend(model: Model) -> None:
            rewriting.mend_passages(model, [edit for edit in edits if edit.decision == "open"], assignment)

        self._until_it_fits(mend)

    def rewrite(self, whole: Edit, assignment: rewriting.Assignment) -> None:
        if words := self._until_it_fits(lambda model: rewriting.ask_for_whole(model, whole, assignment)):
            whole.accept(words, "rewritten")

    def answer_all(
        self, text: str, comments: Sequence[Comment], assignment: rewriting.Assignment
    ) -> answering.Revised | None:
        return self._until_it_fits(lambda model: answering.answer_all(model, text, comments, assignment))

    def criticise(self, reading: critics.Reading) -> critics.Critique:
        """A critic that is down fails no job: the request names it."""
        try:
            return self._until_it_fits(lambda model: critics.criticise(model, reading))
        except ServiceError as error:
            return critics.Critique(fault=redact(str(error)))

    def reconsider(self, reading: critics.Reading, exchanges: Sequence[Exchange]) -> list[SecondLook]:
        try:
            return self._until_it_fits(lambda model: critics.reconsider(model, reading, exchanges))
        except ServiceError:
            return []

    def _until_it_fits(self, work: Callable[["Model"], T]) -> T:
        """Only the provider can count its tokens. When it finds too many, the work is done in smaller parts."""
        try:
            return work(self)
        except TooLongError as error:
            context = min(self.agent.context_characters, error.characters) * 2 // 3
            if context < _LEAST_CONTEXT:
                raise
        narrower = replace(self, agent=self.agent.model_copy(update={"context_characters": context}))
        return narrower._until_it_fits(work)


@dataclass(frozen=True)
class LocalModel(Model):
    """A model in this process. If it is an entailment model, it is the taught judge and is not asked in words."""

    embedder: Agent | None = None
    """The workspace's, if it is local: the judge reads each sentence with it too."""

    @property
    def chats(self) -> bool:
        return kind_of(name_or_folder(self.agent.model, self.root)) != "entailment"

    @property
    def reads_with(self) -> str:
        return self._learner.method

    def verdicts(self, document: Document, rules: Sequence[Rule]) -> list[Observation]:
        if self.chats:
            return super().verdicts(document, rules)
        try:
            return self._learner.verdicts(document, rules)
        except BudgetSpentError as spent:
            return [judging.observation(rule, "unknown", spent.what) for rule in rules]

    def record(self, rule: Rule) -> JudgeRecord | None:
        return super().known_record(rule) if self.chats else self._learner.record(rule)

    def known_record(self, rule: Rule) -> JudgeRecord | None:
        return self._learner.known_record(rule) or super().known_record(rule)

    def gap_in_record(self, rule: Rule, document: Document | None = None) -> str:
        return self._learner.gap_in_record(rule, document)

    def doubts(self, rule: Rule, texts: Sequence[str]) -> list[float]:
        return super().doubts(rule, texts) if self.chats else self._learner.doubts(rule, texts)

    @cached_property
    def _learner(self) -> "LearningJudge":
        from tasks.models.local.learning import LearningJudge  # it imports numpy

        return LearningJudge(self, self.casebook(), self.embedder)

    def judge_claims(self, cases: Sequence[Case], statements: Sequence[str] = ()) -> list[Verdict]:
        if self.chats:
            return super().judge_claims(cases, statements)
        try:
            return judge_by_entailment(self, cases, statements)
        except BudgetSpentError as spent:
            return [Verdict(status="unknown", reason=spent.what) for _ in cases]


def make_model(
    name: str,
    agent: Agent,
    role: Role,
    root: Path,
    meter: Meter | None = None,
    limits: Pipeline | None = None,
) -> Model:
    limits = limits or Pipeline()
    if not agent.is_local:
        return Model(name, agent, role, root, meter, limits)
    if "batch_edits" not in agent.model_fields_set:
        agent = agent.model_copy(update={"batch_edits": False})
    one_at_a_time = limits.model_copy(update={"concurrency": 1})  # a call already uses every core
    return LocalModel(name, agent, role, root, meter, one_at_a_time)


def model_named(workspace: Workspace, name: str, role: Role, meter: Meter | None = None) -> Model:
    """One of the workspace's agents, with the golden cases to learn from."""
    settings = workspace.settings
    model = make_model(name, settings.agents[name], role, workspace.root, meter, settings.pipeline)
    if isinstance(model, LocalModel) and (embedder := settings.library.embedder).startswith(PREFIX):
        model = replace(model, embedder=Agent(model=embedder, family="embedder"))
    return replace(model, casebook=cache(partial(Casebook.read, workspace)))


def model_for(workspace: Workspace, role: Role, task_type: str, meter: Meter | None = None) -> Model | None:
    settings = workspace.settings
    if not (name := settings.agent_name(role, task_type)):
        return None
    others: tuple[Role, ...] = ("reviewer", "auditor") if role == "writer" else ("writer",)
    agents = (settings.agents.get(settings.agent_name(other, task_type)) for other in others)
    barred = frozenset(agent.family for agent in agents if agent)
    if role == "writer":
        barred |= {settings.agents[critic].family for critic in settings.critics(task_type)}
    model = model_named(workspace, name, role, meter)
    return model if model.agent.is_local else replace(model, barred_families=barred)


def critics_for(workspace: Workspace, task_type: str, meter: Meter | None = None) -> list[Model]:
    settings = workspace.settings
    writer = settings.agents.get(settings.agent_name("writer", task_type))
    barred = frozenset([writer.family] if writer else [])
    models = (model_named(workspace, name, "critic", meter) for name in settings.critics(task_type))
    return [model if model.agent.is_local else replace(model, barred_families=barred) for model in models]


def required(writer: Model | None) -> Model:
    """Refuse, before any call, a writer that is not set or could not write."""
    if not writer:
        raise InputError("No writer is set.", hint="Name one under [roles.default] in ruleproof.toml.")
    check_agent(writer.agent, writer.root, writes=True)
    return writer
