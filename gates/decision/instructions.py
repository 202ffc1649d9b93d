"""An editor's requests for changes, which amend the brief for the rest of a job."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile

from gates.decision.pool import PoolEntry
from rule_pool.ledger.job import Job
from rule_pool.rules.selection import BRIEF, EDITOR, MEANING, builtin_rules, editor_rule, listed, meaning_rule
from rule_pool.settings.pipeline import Builtins


def brief_of(job: Job) -> str:
    """What every model is told that the text is for."""
    said = [
        f"(Made by the editor, in a text of their own.) {one.reason}" if one.revision else one.reason
        for one in job.instructions
    ]
    if not said:
        return job.order.brief
    lead = "The editor has since asked for these changes. Each wins over all before it, but never over a house rule:"
    return f"{job.order.brief}\n\n{lead}\n{listed(said)}".strip()


def supplied_text(job: Job) -> str:
    """The last that a person gave at a gate, or else one that they asked to have back, or to go out as it is."""
    first = job.texts[job.order.revision] if job.order.restores or job.order.is_raw else ""
    return next((job.texts[one.revision] for one in reversed(job.instructions) if one.revision), first)


def asked_of_the_writer(job: Job) -> list[str]:
    """The requests since that text, in order."""
    return [one.reason for one in takewhile(lambda one: not one.revision, reversed(job.instructions))][::-1]


def amended(terms: Mapping[str, PoolEntry], job: Job, risks: Builtins) -> dict[str, PoolEntry]:
    """With the rules that follow from the job's course. That stands still during a request, which binds `terms`."""
    rules = dict(terms)
    if job.instructions and BRIEF in rules:
        (brief,) = builtin_rules(risks, brief=brief_of(job), library=False, masked=False)
        rules[BRIEF] = replace(rules[BRIEF], rule=brief)
    if (asked := asked_of_the_writer(job)) and EDITOR not in map(str.upper, rules):
        rules[EDITOR] = PoolEntry(editor_rule(risks, asked))
    rules.setdefault(MEANING, PoolEntry(meaning_rule(risks, len(job.instructions))))
    return rules
