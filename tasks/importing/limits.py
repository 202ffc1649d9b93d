"""Recognising a limit in a guide's sentence: "Keep sentences under 25 words"."""

import re
from typing import Any

from tasks.importing.cues.cue import HEADING
from tasks.importing.reach import is_narrow
from tasks.importing.wording import DENIAL, EN_DENIAL, OTHER_TEXT

_AT_MOST = (
    r"(?:under|below|fewer than|less than|(?:more|longer|greater) than|over|exceeds?|exceeding|at most"
    r"|up to|within|max(?:imum)?\.?(?: of)?"
    r"|(?:limit|keep|restrict|cap|wrap)\w*(?: \w+){0,3} (?:to|at)|≤|<=?|超过|多于|大于|最多|至多|少于"
    r"|小于|控制在|保持在|上限为?):? ?"
)
_AMOUNT = re.compile(
    rf"(?P<bound>{_AT_MOST})?(?P<least>\d+ ?(?:-|–|~|to) ?)?(?P<number>[1-9]\d{{0,3}})[ -]?个?"
    r"(?P<unit>words?|char(?:acter)?s?|columns?|sentences|汉?字符?|句)"
    r"(?P<after> or (?:fewer|less)| max\w*|(?: \w+)? limit|以[内下])?"
)
_SUBJECTS = {
    "line": r"\blines?\b|\bwrap|每行|单行",
    "heading": HEADING,
    "sentence": r"\bsentences?\b|句",
    "paragraph": r"\bparagraphs?\b|段",
}
_NUMBERS = {
    **{word: str(at) for at, word in enumerate(("two", "three", "four", "five", "six", "seven", "eight"), 2)},
    **{word: str(at) for at, word in enumerate("二三四五六七八", 2)},
}
_COUNTED = re.compile(rf"(?:{'|'.join(_NUMBERS)})(?= sentences| (?:heading )?levels|级|句)")
_NO_CEILING = re.compile(
    r"average|平均|at least|minimum|至少|不少于|\bif (?:it|they|a)\b|summary|description|of each other"
)
_DEEPEST = re.compile(
    r"(?:depth to|up to|more than|at most|maximum of|不超过|最多(?:使用|到)?) ?(?P<most>[2-5])"
    r"(?: (?:heading )?levels|级)"
    r"|(?:deeper than|below|beyond|past) (?:an? )?(?:h|level )(?P<last>[2-5])"
    r"|(?:avoid|not use|n't use|避免使用|不要?使用|谨慎使用) ?(?:h(?=\d)|(?=\d级))(?P<first>[3-6])"
)


def limit_in(text: str, heading: str) -> dict[str, Any] | None:
    """Of several figures for one thing, such as an aim and a ceiling, the highest is the limit."""
    text = _COUNTED.sub(lambda found: _NUMBERS[found[0]], text)
    if (depth := _DEEPEST.search(text)) and re.search(HEADING + r"|\bh\d", f"{text} {heading}"):
        return {
            "style": "heading-depth",
            "max": int(depth["most"] or depth["last"] or int(depth["first"]) - 1),
        }
    amounts = [found for found in _AMOUNT.finditer(text) if _is_a_ceiling(found, text)]
    if not amounts or _NO_CEILING.search(text) or OTHER_TEXT.search(text):
        return None
    found = max(amounts, key=lambda each: int(each["number"]))
    most, unit = int(found["number"]), found["unit"]
    rest = f"{text[: found.start('unit')]} {text[found.end('unit') :]}"
    subjects = [name for where in (rest, heading) for name, cue in _SUBJECTS.items() if re.search(cue, where)]
    if not subjects or _is_of_something_else(text[: found.start()], subjects[0]):
        return None
    if unit in ("sentences", "句"):
        return {"style": "paragraph-length", "max": most} if "paragraph" in subjects else None
    if subjects[0] == "line":
        return None if unit.startswith("word") else {"style": "line-length", "max": most}
    if subjects[0] == "sentence" and re.search("不包含任何标点|分句|句子构件|逗号之间", text):
        return {"style": "clause-length", "max": most}
    in_words = unit.startswith("word") or unit in ("字", "汉字")
    return {"length": {"unit": "words" if in_words else "characters", "max": most}, "in": subjects[0]}


def _is_of_something_else(before: str, subject: str) -> bool:
    """As in "quotations over 40 words", "the first sentence" and "sentences in procedures"."""
    if named := re.search(_SUBJECTS[subject], before):
        return is_narrow(before[: named.end()], before[named.end() :], is_ban=False)
    return bool(re.search(r"[a-z]{3}s $", before))


def _is_a_ceiling(amount: re.Match[str], text: str) -> bool:
    """ "Over 25 words" is one only where it is refused, and "under 5 words" only where it is not."""
    if re.match("more|longer|greater|over|exceed|超过|多于|大于", amount["bound"] or ""):
        return bool(re.search(f"{DENIAL}|不超|split|break|shorten|rewrite|拆", text))
    clause = re.split(r"[,;:(]", text[: amount.start()])[-1]
    refused = re.search(EN_DENIAL, clause) or re.match(r" (?:is|are) too", text[amount.end() :])
    if refused and (amount["least"] or re.match("under|below|fewer|less", amount["bound"] or "")):
        return False
    return bool(amount["bound"] or amount["after"] or (amount["least"] and amount["unit"] == "sentences"))
