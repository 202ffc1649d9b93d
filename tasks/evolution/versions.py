"""Putting a rule's version on record."""

from collections.abc import Iterable
from datetime import datetime

from rule_pool.ledger.events.rules import RuleRecorded
from rule_pool.ledger.rule_versions import version_key
from rule_pool.ledger.store import Ledger
from rule_pool.rules.rule import Rule


def record_versions(ledger: Ledger, rules: Iterable[Rule], now: datetime) -> None:
    with ledger.writing() as writer:
        for rule in rules:
            entry = rule.model_dump(mode="json", by_alias=True, exclude={"id", "version", "text", "where"})
            event = RuleRecorded(rule_id=rule.id, version=rule.version, text=rule.text, entry=entry)
            writer.append(event, key=version_key(rule.id, rule.version), now=now)
