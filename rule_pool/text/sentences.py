"""Splitting English and Chinese into sentences, and counting their words."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rule_pool.text.folding import HAN, SUPERSCRIPTS, is_han
from rule_pool.text.offsets import Span

_END = re.compile(
    r"(?P<stop>[.!?。！？]++)[\"'”’」』）)]*+"
    rf"(?:[{SUPERSCRIPTS}]++(?:, ?[{SUPERSCRIPTS}]++)*+)?"
    r"(?P<citations>(?: ?[\[【][^\[\]【】]{1,80}[\]】])*+)\s*"
)
_NEAR = 120
"""Enough characters to hold a sentence's end and its citations."""
_NEW_BLOCK = re.compile(r"\n(?=[ \t\r]*+(?:[-*+|#\n]|\d+\. ))")
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:(?i:mrs?|dr|prof|vs|cf|e\.g|i\.e|figs?|eq|approx|vol|pp)|Ms|St|[A-Z]\.[A-Z])\Z"
)
_BEFORE_NUMBER = re.compile(r"\b(?:no|p|sec|ch|art|al|jan|feb|aug|sept?|oct|nov|dec)\Z", re.IGNORECASE)
_SURELY_INITIAL = re.compile(r"(?:^|\b(?:[Bb]y|[A-Z][a-z]*\.) |[,(] ?)[A-Z]\Z|^\d+\Z")
_NOT_AN_INITIAL = re.compile(
    r"(?:[A-Za-z\d'’°/&_+]|[^.]-|(?<![\w.])\d[\d.,]*\s"
    r"|\b(?:in|plan|option|type|grade|class|group|appendix|vitamin|drive|letter|point)\s).\Z"
)
"""The end of a word, a unit as in "300 K", or a label as in "plan B"."""
_OPENER = re.compile(
    r"(?:A|An|The|Th[ie]se?|That|Those|There|Then|They|Their|I|It|Its|We|Our|You|Your|He|His|She|Her|If|In|On|At"
    r"|As|For|To|But|And|So|No|Not|All|Each|Some|Most|When|What|How|However|After|Before|See|Use)\b"
)
# Left uncompiled: its character classes would cost every command some milliseconds.
_WORD = rf"[{HAN}]|[^\W{HAN}]+(?:(?:['’.-]|(?<=\d),(?=\d))[^\W{HAN}]+)*"


def count_words(text: str) -> int:
    """As word processors count: each Chinese character is a word."""
    return len(re.findall(_WORD, text))


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def last_sentence(text: str) -> str:
    return "".join(split_sentences(text)[-1:])


def has_sentence(text: str) -> bool:
    """Whether some words end in a stop, as in prose and seldom in code."""
    return any(re.search(r"\w[.!?。！？]\Z", one) and count_words(one) > 1 for one in split_sentences(text))


def opens_sentence(paragraph: str, at: int) -> bool:
    """Whether no word of its sentence stands before this place."""
    near = paragraph[max(at - _NEAR, 0) : at]
    *_, (start, _) = paragraph_spans(f"{near}Word", sure_names_only=True)
    return not any(map(str.isalnum, near[start:]))


def sentence_spans(text: str) -> Iterator[Span]:
    """Of a text as it was typed, in which a blank line, a bullet, a heading or a row also starts a sentence."""
    for first, last in pairwise([0, *(found.end() for found in _NEW_BLOCK.finditer(text)), len(text)]):
        paragraph = text[first:last].lstrip()
        offset = last - len(paragraph)
        yield from ((offset + start, offset + end) for start, end in paragraph_spans(paragraph))


def paragraph_spans(paragraph: str, *, sure_names_only: bool = False) -> Iterator[Span]:
    """A citation after the full stop belongs to the sentence before, unless the paragraph leads with one.

    "We thank R. Smith" and "We use R. Python is next" look alike. Both are one sentence, unless `sure_names_only`.
    """
    ends = [
        found.start("citations") if paragraph[0] in "[【" else found.end()
        for found in _END.finditer(paragraph)
        if found.end() < len(paragraph) and _ends_sentence(paragraph, found, sure_names_only)
    ]
    for start, end in pairwise([0, *ends, len(paragraph)]):
        if sentence := paragraph[start:end].lstrip():
            yield end - len(sentence), end - len(sentence) + len(sentence.rstrip())


def _ends_sentence(prose: str, found: re.Match[str], sure_names_only: bool) -> bool:
    stop, after = found["stop"], prose[found.end()]
    before = prose[max(0, found.start() - 12) : found.start()]
    if stop == "." and _is_in_a_name(before, prose[found.end() : found.end() + 12], sure_names_only):
        return False
    if not stop.isascii() or is_han(after) or (stop != "." and is_han(before[-1:])):
        return after not in "，、；"
    if not found[0][-1].isspace():
        return False
    if after.islower():  # "etc. and" goes on, where "It is fast. iOS is" does not
        is_short = re.search(r"(?:\.\w+|\b\w{1,4})\Z", before) or _ABBREVIATION.search(before)
        return stop == "." and found[0][1].isspace() and not is_short
    if stop != ".":
        return True
    if after in "0123456789([" and _BEFORE_NUMBER.search(before):
        return False
    return not (_ABBREVIATION.search(before) or _SURELY_INITIAL.search(before))


def _is_in_a_name(before: str, after: str, only_if_sure: bool) -> bool:
    """A lone capital before a name or another initial: "J. K. Rowling", but not "Appendix B. The rest"."""
    if not before[-1:].isupper() or _NOT_AN_INITIAL.search(before):
        return False
    if is_han(after[0]):  # as in J. K. 罗琳
        return "." in before[-3:-1]
    return after[0].isupper() and (after[1:2] == "." or not (only_if_sure or _OPENER.match(after)))
