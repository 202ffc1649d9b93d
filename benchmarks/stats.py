"""What every benchmark reports with: shares with their intervals, and Markdown tables."""

from collections.abc import Iterable, Sequence
from math import sqrt

Z_95 = 1.959964


def wilson(hits: int, total: int) -> tuple[float, float]:
    """The 95% Wilson interval of a share. With no trials it could be anything."""
    if not total:
        return 0.0, 1.0
    centre = hits + Z_95**2 / 2
    spread = Z_95 * sqrt(hits * (total - hits) / total + Z_95**2 / 4)
    low, high = ((centre + side * spread) / (total + Z_95**2) for side in (-1, 1))
    return max(low, 0.0), min(high, 1.0)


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
