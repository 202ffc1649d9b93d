"""Splitting a block into English and Chinese sentences."""

import re
from collections.abc import Iterator

from rule_pool.documents.blocks import Block, Passage
from rule_pool.text.folding import HAN, SUPERSCRIPTS, is_han

_END = re.compile(
    r"(?P<stop>[.!?。！？]++)[\"'”’」』）)]*+"
    rf"(?:[{SUPERSCRIPTS}]++(?:, ?[{SUPERSCRIPTS}]++)*+)?"
    r"(?P<citations>(?: ?[\[【][^\[\]【】]{1,80}[\]】])*+)\s*"
)
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:(?i:mrs?|dr|prof|vs|cf|e\.g|i\.e|figs?|eq|approx|vol|pp)|Ms|St|[A-Z]\.[A-Z])\Z"
)
_BEFORE_NUMBER = re.compile(r"\b(?:no|p|sec|ch|art|al|jan|feb|aug|sept?|oct|nov|dec)\Z", re.IGNORECASE)
_INITIAL = re.compile(r"(?:^|\b(?:by|[A-Z][a-z]*\.) |[,(] ?)[A-Z]\Z|^\d+\Z")
_MIDDLE_INITIAL = re.compile(r"(?<=[a-z] [A-Z]\. )[A-Z][\w'’]*")
_NAME_BEFORE = re.compile(r"\b[A-Z]\w+ [A-Z]\Z")
_OPENER = re.compile(
    r"(?:A|An|The|Th[ie]se?|That|Those|There|Then|They|Their|I|It|Its|We|Our|You|Your|He|His|She|Her|If|In|On|At"
    r"|As|For|To|But|And|So|No|Not|All|Each|Some|Most|When|What|How|However|After|Before|See|Use)\b"
)
# Left uncompiled: its character classes would cost every command some milliseconds.
_WORD = rf"[{HAN}]|[^\W{HAN}]+(?:(?:['’.-]|(?<=\d),(?=\d))[^\W{HAN}]+)*"


def count_words(text: str) -> int:
    """As word processors count: each Chinese character is a word."""
    return len(re.findall(_WORD, text))


def split(block: Block) -> Iterator[Passage]:
    """A citation after the full stop belongs to the sentence before, unless the block leads with one."""
    prose, start = block.prose, 0
    for found in _END.finditer(prose):
        end = found.start("citations") if prose[0] in "[【" else found.end()
        if found.end() < len(prose) and _ends_sentence(prose, found):
            yield _sentence(block, start, end)
            start = end
    if prose[start:].strip():
        yield _sentence(block, start, len(prose))


def _ends_sentence(prose: str, found: re.Match[str]) -> bool:
    stop, after = found["stop"], prose[found.end()]
    before = prose[max(0, found.start() - 12) : found.start()]
    if not stop.isascii() or is_han(after) or (stop != "." and is_han(before[-1:])):
        return after not in "，、；"
    if not found[0][-1].isspace():
        return False
    if after.islower():  # "etc. and" goes on, where "It is fast. iOS is" does not
        return (
            stop == "." and found[0][1].isspace() and not re.search(r"(?:\.\w+|\b\w{1,4}|approx)\Z", before)
        )
    if stop != ".":
        return True
    if after in "0123456789([" and _BEFORE_NUMBER.search(before):
        return False
    return not (_ABBREVIATION.search(before) or _INITIAL.search(before) or _is_in_a_name(prose, found))


def _is_in_a_name(prose: str, stop: re.Match[str]) -> bool:
    """As in "Mary K. Olsen", but not in "Appendix B. The rest"."""
    if not _MIDDLE_INITIAL.match(prose, stop.end()) or _OPENER.match(prose, stop.end()):
        return False
    return bool(_NAME_BEFORE.search(prose, max(0, stop.start() - 24), stop.start()))


def _sentence(block: Block, start: int, end: int) -> Passage:
    text = block.text[start:end]
    start, end = end - len(text.lstrip()), start + len(text.rstrip())
    return Passage(block.kind, block.text[start:end], block.prose[start:end], *block.trace.origin(start, end))
