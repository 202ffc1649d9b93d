"""A file as the draft of a job, which publishes Markdown."""

from pathlib import Path
from typing import NamedTuple

from rule_pool.documents.formats.losses import Losses
from rule_pool.documents.reading import format_of, read_as_markdown, read_source
from rule_pool.records import SavedAs
from rule_pool.system.layout import RAW_SUFFIXES


class Draft(NamedTuple):
    text: str
    saved_as: SavedAs


def read_draft(path: Path, encoding: str | None = None) -> Draft:
    if path.suffix.lower() in RAW_SUFFIXES:
        return Draft(read_source(path, encoding), SavedAs(format="text", suffix=path.suffix))
    losses = Losses()
    text, format = read_as_markdown(path, encoding, losses=losses), format_of(path)
    is_converted = format == "html" or path.suffix.lower() == ".docx"
    original = read_source(path, encoding) if is_converted else ""
    suffix = path.suffix if path.suffix.lower() in (".qmd", ".rmd") else ""
    return Draft(text, SavedAs(format=format, original=original, lost=losses.sentences(), suffix=suffix))
