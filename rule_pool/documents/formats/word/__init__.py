"""A Word file as Markdown. Tracked changes are read as if accepted; comments and hidden text are skipped."""

from pathlib import Path

from rule_pool.documents.formats.formatting import with_numbers_kept
from rule_pool.documents.formats.losses import Losses
from rule_pool.documents.formats.word.body import WordFile
from rule_pool.documents.formats.word.marking_up import text_of
from rule_pool.documents.formats.word.package import open_package


def word_to_markdown(path: Path, limit: int, losses: Losses | None = None) -> str:
    """Everything that a reader sees or, for a caller that takes the `losses`, only what is fit to publish."""
    with open_package(path, limit) as package:
        file = WordFile(package, losses or Losses())
        return with_numbers_kept(text_of(file.markdown(margins=losses is None)))
