"""What a cue is."""

from dataclasses import dataclass

HEADING = r"(?:\b(?:sub-?)?(?:head(?:ing|er|line)s?|titles?)\b(?![ -]cas)|\bsubheads?\b|标题)"


@dataclass(frozen=True)
class Cue:
    """A topic, with the convention that applies if a guide asks for it, and the one if a guide bans it."""

    topic: str
    wanted: str = ""
    banned: str = ""
    given: str = ""
    """What the sentence, or a heading or lead-in above it, must also mention."""
    but: str = ""
    """What the sentence must not mention."""
