"""What Markdown cannot hold of a Word file or a web page, for the person who approves the result."""

from enum import StrEnum

from rule_pool.text.shorten import clipped, some_of

_SHOWN = 3


class Loss(StrEnum):
    MARGINS = "Headers, footers and watermarks were left out"
    PICTURES = "Pictures were left out"
    PICTURE_FILES = "Pictures are linked, but their files are not published with the text"
    CHARTS = "Charts were left out"
    OBJECTS = "Embedded objects were left out, unread"
    HIDDEN = "Hidden text was left out"
    COMMENTS = "Comments were left out"
    CHANGES = "Tracked changes were taken as accepted"
    DIAGRAMS = "Diagrams (SmartArt) became plain lists"
    EQUATIONS = "Equations were written on one line"
    SYMBOLS = "Characters of a symbol font could not be read"
    STYLES = "Style sheets in other files were not applied, so text that they strike out or hide stands"
    MARKING = "Underlining, highlighting or colour was dropped"
    TABLES = "Merged cells were split, or tables within tables flattened"


class Losses:
    def __init__(self) -> None:
        self._examples: dict[Loss, dict[str, None]] = {}

    def add(self, loss: Loss, example: str = "") -> None:
        examples = self._examples.setdefault(loss, {})
        if example.strip():
            examples[clipped(example, 80)] = None

    def sentences(self) -> tuple[str, ...]:
        return tuple(_sentence(loss, list(self._examples[loss])) for loss in Loss if loss in self._examples)


def _sentence(loss: Loss, examples: list[str]) -> str:
    shown = some_of((f"“{example}”" for example in examples), _SHOWN)
    return f"{loss}: {shown}." if shown else f"{loss}."
