"""Why a writer and a reviewer disagree about a rule."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from rule_pool.health.likeness import largest_group
from rule_pool.health.outcomes import Dispute, Pair
from rule_pool.settings.health import Health

_COMPARED = 100
"""Passages are compared each with each, so only the latest are."""
_FEWEST_ALIKE = 3


class Attribution(NamedTuple):
    cause: Literal["capability", "boundary", "true", "undetermined"]
    why: str
    agent: str = ""


def is_vague(pairs: int, disputes: int, limits: Health) -> bool:
    return pairs >= limits.vague_pairs and disputes / pairs >= limits.vague_divergence


def attribute(
    pairs: Sequence[Pair], disputes: Sequence[Dispute], weak_agents: Collection[str], limits: Health
) -> Attribution:
    """`weak_agents` are those that calibration puts under the pass mark."""
    total = len(disputes)
    involved = Counter(agent for one in disputes for agent in (one.pair.reviewer, one.pair.writer))
    for agent, count in involved.most_common():
        without = sum(agent not in (pair.writer, pair.reviewer) for pair in pairs)
        # An agent that does most of the work is in most disputes. It is the cause only if the others agree.
        if agent in weak_agents and count / total >= limits.concentration:  # noqa: SIM102
            if not is_vague(without, total - count, limits):
                why = f"{count} of {total} disputes involve {agent}, which failed calibration"
                return Attribution("capability", why, agent)
    # One job's revisions repeat its passages, which would make them look alike.
    quotes = list({one.pair.job: one.quote for one in disputes if one.quote}.values())[-_COMPARED:]
    alike = len(largest_group(quotes, limits.similarity))
    if alike >= _FEWEST_ALIKE and alike / len(quotes) >= limits.concentration:
        return Attribution("boundary", f"{alike} of {len(quotes)} disputed passages are alike")
    types = Counter(one.pair.task_type for one in disputes)
    if types and max(types.values()) / total < limits.concentration:
        return Attribution("true", f"the disputes are spread over {len(types)} task types")
    return Attribution("undetermined", "the disputes point to no one agent or kind of passage")
