"""Rules in conflict: declared opposites that fire together, and rules whose mending breaks another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb

from rule_pool.health.outcomes import Tallies
from rule_pool.rules.rule import Rule
from rule_pool.settings.health import Health

Mendings = dict[str, dict[str, frozenset[str]]]
"""By rule and job, the rules that broke as that rule was mended."""


def opposites_of(rules: Sequence[Rule]) -> dict[str, set[str]]:
    """Declared opposites, whichever of the two declares it."""
    found: dict[str, set[str]] = {}
    for rule in rules:
        for other in rule.conflicts_with:
            found.setdefault(rule.id, set()).add(other)
            found.setdefault(other, set()).add(rule.id)
    return found


def conflicts(
    rules: Sequence[Rule], tallies: Tallies, start: float, limits: Health
) -> dict[str, dict[str, int]]:
    """For each rule in conflict since `start`, the other rules and the number of jobs."""
    mendings: Mendings = {rule.id: {} for rule in rules}
    for rule_id, own in mendings.items():
        for at, job, broken in tallies[rule_id].fixes:
            if at > start:
                own[job] = own[job] | broken if job in own else broken
    found: dict[str, dict[str, int]] = {}
    for one, other, jobs in (*_declared(rules, tallies, mendings, start), *_seesaws(mendings, limits)):
        if jobs >= limits.conflict_jobs and one in mendings and other in mendings:
            most = max(jobs, found.get(one, {}).get(other, 0))
            found.setdefault(one, {})[other] = found.setdefault(other, {})[one] = most
    return found


def _declared(
    rules: Sequence[Rule], tallies: Tallies, mendings: Mendings, start: float
) -> Iterator[tuple[str, str, int]]:
    for one, others in opposites_of(rules).items():
        for other in sorted(others):
            jobs = {job for at, job, opposite in tallies[one].clashes if opposite == other and at > start}
            for mended, broke in ((one, other), (other, one)):
                jobs |= {job for job, broken in mendings.get(mended, {}).items() if broke in broken}
            yield one, other, len(jobs)


def _seesaws(mendings: Mendings, limits: Health) -> Iterator[tuple[str, str, int]]:
    """Among many rules some break by chance as another is mended, so chance has to be ruled out."""
    by_job: dict[str, set[frozenset[str]]] = {}
    for own in mendings.values():
        for job, broken in own.items():
            by_job.setdefault(job, set()).add(broken)
    breaks = Counter(rule_id for sets in by_job.values() for rule_id in frozenset().union(*sets))
    pairs = sum(map(bool, mendings.values())) * len(breaks)
    for one, own in mendings.items():
        together: Counter[str] = Counter()
        for broken in own.values():
            together.update(broken)
        for other, jobs in together.items():
            if jobs >= max(limits.conflict_jobs, limits.conflict_share * len(own)) and (
                jobs == breaks[other]  # it never breaks otherwise, which speaks even in a short history
                or pairs * _by_chance(jobs, len(own), breaks[other], len(by_job)) <= limits.conflict_chance
            ):
                yield one, other, jobs


def _by_chance(both: int, mended: int, broke: int, jobs: int) -> float:
    """Fisher's exact test: how likely two unrelated things are to share at least this many jobs."""
    ways = (comb(broke, n) * comb(jobs - broke, mended - n) for n in range(both, min(mended, broke) + 1))
    return sum(ways) / comb(jobs, mended)
