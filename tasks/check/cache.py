"""The reviewer's verdicts outside a job, kept by text, rule version and cases so that none is asked for twice."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from rule_pool.documents import Document
from rule_pool.records import Observation
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule
from rule_pool.system.errors import ServiceError
from rule_pool.system.files import digest, write_text
from rule_pool.workspace import Workspace
from tasks.models.gateway import check_agent
from tasks.models.model import Model
from tasks.models.roles import model_for, must_be_set
from tasks.review.judging import Question, unweighed_verdicts

_STORED = TypeAdapter(dict[str, Observation])


class CachedReviewer:
    def __init__(
        self,
        workspace: Workspace,
        task_type: str,
        document: Document,
        *,
        trial: bool = False,
        model: Model | None = None,
    ) -> None:
        """In a `trial` the document is a golden case: it is kept from the judge, whose record is not consulted."""
        model = must_be_set(model or model_for(workspace, "reviewer", task_type), "reviewer")
        self.model = model.without_case(document.source) if trial else model
        self._document, self._trial = document, trial
        prompt = Question((), document.source, 1, 1).prompt(model)
        definitions = dict.fromkeys(said for rule in workspace.rules for said in rule.definitions)
        name = digest(
            model.agent.identity,
            model.agent.api_base or "",
            prompt,
            document.source,
            *definitions,
            model.reads_with,
        )
        self._path = workspace.cache_folder() / "verdicts" / f"{name}.json"
        self._known: dict[str, Observation] = {}
        with suppress(OSError, ValidationError):
            self._known = _STORED.validate_json(self._path.read_bytes())

    def unjudged(self, rules: Sequence[Rule]) -> list[Rule]:
        return [rule for rule in rules if self._key(rule) not in self._known]

    def judge(self, rules: Sequence[Rule]) -> list[Observation]:
        if fresh := self.unjudged(rules):
            try:
                check_agent(self.model.agent, self.model.root, writes=False)
                verdicts = unweighed_verdicts(self.model, self._document, fresh)
            except ServiceError as error:
                failed = {rule.id: observation(rule, "unknown", str(error)) for rule in fresh}
                return [failed.get(rule.id) or self._weighed(rule) for rule in rules]
            self._known |= zip(map(self._key, fresh), verdicts, strict=True)
            settled = {key: seen for key, seen in self._known.items() if seen.status != "unknown"}
            write_text(self._path, _STORED.dump_json(settled).decode(), private=True)
        return list(map(self._weighed, rules))

    def _weighed(self, rule: Rule) -> Observation:
        seen = self._known[self._key(rule)]
        return seen if self._trial else self.model.weighed(self._document, rule, seen)

    def _key(self, rule: Rule) -> str:
        return digest(rule.id, rule.version, self.model.casebook().digest_of(rule))
