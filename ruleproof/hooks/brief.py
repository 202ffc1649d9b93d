"""What an agent is told of the rules at the start."""

from collections.abc import Sequence
from datetime import UTC, datetime

from gates.decision.pool import in_force, load_pool
from rule_pool.rules.rule import Rule
from rule_pool.rules.terms import secret_terms, terms_of
from rule_pool.text.language import NAMES
from rule_pool.text.shorten import as_many_as_fit, clipped
from rule_pool.workspace import Workspace
from ruleproof.hooks.rules import rule_words, tokens
from ruleproof.masking import masked

_ROOM = 1_900
"""Tokens."""
_OPENING = (
    "Ruleproof holds this project's documents to these house rules, and checks your edits. Before you stop, mend "
    "what you broke of an L2 or L3 rule. Leave old text alone unless you are asked. Do not change the rules or "
    "add allowances to get past them, and leave Ruleproof's requests for a person to answer."
)
_CLOSING = "Not shown: {:,} more."


def brief(workspace: Workspace) -> str:
    """The most useful first. Where they do not all fit, L1 rules give way."""
    ranked = masked(_ranked(workspace), workspace)
    serious = [rule for rule in ranked if rule.risk != "L1"]
    lines: dict[str, str] = {}
    used = tokens(_OPENING + _CLOSING)
    for line_of, rules in ((_named, serious), (_explained, serious), (_explained, ranked), (_named, ranked)):
        for rule in rules:
            more = tokens(line := line_of(rule) + "\n") - tokens(lines.get(rule.id, ""))
            if more > 0 and used + more <= _ROOM:
                lines[rule.id], used = line, used + more
    shown = "".join(lines.get(rule.id, "") for rule in ranked)
    closing = _CLOSING.format(len(ranked) - len(lines)) if len(lines) < len(ranked) else ""
    return f"{_OPENING}\n\n{secret_terms(workspace.rules).out_of(shown)}{closing}".strip()


def _ranked(workspace: Workspace) -> list[Rule]:
    rules = in_force(load_pool(workspace, "", workspace.today(), quick=True))
    rules.sort(key=lambda rule: (rule.risk, any(terms_of(rule))), reverse=True)  # where scores are equal
    if not workspace.has_ledger:
        return rules
    from tasks.stages.ranking import rank_rules

    return rank_rules(workspace, rules, "", datetime.now(UTC))


def _label(rule: Rule) -> str:
    scope = [rule.risk, *([f"{NAMES[rule.language]} text"] if rule.language else []), *rule.paths]
    return f"- {rule.id} ({', '.join(scope)})"


def _named(rule: Rule) -> str:
    return f"{_label(rule)} {clipped(rule.name, 80)}"


def _explained(rule: Rule) -> str:
    terms = terms_of(rule)
    lists = {
        "Never write": terms.banned,
        "Replace": [f"{old} → {new}" for old, new in terms.preferred],
        "Spell": terms.spellings,
    }
    said = "".join(f" {what}: {_some(words)}." for what, words in lists.items() if words)
    return f"{_label(rule)} {rule_words(rule, 120 if said else 200)}{said}"


def _some(words: Sequence[str]) -> str:
    return ", ".join(as_many_as_fit(words, 350, size=tokens))
