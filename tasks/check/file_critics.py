"""The critics' reading of one document outside any job. Nobody answers them, and nothing is kept."""

from collections.abc import Sequence

from rule_pool.documents import Document
from rule_pool.ledger.critic_thread import Exchange, Thread
from rule_pool.library.claims import claims_of
from rule_pool.library.source import Scope
from rule_pool.records import Observation
from rule_pool.rules.selection import applicable, critics_rule
from rule_pool.system.errors import InputError
from rule_pool.system.validation import fold_name
from rule_pool.workspace import Workspace
from tasks.check.critics import critics_verdict, hear
from tasks.check.document import Estimate
from tasks.evidence.handover import cited_sections
from tasks.evidence.library import open_library
from tasks.models.gateway import price
from tasks.models.roles import critics_for
from tasks.review.critics import MOST, Reading, questions
from tasks.review.guide import guide_for

_TOKENS_A_COMMENT = 100


class Panel:
    def __init__(self, workspace: Workspace, task_type: str) -> None:
        self._workspace, self._task_type = workspace, fold_name(task_type)
        self._critics = critics_for(workspace, self._task_type)
        if not self._critics:
            hint = 'Name some under [roles.default] in ruleproof.toml, as in critics = ["claude"].'
            raise InputError("No critics are set.", hint=hint)
        self._names = [critic.name for critic in self._critics]
        self._guide = guide_for(workspace.root, self._task_type)
        self.rule = critics_rule(workspace.settings.builtins, self._names, workspace.rules)

    def read(self, document: Document) -> tuple[Observation, Sequence[Exchange]]:
        """The verdict, in which each `must` is a finding, and every comment."""
        thread = Thread()
        for event in hear(self._critics, thread, "", lambda: self._reading(document)):
            thread.apply(event)
        return critics_verdict(self.rule, thread, self._names, document, ""), thread.exchanges

    def estimates(self, document: Document) -> list[Estimate]:
        reading, found = self._reading(document), []
        for critic in self._critics:
            for told in questions(critic, reading):
                size = len(critic.render("critique", **told))
                found.append(Estimate(1, size, price(critic.agent, size // 4, MOST * _TOKENS_A_COMMENT)))
        return found

    def _reading(self, document: Document) -> Reading:
        """With the sources that it cites, of those that are open to everyone."""
        workspace, sources = self._workspace, []
        if workspace.has_library:
            library = open_library(workspace)
            sources = cited_sections(claims_of(document, library.sources), library, Scope(workspace.today()))
        return Reading(
            document, self._guide, rules=applicable(workspace.rules, self._task_type), sources=sources
        )
