"""A rule: its entry in `rules.yaml`, and that entry joined with its text."""

from datetime import date
from typing import Literal

from rule_pool.detectors import Detector
from rule_pool.records import Record, Risk, Stage


class Examples(Record):
    good: tuple[str, ...] = ()
    bad: tuple[str, ...] = ()


class TrackRecord(Record):
    """How often an individual rule proved right."""

    hits: int = 0
    trials: int = 0
    as_of: date | None = None


class Entry(Record):
    """What `rules.yaml` says about one rule."""

    id: str
    source: str
    item: str = ""
    name: str = ""
    status: Literal["active", "draft", "retired"] = "active"
    risk: Risk = "L1"
    overridable: bool = True
    task_types: tuple[str, ...] = ()
    """Empty means all; `stages` likewise."""
    stages: tuple[Stage, ...] = ()
    check: tuple[Detector, ...] = ()
    judge: bool | None = None
    breach: str = ""
    examples: Examples = Examples()
    line: Literal["foundation", "individual"] = "foundation"
    priority: Literal["highest", "normal"] = "normal"
    domain: str = ""
    record: TrackRecord = TrackRecord()
    conflicts_with: tuple[str, ...] = ()


class Rule(Entry):
    """An entry with its text from the user's Markdown. `name` is filled in, and `risk` is the one in force."""

    text: str
    version: str
    """A digest of the text and of the entry, leaving out where the text lives and the track record."""
    where: str = ""
    """The entry's place, as `rules.yaml:LINE`."""

    @property
    def judged(self) -> bool:
        return not self.check if self.judge is None else self.judge
