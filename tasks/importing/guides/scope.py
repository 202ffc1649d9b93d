"""Whether a guide's sentence holds for all text, or only in places that no detector can tell apart."""

import re

from rule_pool.detectors.conventions.vocabulary import FUNCTION
from tasks.importing.guides.cues.cue import HEADING
from tasks.importing.markers import OTHER_TEXT, is_directive

_WHOLE = (
    "section|page|body|running|technical|final|written|markdown|chinese|english|document|documentation|docs"
    "|article|post|blog|chapter|main|long|short|shorter|individual|single|case|prose|text|max|maximum"
)
"""Before "titles" or "pages", these still mean all of them."""
_EVERYWHERE = re.compile(
    rf"\w+ (?:(?:all|any|the|your|our|an?|every|each) ){{0,2}}(?:(?:{_WHOLE}) )?"
    rf"(?:{HEADING}(?! of)|(?:prose|text|copy|content|writing|document(?:s|ation)?|docs|pages?|articles?"
    r"|sentences?|output|markdown|files|possible|all|general|times|consistency|clarity|readability|emphasis"
    r"|decoration|lists? of|series|dates?|percentages?|numbers|ranges|spelling|length|everything|h\d|avoid"
    r"|keep|ensure|(?:direct )?(?:speech|quot\w+)$)\b)"
    r"|在(?:中文|正文|文[档章案]|标题|句子|文)\w{0,3}[中里内]"
)
_AFTER_A_BAN = re.compile(
    r"\b(?:in|for|when|if|on|to|within|inside|at|as|around|after|before|between|with|per)\b (?:\S+ ?){1,4}"
    r"|在\w+[中里内时]"
)
_AFTER_A_DEMAND = re.compile(
    r"(?:^ (?:is |are )?(?=in|for)|\b(?=only|if|where))(?P<place>\w+ (?:\S+ ?){1,4})"
)
_AUDIENCE = re.compile(r"\b(?:in|for) (?:\w+ ){1,2}(?:content|copy|documents|posts|audiences?)\b")
_SETTING = re.compile(r"^(?:in|for|on|within) [^,:]+,|在\w+[中里内]")
_KIND = re.compile(
    r"(?<![\w'-])(?P<sort>[a-z]+) (?:pages|messages|releases|posts|reports|titles?|notices|texts)\b(?![ -]cas)"
)
_PART = re.compile(
    r"\b(?:first|opening|intro\w*|lead|topic|last|closing) (?:sentence|paragraph|line)\b|\boriginal\b"
    r"|^(?:\w+:)?(?:列表|摘要|错误提示|繁体|度数|引文)|第一[句段]|首[句段]"
)


def is_narrow(before: str, after: str, *, is_ban: bool) -> bool:
    """`before` and `after` stand around the topic.

    What follows a ban nearly always narrows it. Further from a demand, it more often says what the thing is for.
    """
    after = re.split(
        r"[,;:]|\b(?:unless|except|because|since|instead of|rather than|over|not)\b| [—–-] ", after
    )[0].rstrip(". ")
    if OTHER_TEXT.search(before + after) and not re.search(HEADING, before + after):
        return True
    if _PART.search(before) or any(_is_a_sort(found["sort"]) for found in _KIND.finditer(before)):
        return True
    places = [found[0] for found in _SETTING.finditer(before)]
    if is_ban:
        places += _AFTER_A_BAN.findall(after)
    else:
        places += _AFTER_A_DEMAND.findall(after) + _AUDIENCE.findall(after)
    return any(not _EVERYWHERE.match(place) for place in places)


def _is_a_sort(word: str) -> bool:
    """As "job" is in "job titles", where "keep" and "all" are not."""
    return not (word in FUNCTION or re.fullmatch(f"{_WHOLE}|uses", word) or is_directive(f"{word} it"))
