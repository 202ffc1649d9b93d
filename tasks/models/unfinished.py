"""Refusing a first draft that stops in the middle of a sentence. No earlier text shows what is missing."""

import re
from collections.abc import Callable
from itertools import count

from rule_pool.documents import parse
from rule_pool.ledger.events.calls import Reply
from rule_pool.text.folding import HAN
from rule_pool.text.sentences import count_words, has_sentence
from tasks.models.replies import UnusableReplyError
from tasks.models.whole_text import as_document

_FEWEST_WORDS = 4
"""A sign-off or a label needs no full stop."""
_NEEDS_MORE = re.compile(
    r"(?: (?:an|the|and|or|but|because|than|our|their|your)|(?:[.!?] |[。！？]).*[,，、])\Z"
)
_RUNS_ON = re.compile(rf"(?:(?:[^\s:|]+ ){{4}}[a-z\d]+|[^\s：|]{{12}}[{HAN}]|[,，、]| a)\Z")


def draft_reader() -> Callable[[Reply], str]:
    """A slogan has no full stop and a sign-off may end in a comma, so only a first reply is doubted for that."""
    replies = count()

    def read(reply: Reply) -> str:
        is_first = not next(replies)
        ending = _unstopped_ending(text := as_document(reply))
        if _NEEDS_MORE.search(ending) or (is_first and _RUNS_ON.search(ending)):
            raise UnusableReplyError("it breaks off in the middle of a sentence")
        return text

    return read


def _unstopped_ending(text: str) -> str:
    """The end of its last line, if that is of a kind that takes a full stop."""
    blocks, line = parse(text).blocks, text.rstrip().rpartition("\n")[2]
    if not blocks or blocks[-1].end < len(text.rstrip()) or count_words(line) < _FEWEST_WORDS:
        return ""
    items = (one.text for one in blocks[-2:] if one.kind == "item")
    is_prose = blocks[-1].kind == "paragraph" or (blocks[-1].kind == "item" and any(map(has_sentence, items)))
    return line[-200:] if is_prose else ""
