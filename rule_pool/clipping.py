"""Shortening users' words for a message or a table."""


def clipped(text: str, most: int = 200) -> str:
    """On one line, with an ellipsis in place of whatever follows `most` characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[:most]}…"
