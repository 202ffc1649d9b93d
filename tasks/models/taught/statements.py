"""A rule as plain statements, because a small model can tell what a text says but not whether it obeys."""

import re
from dataclasses import dataclass

from rule_pool.documents import parse
from rule_pool.rules.rule import Rule
from tasks.importing.markers import is_directive

_NOT = r"(?:(?:must|should|shall|may|can) ?(?:not|never)|mustn't|shouldn't|can't)"
_VERBS = (
    "address|cite|contain|define|describe|disclose|explain|give|identify|include|list|mention|name|offer|"
    "provide|say|specify|state|tell|thank|warn"
)
_REST = r"(?P<verb>[a-z-]+)\b(?P<rest>.*)"
# Each form of words, and whether it forbids. The first that matches counts.
_FORMS = [
    (re.compile(pattern, re.IGNORECASE), forbids)
    for pattern, forbids in [
        (rf"(?:do not|don't|never) {_REST}", True),
        (rf"no (?P<subject>.+?) (?:may|should|shall|must|can) {_REST}", True),
        (r"(?:avoid|no) (?P<thing>.+)", True),
        (rf"(?P<subject>.+?) (?:(?P<not>{_NOT})|must|should|shall) (?:always )?{_REST}", False),
        (rf"(?:always |(?=(?:{_VERBS}) )){_REST}", False),
        (
            r"(?P<subject>.*?)(?:不得|不要|不能|不可以?|不应该?|不允许|不准|禁止|严禁|避免|切勿)(?P<rest>.+)",
            True,
        ),
        (r"(?P<subject>.*?)(?:必须|务必|应当|应该)(?P<rest>.+)", False),
    ]
]
# What a text must do each time, or only in some case, is not shown by its doing so once.
_CONDITIONAL = re.compile(r"(?i)(?:every|each|all|any|if|when|whenever|where|unless)\b|每|所有|凡|如果|若")
_PRESENCE = re.compile(
    rf"(?i)\b(?:(?:{_VERBS}|begin|start|end|open|close|link|show)s?|has|carries|identifies|specifies)\b|"
    r"包[含括]|含有|[注写说标列载]明|列出|给出|提[及到供示]|附|披露|告知"
)
# Models see meaning. They do not count, spell or match words.
_ABOUT_FORM = re.compile(
    r"(?i)\b(?:(?:key)?words?|letters|(?:lower|upper)[ -]?case|commas?|punctuation|quotation marks|brackets|"
    r"bullets?|markdown|json|postscript|exact phrase|\d+ (?:sentences|paragraphs|characters|sections))\b|"
    r"关键[词字]|字数|\d+个?字|标点|开头|结尾"
)


@dataclass(frozen=True)
class Statement:
    text: str
    forbidden: bool
    """Whether a text breaks the rule by bearing this out, or by failing to."""


def statements_of(rule: Rule) -> list[Statement]:
    """Nothing, for a rule that no statement captures."""
    if rule.breach:
        return [Statement(rule.breach, forbidden=True)]
    found = [(sentence, statement) for sentence in _sentences(rule) if (statement := _restate(sentence))]
    if any(_ABOUT_FORM.search(s) or (_CONDITIONAL.match(s) and not made.forbidden) for s, made in found):
        return []
    return [statement for _, statement in found]


def asks_for_something(rule: Rule) -> bool:
    """Whether it is broken by what a text leaves out, which no one sentence shows."""
    statements = statements_of(rule)
    return not any(one.forbidden for one in statements) and any(
        _PRESENCE.search(one.text) for one in statements
    )


def unstated(rule: Rule) -> str:
    """The first of a rule's demands that no statement captures, if there is one."""
    demands = () if rule.breach else filter(is_directive, _sentences(rule))
    return next((demand for demand in demands if not _restate(demand)), "")


def _sentences(rule: Rule) -> list[str]:
    return [one.text.replace("’", "'") for one in parse(rule.text).sentences() if one.kind != "heading"]


def _restate(sentence: str) -> Statement | None:
    for form, forbids in _FORMS:
        if not (match := form.fullmatch(sentence)):
            continue
        part = match.groupdict()
        if "thing" in part:
            text = f"The text contains {part['thing']}"
        elif "verb" in part:
            text = f"{part.get('subject', 'The text')} {_third_person(part['verb'].lower())}{part['rest']}"
        else:
            text = (part["subject"] or "这段文字") + part["rest"]
        return Statement(text, forbids or bool(part.get("not")))
    return None


def _third_person(verb: str) -> str:
    if verb in (irregular := {"be": "is", "have": "has"}):
        return irregular[verb]
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if re.search(r"(?:[sxzo]|[sc]h)$", verb) else "s")
