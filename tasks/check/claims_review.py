"""Judging a text's claims outside a job. Each verdict is kept in a file, so that none is asked for twice."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from rule_pool.documents import Document
from rule_pool.ledger.events.evidence import ClaimVerdict, Judgement
from rule_pool.library.claim_cases import Case
from rule_pool.library.source import Scope
from rule_pool.records import Observation
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule
from rule_pool.system.errors import ServiceError
from rule_pool.system.files import digest, write_text
from rule_pool.workspace import Workspace
from tasks.evidence.citations import Citations
from tasks.evidence.library import library_of
from tasks.evidence.support import Support
from tasks.models.gateway import check_agent
from tasks.models.model import Model
from tasks.models.roles import model_for, must_be_set
from tasks.review.support import prompts_for


class ClaimsReview:
    """By the auditor if there is one, as before publishing."""

    def __init__(
        self, workspace: Workspace, task_type: str, document: Document, rule: Rule, audience: str
    ) -> None:
        model = model_for(workspace, "auditor", task_type) or model_for(workspace, "reviewer", task_type)
        self.model = must_be_set(model, "reviewer")
        self._workspace, self._document, self._rule = workspace, document, rule
        self._scope = Scope(workspace.today(), audience)

    def verdict(self) -> Observation:
        try:
            support = self._support()
            if support.fresh(self.model, support.open):
                check_agent(self.model.agent, self.model.root, writes=False)
            return support.judge(self.model, support.open)
        except ServiceError as error:
            return observation(self._rule, "unknown", str(error))

    def prompts(self) -> list[tuple[str, int]]:
        """Each with its number of claims, if every claim holds."""
        support = self._support()
        return prompts_for(self.model, support.fresh(self.model, support.open))

    def recall(self, model: Model, keys: Collection[str]) -> dict[str, ClaimVerdict]:
        found = {}
        for key in keys:
            with suppress(OSError, ValidationError):
                found[key] = ClaimVerdict.model_validate_json(self._path(model, key).read_bytes())
        return found

    def keep(self, model: Model, judgements: Sequence[Judgement], shown: Sequence[Case]) -> None:
        for one in judgements:
            if one.verdict.status != "unknown":
                write_text(self._path(model, one.case), one.verdict.model_dump_json(), private=True)

    def _support(self) -> Support:
        library = library_of(self._workspace)
        claims = Citations(self._document, library, self._scope, library.sync().problems)
        return Support(claims, self._rule, self)

    def _path(self, model: Model, key: str) -> Path:
        name = digest(model.agent.identity, model.agent.api_base or "", self._scope.audience, key)
        return self._workspace.cache_folder() / "verdicts" / "claims" / f"{name}.json"
