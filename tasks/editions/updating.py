"""Which stretches of an edition can stay when its original changes, and which have to be translated."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rule_pool.documents import Document
from tasks.editions.differences import paired
from tasks.editions.outline import Part, outline


class Changed(NamedTuple):
    parts: Sequence[Part]
    """Of the new original. There are none where it has only lost something."""
    earlier: str = ""
    """What the edition had in their place."""


def stretches(old: Document, edition: Document, new: Document) -> Iterator[str | Changed]:
    """The new edition in order: words that stay as they are, and parts that have changed."""
    pairs, parts = paired(old, edition), outline(new)
    before = [part.source.strip() for pair in pairs for part in pair.original]
    matcher = SequenceMatcher(None, before, [part.source.strip() for part in parts], autojunk=False)
    moved = {a + step: b + step for a, b, size in matcher.get_matching_blocks() for step in range(size)}
    read = done = 0
    earlier = own = ""
    for pair in pairs:
        words, count = "".join(part.source for part in pair.edition), len(pair.original)
        places, read = [moved.get(at, -1) for at in range(read, read + count)], read + count
        if not places:  # such as a translator's note
            own += words
        elif -1 in places or places[-1] - places[0] != count - 1:
            earlier += words
        else:
            if earlier or places[0] > done:
                yield Changed(parts[done : places[0]], earlier)
            gap = spacing(parts[places[-1]].source)
            yield own + (
                words.rstrip() + gap if words and gap != spacing(pair.original[-1].source) else words
            )
            earlier, own, done = "", "", places[-1] + 1
    if earlier or done < len(parts):
        yield Changed(parts[done:], earlier)
    yield own


def spacing(text: str) -> str:
    """The white space at its end, which says whether a list or a table goes on."""
    return text[len(text.rstrip()) :]
