"""Punctuation, numbers and dates."""

import re
from collections.abc import Iterator

from rule_pool.detectors.base import Scan
from rule_pool.detectors.conventions.convention import START, Convention, Match, outside, pattern
from rule_pool.documents import Block
from rule_pool.documents.blocks import HIDDEN
from rule_pool.records import Evidence
from rule_pool.text.folding import has_han
from rule_pool.text.sentences import last_sentence

_STRAIGHT = "Use a straight quotation mark."
_UNIT = r"(?:[KMGTP]i?B|[kKMG]b(?:ps)?|[kMG]?Hz|ms|ns|[kcmn]m|[km]g|m[lL]|kWh?|mAh|px|dpi|fps)(?![A-Za-z\d])"
_NUMBER = r"(?<![A-Za-z\d._/-])\d+(?:[.,]\d+)*"
_MONTH = (
    "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    "|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DAY_FIRST, _MONTH_FIRST = rf"\b{_DAY} (?:of )?{_MONTH},? \d{{4}}", rf"\b{_MONTH}\.? {_DAY},? \d{{4}}"
_SLASHED = r"(?<![\d/.])(?:[0-3]?\d/[0-3]?\d/(?:\d\d){1,2}|\d{4}/[01]?\d/[0-3]?\d|\d\d?-\d\d?-\d{4})(?![\d/])"
_CLOCK = r"(?<![\w:.])[01]?\d(?:[:.][0-5]\d)?"
_EMOJI = "(?:[\U0001f1e6-\U0001f1ff\U0001f300-\U0001faff✅❌❗❓✨⭐⚡⛔⏰⏳]|[\u2190-\u2bff]\ufe0f)"
_WORD = rf"[\w{HIDDEN}][\w{HIDDEN}'’/+-]*"
_ITEM = rf"{_WORD}(?: {_WORD}){{0,2}}"
_CLAUSE_WORD = re.compile(
    r"(?i)\b(?:i|we|you|they|he|she|it|there|this|that|which|who|where|when|while|if|but|so|and|or|is|are|was"
    r"|were|be|has|have|can|will|then|such|like|including|especially|both|either|with|without|by|to|for|from"
    r"|in|on|at|as|not|too|please|however|etc)\b"
)
_OPENER = re.compile(
    r"(?i)\W*(?:if|when(?:ever)?|while|once|as|after|before|since|because|(?:al)?though|unless|in|on|at|for|by"
    r"|with(?:out)?|to|from|during|over|under|through|despite|given|like|so|but|and|however|then|now|here|also"
    r"|first|second|next|today|yes|no|instead|otherwise|overall|still|thus|therefore|again|later"
    r"|meanwhile|well|hence|moreover"
    r"|furthermore|sometimes|often|together|last|this|according|due|based|thanks|unlike|within|among"
    r"|until|\w+ly|\w+ing)\b"
)
_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|can|will|must|should|may|does)\b|^(?:The|This|An?|It|We|You) (?:\w+ ){1,2}\w+s "
)


def _is_a_series(found: Match, block: Block) -> bool:
    """ "A, B and C", unless the comma closes an opening phrase or B is a clause."""
    before = re.split(r"[\0;:(—]", last_sentence(found.string[max(found.start() - 300, 0) : found.start()]))[
        -1
    ]
    if _CLAUSE_WORD.search(found["item"]) or re.match(r"\d{4}\b|\w+(?:ly|ing) ", found["item"]):
        return False
    *earlier, last = before.split(", ")
    return not _OPENER.match(last) and not (len(earlier) == 1 and _CLAUSE_WORD.match(last))


def _unended(scan: Scan, _: int) -> Iterator[Evidence]:
    """A paragraph that plainly ends in a sentence. One that leads into a list or code may stay open."""
    source = scan.document.source
    for block in scan.document.blocks:
        if block.kind != "paragraph" or not re.search(r"[a-z\d]\Z", block.prose):
            continue
        sentence = block.sentences[-1]
        leads_on = re.compile(r"\s*(?:```|~~~|[-*+] |\d+\. )").match(source, block.end)
        marked_up = source[block.end - 1] in "*_>" or source[block.start] == "["
        if sentence.prose.count(" ") > 4 and _VERB.search(sentence.prose) and not (leads_on or marked_up):
            yield scan.document.evidence(sentence.start, sentence.end, "End the sentence with a full stop.")


