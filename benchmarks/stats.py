"""What every benchmark reports with: shares with their intervals, and Markdown tables."""

from collections.abc import Iterable, Sequence

from rule_pool.health.scores import wilson


def share(hits: int, total: int) -> str:
    """As `75% (66-82), 90/120`."""
    if not total:
        return "no cases"
    low, high = wilson(hits, total)
    return f"{hits / total:.0%} ({low * 100:.0f}-{high * 100:.0f}), {hits}/{total}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(str(cell).replace("|", r"\|") for cell in row), "|")
    print()
