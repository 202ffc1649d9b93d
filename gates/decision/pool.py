"""The rules as they apply to one task today: precedence, masks and warnings. All derived, never typed."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from rule_pool.documents import Document
from rule_pool.records import Stage
from rule_pool.rules.rule import Rule, TrackRecord
from rule_pool.rules.selection import applicable, in_paths, in_stage
from rule_pool.settings.pipeline import Experience
from rule_pool.system.errors import InputError
from rule_pool.system.validation import fold_name
from rule_pool.text.language import NAMES, is_written_in
from rule_pool.workspace import Workspace


@dataclass(frozen=True)
class PoolEntry:
    rule: Rule
    record: TrackRecord = field(default_factory=TrackRecord)
    """The manifest's record, with the ledger's feedback added."""
    precedence: int = 2
    """From 0 to 4; the lower wins."""
    masked: bool = False
    warnings: tuple[str, ...] = ()
    out_of_scope: str = ""
    """Why its `paths` or `language` leave out the text at hand."""

    @property
    def binds(self) -> bool:
        return not self.masked and not self.out_of_scope

    @property
    def rank(self) -> tuple[int, bool]:
        return self.precedence, self.rule.line == "individual"

    def as_json(self) -> dict[str, object]:
        return {
            "rule_id": self.rule.id,
            "name": self.rule.name,
            "text": self.rule.text,
            "risk": self.rule.risk,
            "precedence": self.precedence,
            "masked": self.masked,
            "warnings": self.warnings,
        }


def precedence(rule: Rule, record: TrackRecord, limits: Experience) -> int:
    if rule.line == "foundation":
        return 0 if not rule.overridable else 1 if rule.priority == "highest" else 2
    if record.trials < limits.min_trials:
        return 4
    accuracy = record.hits / record.trials
    return 2 if accuracy > limits.proven else 3 if accuracy > limits.promising else 4


def silenced(domain: str, mask: Mapping[str, float], limits: Experience) -> bool:
    return mask.get(domain, 1) < limits.silenced_below


def pool_entry(
    rule: Rule, record: TrackRecord, mask: Mapping[str, float], limits: Experience, today: date
) -> PoolEntry:
    warnings = []
    if rule.line == "individual" and record.as_of and (today - record.as_of).days > limits.warn_after_days:
        warnings.append(f"its record has not been updated since {record.as_of}")
    masked = rule.risk != "L3" and silenced(rule.domain, mask, limits)
    return PoolEntry(rule, record, precedence(rule, record, limits), masked, tuple(warnings))


def feedback_by_rule(workspace: Workspace) -> dict[str, list[tuple[date, bool]]]:
    from rule_pool.ledger.events.rules import FeedbackGiven

    given: dict[str, list[tuple[date, bool]]] = {}
    for logged in workspace.ledger.read(FeedbackGiven):
        given.setdefault(logged.event.rule_id, []).append((workspace.today(logged.ts), logged.event.hit))
    return given


def with_feedback(record: TrackRecord, feedback: Iterable[tuple[date, bool]]) -> TrackRecord:
    """Feedback from before the manifest's `as_of` is taken to be counted there already."""
    later = [(day, hit) for day, hit in feedback if not record.as_of or day >= record.as_of]
    if not later:
        return record
    hits = record.hits + sum(hit for _, hit in later)
    return TrackRecord(hits=hits, trials=record.trials + len(later), as_of=max(later)[0])