def _curly_quotes(scan: Scan, _: int) -> Iterator[Evidence]:
    """Both of a pair are fixed, or neither. Beside Chinese or German, one's partner may be right as it is."""
    for block in scan.document.blocks:
        is_mixed = has_han(block.prose) or re.search("[„‚]", block.prose)
        for found in re.finditer("[“”‘’]", block.prose):
            fix = None if is_mixed else '"' if found[0] in "“”" else "'"
            yield scan.document.evidence(*block.trace.origin(*found.span()), _STRAIGHT, fix)


def _long_paragraphs(scan: Scan, most: int) -> Iterator[Evidence]:
    for block in scan.document.blocks:
        if (count := len(block.sentences)) > most:
            note = f"The paragraph has {count} sentences; the most allowed is {most}."
            yield scan.document.evidence(block.start, block.end, note)


CONVENTIONS = {
    "no-exclamation-marks": pattern(r"！+|(?<=[^\s\0\[(<!])!+(?![=\[(A-Za-z\d])", "Use no exclamation mark."),
    "no-repeated-punctuation": pattern(
        r"(?:[!?！？]{3,}|[!！]{2}|[?？]{2})|([，。、；：,])\1+", "Do not repeat a punctuation mark."
    ),
    "no-em-dashes": pattern(r"—+|(?<=\w )(?:--|–)(?= [^\d])|(?<=[a-z])--(?=[a-z])", "Use no em dash."),
    "no-space-around-em-dashes": pattern(r" +— *|— +", "Put no space around an em dash."),
    "space-around-em-dashes": pattern(r"(?<=[!-~])—|—(?=[!-~])", "Put a space on each side of an em dash."),
    "no-hyphens-as-dashes": pattern(
        r"(?<=[A-Za-z,] )--?(?= [A-Za-z])|(?<=[a-z])--(?=[a-z])",
        "Use a dash, not a hyphen.",
        only=lambda _, block: block.kind in ("paragraph", "quote"),
        partial=True,
    ),
    "en-dash-ranges": pattern(
        r"(?<![\w./:-])(\d{1,4})-(\d{1,4})(?![\w/-]|\.\d)",
        "Join a range with an en dash.",
        only=lambda found, _: (
            int(found[1]) < int(found[2]) and len(found[2]) - len(found[1]) < 2 and len(found[0]) != 8
        ),
        partial=True,
    ),
    "no-semicolons": pattern(r"；|;(?![^\s\0])", "Use no semicolon."),
    "no-ellipses": pattern(r"[…⋯]+|\.{3,}", "Use no ellipsis."),
    "no-ampersands": pattern(
        r"(?<=[a-z,] )&(?= [a-z])|(?<=\b[a-z]{3} )&(?= )", 'Write "and", not "&".', partial=True
    ),
    "no-emoji": pattern(rf"{_EMOJI}(?:{_EMOJI}|[\u200d\ufe0f])*", "Use no emoji."),
    "one-space-after-sentences": pattern(
        r"[.?!] {2,}(?=[^\s\0])", "Put one space after a sentence.", lambda found: found[0][:2]
    ),
    "full-stops": Convention(_unended, "End a paragraph with a full stop.", partial=True),
    "serial-comma": pattern(
        rf", (?P<item>{_ITEM}) (?:and|or)(?= {_WORD})(?! (?:then|so|I|we|you|it|they)\b)",
        'Put a comma before the last "and" or "or" of a series.',
        only=_is_a_series,
        partial=True,
    ),
    "no-serial-comma": pattern(
        rf", (?P<item>{_ITEM}), (?:and|or)(?= {_WORD})(?! (?:then|so|I|we|you|it|they)\b)",
        'Put no comma before the last "and" or "or" of a series.',
        only=_is_a_series,
        partial=True,
    ),
    "double-quotes": pattern(
        r"[\"“][^\0\"“”]*[\"”]|(?P<single>(?<![\w'’])['‘](?=\w)[^\0'‘’]{1,80}(?<=\S)['’](?!\w))",
        "Use double quotation marks.",
        only=lambda found, _: found["single"],
    ),
    "straight-quotes": outside("zh", Convention(_curly_quotes, _STRAIGHT)),
    "punctuation-outside-quotes": pattern(
        r"[\"“](?P<words>[^\0\"“”]+)[\"”]",
        "Put the comma or full stop after the closing quotation mark.",
        only=lambda found, _: re.fullmatch(r"(?:[^A-Z].*|\S+(?: \S+)?)(?<=\w\w)(?<!etc)[.,]", found["words"]),
        partial=True,  # a whole quoted sentence keeps its own full stop
    ),
    "punctuation-inside-quotes": pattern(
        r"(?<=[A-Za-z\d])[\"”][.,](?![^\s\0])",
        "Put the comma or full stop before the closing quotation mark.",
    ),
    "space-before-units": pattern(
        rf"({_NUMBER})({_UNIT})",
        "Put a space between a number and its unit.",
        lambda found: f"{found[1]} {found[2]}",
        partial=True,
    ),
    "no-space-before-units": pattern(
        rf"({_NUMBER}) ({_UNIT})",
        "Put no space between a number and its unit.",
        lambda found: found[1] + found[2],
        partial=True,
    ),
    "percent-word": pattern(
        rf"{_NUMBER} ?%", 'Write "percent", not "%".', only=lambda _, block: block.kind != "cell"
    ),
    "percent-sign": pattern(rf"{_NUMBER} per ?cent\b", 'Write "%", not "percent".'),
    "small-numbers-in-words": pattern(
        rf"(?:{START}|(?<=[a-z,.] ))(?<![A-Z]. )[1-9](?= [a-z]{{3,}})"
        r"(?! (?:and|percent|per|through|was|has|for|with"
        r"|(?:milli)?seconds?|minutes?|hours?|[mb]illion|bits?|bytes?)\b)",
        "Spell out a number below ten.",
        only=lambda found, block: (
            block.kind != "cell"
            and not re.search(
                r"(?:\b[A-Z]\w*|\b(?:step|version|page|figure|table|level|chapter|section|line|phase|index|value)) \Z",
                found.string[max(found.start() - 20, 0) : found.start()].replace("We ", "we "),
            )
        ),
        partial=True,
    ),
    "large-numbers-in-digits": pattern(
        r"(?<=[a-z,] )(?:eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
        r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b(?!-(?:first|second|\w+th)\b)",
        "Write a number above ten in digits.",
        partial=True,
    ),
    "no-opening-numerals": pattern(
        rf"(?:{START}|(?<=[a-z]{{4}}[.?!] ))(?!(?:19|20)\d\d )\d[\d,]*%?(?= [a-z]{{2}})",
        "Do not start a sentence with a numeral.",
        only=lambda _, block: block.kind == "paragraph",
        partial=True,
    ),
    "thousands-separators": pattern(
        r"(?<![A-Za-z\d.,#:/_-])(?<![A-Z] )(?<![Pp]ort )(?!(?:19|20)\d\d(?!\d))[1-9]\d{3,8}"
        r"(?= (?:[a-z]+s|people)\b| ?[个人元次名条万])|(?<=[$€£¥])[1-9]\d{3,}",
        "Group the digits with commas.",
        partial=True,
    ),
    "no-ordinal-dates": pattern(
        rf"\b{_MONTH}\.? \d\d?(?:st|nd|rd|th)\b|\b\d\d?(?:st|nd|rd|th) (?:of )?{_MONTH}\b",
        "Write the day without its ending.",
    ),
    "plain-am-pm": pattern(rf"{_CLOCK} ?(?i:[ap]\.m\.)", 'Write "am" and "pm" without dots.', partial=True),
    "month-first-dates": pattern(f"{_DAY_FIRST}|{_SLASHED}", "Write a date as May 6, 2031."),
    "day-first-dates": pattern(f"{_MONTH_FIRST}|{_SLASHED}", "Write a date as 6 May 2031."),
    "iso-dates": pattern(_SLASHED, "Write a date in digits as 2031-05-06.", partial=True),
    "24-hour-clock": pattern(rf"{_CLOCK} ?(?i:[ap]\.m\.|[ap]m\b)", "Use the 24-hour clock."),
    "dotted-am-pm": pattern(
        rf"{_CLOCK} ?(?:(?i:[ap]m\b)|[AP]\.M\.)", 'Write "a.m." and "p.m." in lower case, with dots.'
    ),
    "paragraph-length": Convention(_long_paragraphs, "Keep a paragraph within {} sentences.", has_limit=True),
}
