"""Today's rules against a live text, less what its approver was already shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from gates.decision.pool import PoolEntry, in_force
from rule_pool.detectors.base import Home, Origins
from rule_pool.detectors.links import Links
from rule_pool.detectors.sources import Sources
from rule_pool.documents import Document, fold, parse
from rule_pool.records import Format, Observation, Row, Status
from rule_pool.rules.rule import Rule
from tasks.check.known import Known, Marker
from tasks.check.text_check import Judge, TextCheck


@dataclass(frozen=True)
class LiveText:
    text: str
    """As it was approved."""
    format: Format
    by_hand: str | None
    """What stands in its place, after an edit by hand."""
    shown: Mapping[str, Row]
    """The contract that it went out with."""
    home: Home
    same_detectors: bool
    """The code that made that contract is today's."""

    @property
    def edited(self) -> bool:
        return self.by_hand is not None

    @cached_property
    def approved(self) -> Document:
        return parse(self.text, self.format)

    @cached_property
    def document(self) -> Document:
        """What readers see."""
        return self.approved if self.by_hand is None else parse(self.by_hand, self.format)


def has_rules_to_judge(live: LiveText, pool: Mapping[str, PoolEntry]) -> bool:
    rules = in_force(pool)
    settled = {} if live.edited else _shown(live, rules)
    return any(rule.judged and rule.id not in settled for rule in rules)


def new_breaches(
    live: LiveText, pool: Mapping[str, PoolEntry], origins: Origins | None, judge: Judge | None
) -> tuple[Row, ...]:
    """The rules with a new finding, and those that could not be checked."""
    rules = in_force(pool)
    shown = _shown(live, rules)
    settled = {} if live.edited else shown
    check = TextCheck(live.document, pool, known=_known(live, shown, pool.keys() - shown.keys()))
    for observer in ("detector", "reviewer"):
        check.observations.add(observer, map(_nothing_new, settled.values()))
    if fresh := [rule for rule in rules if rule.id not in settled]:
        check.detect(fresh, origins=origins, home=live.home, published=True)
    again = [
        rule for rule in rules if rule.id in settled and (not live.same_detectors or _looks_outside(rule))
    ]
    for seen in check.detect(again, origins=origins, home=live.home) if again else ():
        if seen.status == "unknown" and _was_left_to_a_person(settled[seen.rule_id]):
            check.observations.add("detector", [_nothing_new(seen)])
    if judge:
        check.judge("reviewer", judge)
    return tuple(row for row in check.rows() if row.status in ("violated", "unknown"))


def _shown(live: LiveText, rules: Sequence[Rule]) -> dict[str, Row]:
    """As with a ruling, what was shown counts only under the same version of its rule."""
    shown = {
        rule.id: row
        for rule in rules
        if (row := live.shown.get(rule.id)) and row.version == rule.version and row.observer
    }
    # An overruled rule is excused only while the rule that overruled it stays the same.
    return {id: row for id, row in shown.items() if not _was_overruled(row) or row.conflict in shown}


def _was_overruled(row: Row) -> bool:
    return row.status == "not_applicable" and bool(row.conflict)


def _known(live: LiveText, shown: Mapping[str, Row], new_rules: set[str]) -> Known:
    marker = Marker(live.approved)
    marks = {id: list(map(marker.mark, row.evidence)) for id, row in shown.items() if row.status != "applied"}
    sentences = {fold(sentence.text) for sentence in live.approved.sentences()} if live.edited else ()
    return Known(live.document, marks, sentences, new_rules)


def _looks_outside(rule: Rule) -> bool:
    return any(isinstance(check, Links | Sources) for check in rule.check)


def _was_left_to_a_person(row: Row) -> bool:
    return row.status == "unknown" or row.observer == "person"


def _nothing_new(seen: Observation) -> Observation:
    """A rule that did not apply must not now overrule its opposite."""
    status: Status = "not_applicable" if seen.status == "not_applicable" else "applied"
    return Observation(rule_id=seen.rule_id, version=seen.version, status=status)
