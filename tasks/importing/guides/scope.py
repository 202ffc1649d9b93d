"""Whether a guide's sentence is about all text. A word that is not known here may narrow it, or turn it round."""

import re

from rule_pool.text.folding import has_han
from rule_pool.text.vocabulary import FUNCTION, word_set

_TURNING = word_set("against without off out up than some most may can could within")
_KNOWN = (FUNCTION - _TURNING) | word_set(
    """
    use uses used using write written put add include insert leave keep make sure ensure prefer preferred follow end
    try please generally remember place set apply format stick capitalize capitalise separate surround provide need
    needs require requires required mandatory aim limit wrap ever just exactly general instead go goes get take
    section page body running technical final markdown chinese english document documentation docs article post blog
    chapter main long short shorter individual single prose text max maximum copy content writing sentence output
    file paragraph line heading header headline subheading subhead title sub level top h possible time consistency
    clarity readability emphasis decoration list series date percentage number range spelling length everything
    style standard speech quote quotation direct everywhere throughout consistently capitalization punctuation
    grammar image code block fenced item bullet entry acronym abbreviation em dash comma yes new full complete
    proper similar metadata numeral default
    """
)
_PLACE = re.compile(
    r"\b(?:in|for|when|if|where|only|on|to|within|inside|at|as|around|after|before|between|with|per)\b"
)
_CLAUSE_END = re.compile(r"[,;:]|\b(?:unless|except|because|since|instead of|rather than|over|not)\b| [—–-] ")
_PLACE_IN_CHINESE = re.compile(
    r"在(?!中文|正文|文|标题|句子|技术)\w+[中里内]|^(?:\w+:)?(?:列表|摘要|错误提示|繁体|度数|引文)"
)
_ASKS_IN_CHINESE = re.compile(
    r"(?:.*[应该当须需要请均都律一议荐量先时中文号字句内里间时,:])?(?:[使采]?用?|[添增]?加|留)"
)


def is_plain(words: str) -> bool:
    """Whether they only ask, or speak of text in general, as "always use the" and "in all documents" do."""
    return all(word in _KNOWN or word.removesuffix("s") in _KNOWN for word in re.findall("[a-z]+", words))


def asks(before: str, *, has_opposite: bool) -> bool:
    """Whether the words before a topic ask for it, as "stop using" and "most books use" do not."""
    opening = re.split(r"[,:] ?| [—–-] | (?:and|so) (?=use|do|never|put|add|keep)", before)[-1]
    if has_han(before):  # Chinese has no spaces to list its words by, so only the last are looked at
        return not has_opposite or bool(_ASKS_IN_CHINESE.fullmatch(opening))
    return is_plain(opening)


def is_narrow(before: str, after: str, *, is_ban: bool) -> bool:
    """What follows a ban nearly always narrows it. Further from a demand, it more often says what it is for."""
    after = _CLAUSE_END.split(after)[0]
    places = re.findall(r"^(?:in|for|on|within) [^,:]+,", before)
    for place in _PLACE.finditer(after):
        follows_at_once = re.match("in|for", place[0]) and place.start() < 6
        if is_ban or follows_at_once or re.match("only|if|where|when referr", after[place.start() :]):
            places.append(re.split(r" (?:of|that|to|with)\b", " ".join(after[place.end() :].split()[:3]))[0])
    return not all(map(is_plain, places)) or bool(_PLACE_IN_CHINESE.search(before + after * is_ban))
