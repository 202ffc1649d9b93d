"""What became of each passage in which rules were sought."""

from collections import Counter
from collections.abc import Sequence

from rule_pool.ledger.events.extraction import Outcome
from ruleproof.cli.common import print_table, say


def print_outcomes(outcomes: Sequence[Outcome], title: str) -> None:
    rows = ((o.source, o.quote, f"{o.fate.replace('_', ' ')} {o.proposal}", o.detail) for o in outcomes)
    print_table(("Source", "Words", "Outcome", "Rule or reason"), rows, title)
    fates = Counter(one.fate.replace("_", " ") for one in outcomes)
    summary = ", ".join(f"{fate}: {number}" for fate, number in fates.most_common()).capitalize()
    if "proposed" in fates:
        summary += ". Proposals bind nobody until `ruleproof proposals accept`"
    say(f"{summary}.")
