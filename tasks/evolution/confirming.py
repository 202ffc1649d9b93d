"""Recording a person's word on whether rules' detectors do what their text means."""

from collections.abc import Sequence
from datetime import datetime

from rule_pool.documents.saving import rewrite_text
from rule_pool.health.wordings import vouch_for_cases
from rule_pool.ledger.events.evolution import RuleConfirmed
from rule_pool.rules.editing import update_entries
from rule_pool.rules.manifest import MANIFEST_FILE, load_rules
from rule_pool.rules.rule import Rule
from rule_pool.system.files import read_text
from rule_pool.workspace import Workspace


def settle(
    workspace: Workspace, answers: Sequence[tuple[Rule, bool]], by: str, now: datetime, *, cases_too: bool
) -> set[str]:
    """Returns the ids of those that were edited since they were shown. Such an edit is neither lost nor confirmed."""
    with workspace.ledger.writing() as ledger:
        today = {rule.id: rule.version for rule in load_rules(workspace.root)}
        changed = {rule.id for rule, _ in answers if today.get(rule.id) != rule.version}
        answers = [(rule, is_right) for rule, is_right in answers if rule.id not in changed]
        for rule in (rule for rule, is_right in answers if is_right):
            ledger.append(RuleConfirmed(rule_id=rule.id, text=rule.text, by=by), now=now)
        if entries := {
            rule.id: _settled(rule, is_right=right) for rule, right in answers if rule.guessed.check
        }:
            file = workspace.root / MANIFEST_FILE
            rewrite_text(file, update_entries(read_text(file), entries))
    for rule in (rule for rule, is_right in answers if is_right and cases_too):
        vouch_for_cases(workspace, rule)
    return changed


def _settled(rule: Rule, *, is_right: bool) -> dict[str, object]:
    checks = []
    for check in rule.check:
        written = check.model_dump(mode="json", exclude={"confirmed"}, exclude_defaults=True)
        if is_right or not rule.is_guess(check):
            checks.append(
                written | {"confirmed": True} if rule.is_guess(check) or check.confirmed else written
            )
    return {"check": checks} if is_right else {"check": checks or None, "judge": True}
