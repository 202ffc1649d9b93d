"""What a stage hands to its gate."""

from collections.abc import Sequence
from typing import NamedTuple

from rule_pool.facts import Fact
from rule_pool.records import Comment, Stage
from tasks.check.text_check import TextCheck


class StageResult(NamedTuple):
    stage: Stage
    revision: str
    check: TextCheck
    comments: Sequence[Comment] = ()
    """Those that the stage made or answered."""
    ending: Fact | None = None
    """Why `iterate` does not send the text back to the writer."""
    unwritten: bool = False
    """The writer has yet to make the first draft from this text."""
