"""The manual's pages, and the examples on them."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
_FENCE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```\n")


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str


BLOCKS = [
    Block(page, fence.string.count("\n", 0, fence.start()) + 1, fence[1], fence[2])
    for page in PAGES
    for fence in _FENCE.finditer(page.read_text())
]


def each_block(language, where=lambda block: True):
    """Runs a test on each such block. There must be one, or the test would pass by doing nothing."""
    blocks = [block for block in BLOCKS if block.language == language and where(block)]
    assert blocks, f"the manual has no such {language} block"
    return pytest.mark.parametrize("block", blocks, ids=lambda block: f"{block.page.name}:{block.line}")


def prose(page):
    return _FENCE.sub("", page.read_text())


def code_spans(page):
    return re.findall(r"`([^`]+)`", prose(page))
