"""The library of sources, and how claims are checked against it."""

from pydantic import Field

from rule_pool.validation import Section


class Library(Section):
    embedder: str = ""
    sample: float = Field(0.4, gt=0, le=1)
    """The share of claims judged at each review."""