def load_pool(
    workspace: Workspace,
    task_type: str,
    today: date,
    override: Mapping[str, float] | None = None,
    *,
    quick: bool = False,
) -> dict[str, PoolEntry]:
    """Every applicable rule. `quick` opens the ledger only if feedback could alter a conflict or a warning."""
    limits = workspace.settings.experience
    mask = {**workspace.settings.mask(fold_name(task_type)), **(override or {})}
    rules = applicable(workspace.rules, task_type)
    found = {rule.id: pool_entry(rule, rule.record, mask, limits, today) for rule in rules}
    individual = [rule for rule in rules if rule.line == "individual"]
    if quick:
        opposed = {
            other for rule in rules if rule.conflicts_with for other in (rule.id, *rule.conflicts_with)
        }
        individual = [rule for rule in individual if rule.id in opposed or found[rule.id].warnings]
    if individual and workspace.has_ledger:
        given = feedback_by_rule(workspace)
        for rule in individual:
            record = with_feedback(rule.record, given.get(rule.id, ()))
            found[rule.id] = pool_entry(rule, record, mask, limits, today)
    return found


def for_path(pool: Mapping[str, PoolEntry], names: Sequence[str]) -> dict[str, PoolEntry]:
    """The pool as it stands for a text that goes by these names."""
    scoped = dict(pool)
    for rule_id, entry in pool.items():
        if not in_paths(entry.rule, names):
            scoped[rule_id] = replace(entry, out_of_scope=f"only for {', '.join(entry.rule.paths)}")
    return scoped


def for_language(pool: Mapping[str, PoolEntry], document: Document) -> dict[str, PoolEntry]:
    """The pool as it stands for a text in this document's languages."""
    named = {entry.rule.language for entry in pool.values() if entry.rule.language}
    prose = [block.prose for block in document.blocks] if named else []
    absent = {language for language in named if not is_written_in(prose, language)}
    scoped = dict(pool)
    for rule_id, entry in pool.items():
        if (language := entry.rule.language) in absent:
            scoped[rule_id] = replace(entry, out_of_scope=f"only for text in {NAMES[language]}")
    return scoped


def for_stages(pool: Mapping[str, PoolEntry], *stages: Stage) -> dict[str, PoolEntry]:
    return {id: entry for id, entry in pool.items() if any(in_stage(entry.rule, stage) for stage in stages)}


def in_force(pool: Mapping[str, PoolEntry]) -> list[Rule]:
    return [entry.rule for entry in pool.values() if entry.binds]


def opposites(rules: Mapping[str, PoolEntry]) -> list[tuple[PoolEntry, PoolEntry]]:
    """Each pair of declared opposites that are both in force, the stronger first."""
    pairs = {
        (min(one, other), max(one, other))
        for one, entry in rules.items()
        for other in entry.rule.conflicts_with
        if other in rules and entry.binds and rules[other].binds
    }
    ranked = (sorted((rules[a], rules[b]), key=lambda entry: entry.rank) for a, b in sorted(pairs))
    return sorted(((first, second) for first, second in ranked), key=lambda pair: pair[0].rank)


def known_task_types(workspace: Workspace) -> list[str]:
    settings = workspace.settings
    in_rules = (name for rule in workspace.rules for name in rule.task_types)
    named = {*settings.roles, *settings.masks, *settings.approval.publish, *in_rules} - {"default"}
    return sorted(settings.pipeline.task_types or named)


def check_task_type(workspace: Workspace, task_type: str) -> None:
    """Any type may be used until they are listed or one needs groups. A slip must never be a way round."""
    task_type, known = fold_name(task_type), known_task_types(workspace)
    if not task_type or task_type in known:
        return
    if workspace.settings.pipeline.task_types:
        hint = f"Use one of {', '.join(known)}, or add it to [pipeline] task_types."
        raise InputError(f"The task type {task_type!r} is not listed.", hint=hint)
    if any(groups for name, groups in workspace.settings.approval.publish.items() if name != "default"):
        hint = f"Use one of {', '.join(known)}, or add it under [approval.publish]."
        raise InputError(
            f"The task type {task_type!r} is unknown, and the type says who approves.", hint=hint
        )
    if close := difflib.get_close_matches(task_type, known, 1, cutoff=0.8):
        hint = f"Did you mean {close[0]!r}? If not, add [roles.{task_type}] to ruleproof.toml."
        raise InputError(f"No rule or setting knows the task type {task_type!r}.", hint=hint)
