"""Rules and a text in, rows out: the one path for `check`, jobs, rechecks and trials of a rule."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from gates.decision.contracts import JobMemory, Views, compile_rows
from gates.decision.pool import PoolEntry, for_language, in_force
from rule_pool.detectors.base import Home, Origins
from rule_pool.documents import Document
from rule_pool.records import Observation, Observer, Row
from rule_pool.rules.allowances import with_allowances
from rule_pool.rules.detection import detect
from rule_pool.rules.rule import Rule
from tasks.check.known import Known
from tasks.check.unread import unknown_if_no_text, with_findings_lost_in_conversion, with_unread_parts

Judge = Callable[[Sequence[Rule]], Sequence[Observation]]
"""Gives a verdict on each rule, in order."""


class Observations:
    """What each observer has found in one text. These are kept in memory; a job keeps its own in the ledger."""

    def __init__(self) -> None:
        self._views: dict[tuple[str, str], dict[Observer, Observation]] = {}

    def add(self, observer: Observer, found: Iterable[Observation], agent: str = "") -> None:
        for seen in found:
            self._views.setdefault((seen.rule_id, seen.version), {})[observer] = seen

    def views(self) -> Mapping[tuple[str, str], Views]:
        """By rule id and version."""
        return self._views

    def has_verdict(self, observer: Observer, rule: Rule, agent: str = "") -> bool:
        return observer in self._views.get((rule.id, rule.version), {})

    def memory(self) -> JobMemory:
        return JobMemory()


class TextCheck:
    """One text under a pool of rules. Observers look at it in turn, and `rows` combines what they found."""

    def __init__(
        self,
        document: Document,
        pool: Mapping[str, PoolEntry],
        observations: Observations | None = None,
        known: Known | None = None,
    ) -> None:
        """Findings that are `known` are left out."""
        self.document, self.pool = document, for_language(pool, document)
        self.rules = in_force(self.pool)
        self.observations, self._known = observations or Observations(), known

    def detect(
        self,
        rules: Sequence[Rule] | None = None,
        *,
        home: Home | None = None,
        origins: Origins | None = None,
        published: bool = False,
        conversion: tuple[Document, Document] | None = None,
    ) -> list[Observation]:
        """Run the detectors of every rule, or of those given.

        A text that is `published` goes out with its code and comments, so red lines are sought there too.
        `conversion` is the file that it came from, as saved and as Markdown.
        """
        document, rules = self.document, self.rules if rules is None else rules
        found = detect(
            document, rules, origins=origins, home=home, new=self._known.new if self._known else None
        )
        if published:
            found = with_unread_parts(document, rules, found)
        if conversion:
            found = with_findings_lost_in_conversion(*conversion, rules, found)
        found = unknown_if_no_text(document, found)
        self.observations.add("detector", found)
        return found

    def judge(
        self, observer: Observer, judge: Judge, agent: str = "", *, leaving_out: Collection[str] = ()
    ) -> None:
        """Ask about each judged rule on which this observer has no verdict yet."""
        rules = [
            rule
            for rule in self.rules
            if rule.judged
            and rule.id not in leaving_out
            and not self.observations.has_verdict(observer, rule, agent)
        ]
        if rules:
            pairs = zip(rules, judge(rules), strict=True)
            self.add_verdicts(observer, (with_allowances(self.document, *pair) for pair in pairs), agent)

    def add_verdicts(self, observer: Observer, verdicts: Iterable[Observation], agent: str = "") -> None:
        found = unknown_if_no_text(self.document, verdicts)
        self.observations.add(observer, map(self._known.without_old, found) if self._known else found, agent)

    def rows(self) -> tuple[Row, ...]:
        """One for every rule. A rule that nobody tried is `unknown`, and has no observer."""
        return compile_rows(self.pool, self.observations.views(), self.observations.memory())


def try_rule(rule: Rule, document: Document, judge: Judge | None) -> Row:
    """One rule by itself, as on an example or a past text. No mask, path or opposite excuses it."""
    check = TextCheck(document, {rule.id: PoolEntry(rule)})
    check.detect()
    if judge:
        check.judge("reviewer", judge)
    return check.rows()[0]
