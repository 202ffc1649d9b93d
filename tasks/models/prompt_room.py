"""Filling what room a prompt has left."""

from collections.abc import Iterable
from typing import TypeVar

from rule_pool.ledger.excerpts import Excerpt
from rule_pool.rules.rule import Rule

Shown = TypeVar("Shown", Rule, Excerpt)


def fitting(wanted: Iterable[Shown], characters: int) -> list[Shown]:
    """Each whole or not at all, and the earlier before the later."""
    kept = []
    for one in wanted:
        if len(one.text) <= characters:
            kept.append(one)
            characters -= len(one.text)
    return kept
