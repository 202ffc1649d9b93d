"""Teaching a rule from the user's own sentences, starting with those that the judge is least sure of."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from rule_pool.documents import Document
from rule_pool.health.golden import Case, one_line
from rule_pool.health.wordings import add_cases
from rule_pool.records import JudgeRecord
from rule_pool.rules.rule import Rule
from rule_pool.rules.sensitive import Secrets
from rule_pool.system.errors import InputError
from rule_pool.workspace import Workspace
from tasks.evolution.measuring import verdict_on
from tasks.evolution.models import model_of
from tasks.models.gateway import check_agent
from tasks.models.meter import PoolMeter
from tasks.models.model import Model
from tasks.models.parallel import parallel_map
from tasks.models.roles import model_named, must_be_set

MOST_SENTENCES = 2000
"""Of more, a sample is read."""
ROUND = 8
"""The sentences that a model labels before the judge is fitted again."""


class Teaching:
    """Each label is saved as it is given, so stopping at any point loses nothing."""

    def __init__(self, workspace: Workspace, rule: Rule, documents: Iterable[Document]) -> None:
        if not rule.judged:
            hint = "Set `judge: true` in its entry to have a model judge it too."
            raise InputError(f"{rule.id} is checked by detectors alone, which do not learn.", hint=hint)
        self._workspace, self._rule = workspace, rule
        self.judge = self._fresh_judge()
        known = {one_line(case.text) for case in self.judge.casebook().of(rule)}
        texts = (text for document in documents for text in _without_secrets(workspace, document))
        new = [text for text in dict.fromkeys(texts) if text not in known and any(map(str.isalpha, text))]
        if not new:
            raise InputError("These files hold no sentence that is not a case already.", hint="Name others.")
        self.waiting = Random(0).sample(new, min(len(new), MOST_SENTENCES))

    def take(self, count: int) -> list[str]:
        """The sentences most worth labelling now. None is offered twice."""
        if not self.waiting:
            return []
        doubts = dict(zip(self.waiting, self.judge.doubts(self._rule, self.waiting), strict=True))
        self.waiting.sort(key=doubts.__getitem__, reverse=True)
        taken, self.waiting = self.waiting[:count], self.waiting[count:]
        return taken

    def learn(self, cases: Sequence[Case]) -> None:
        add_cases(self._workspace, self._rule, cases)
        self.judge = self._fresh_judge()

    def record(self) -> JudgeRecord | None:
        return self.judge.record(self._rule)

    def teacher(self, name: str) -> Model:
        agents = self._workspace.settings.agents
        if name not in agents:
            raise InputError(f"No agent is named {name!r}.", hint=f"The agents are {', '.join(agents)}.")
        if agents[name].identity == self.judge.agent.identity:
            raise InputError(f"{name} is the judge, and cannot teach itself.", hint="Name a stronger agent.")
        check_agent(agents[name], self._workspace.root, writes=False)
        return model_named(self._workspace, name, "reviewer", PoolMeter(self._workspace.ledger))

    def labelled_by(self, teacher: Model, count: int) -> Iterator[list[Case]]:
        """Round by round, the cases that were saved. A sentence with no clear verdict is left out."""

        def label(text: str) -> Case | None:
            if (violated := verdict_on(teacher, self._rule, text)) is None:
                return None
            return Case(self._rule, text, violated, "taught", model_labelled=True, by=teacher.agent.identity)

        while count > 0 and (texts := self.take(min(count, ROUND))):
            count -= len(texts)
            cases = list(filter(None, parallel_map(label, texts, teacher.limits.concurrency)))
            if not cases:
                raise InputError(f"{teacher.name} gave no usable verdict.", hint="Name a stronger agent.")
            self.learn(cases)
            yield cases

    def _fresh_judge(self) -> Model:
        return must_be_set(model_of(self._workspace, "reviewer", self._rule), "reviewer")


def _without_secrets(workspace: Workspace, document: Document) -> Iterator[str]:
    secrets = Secrets.under(workspace.rules).matched_in(document)
    return (one_line(one.text) for one in document.sentences() if not secrets.spans(one.text))
