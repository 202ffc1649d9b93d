"""Rules as they may be shown outside the workspace: a sensitive rule's own words often name what it bans."""

from collections.abc import Collection

from rule_pool.rules.rule import Rule
from rule_pool.rules.terms import secret_terms
from rule_pool.workspace import Workspace


def masked(rules: Collection[Rule], workspace: Workspace) -> list[Rule]:
    """Mask them before they are cut short, or a piece would get through."""
    words = secret_terms(workspace.rules).out_of([{"name": rule.name, "text": rule.text} for rule in rules])
    return [rule.model_copy(update=own) for rule, own in zip(rules, words, strict=True)]
