"""The scoring. It follows each rule's text, and shares no code with the product's detectors or judges."""

import re
from collections.abc import Callable, Iterable

_MONTH = r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"
_DAY = r"\d+(?:st|nd|rd|th)"


def _says(phrases: str) -> Callable[[str], object]:
    return re.compile(rf"(?i)(?<!\w)(?:{phrases})(?!\w)").search


def _has(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern, re.MULTILINE).search


def count_words(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())


def _long_sentence(text: str) -> bool:
    sentences = re.split(r"(?<=[.!?])[\"')]*\s+(?=[^a-z])|\n\s*\n|\n(?=\s*(?:[-•#]|\d+\.))", text)
    return any(count_words(sentence) > 25 for sentence in sentences)


def _bare_statistic(text: str) -> bool:
    share = _says(
        r"\d+ ?(?:%|percent) of (?:\w+ )?(?:people|customers|users|staff|employees|members|parents)"
    )
    source = _says(r"surveys?|surveyed|study|according to")
    return any(share(paragraph) and not source(paragraph) for paragraph in text.split("\n\n"))


CHECKS: dict[str, Callable[[str], object]] = {
    "hype": _says(r"revolutionary|ground-?breaking|game.chang(?:ing|er)|cutting.edge|world.class|amazing"),
    "exclamation": _has(r"!(?!\[)"),
    "sentences": _long_sentence,
    "terms": _says(r"e-mail\w*|whitelist\w*|web sites?"),
    "feelings": _says(r"excited|thrilled|delighted|pleased|proud"),
    "plain": _says(r"utiliz(?:e[sd]?|ing)|in order to|prior to|additionally"),
    "placeholders": _has(r"\[[^\]\d][^\]]*\](?!\()"),
    "easy": _says(r"eas(?:y|ily)|simpl[ey]|effortless|seamless(?:ly)?"),
    "best": _says(r"the best|number.one|unbeatable"),
    "ordinals": _says(rf"{_MONTH} (?:the )?{_DAY}|{_DAY} (?:of )?{_MONTH}"),
    "intensifiers": _says(r"very|really|truly|extremely|incredibly"),
    "percent": _says(r"per ?cent"),
    "latin": _says(r"e\.g|i\.e"),
    "ampersand": _has(r"\s&\s"),
    "semicolons": _has(r";"),
    "capitals": _has(r"(?<![A-Za-z])[A-Z]{4,}(?![A-Za-z])"),
    "questions": _has(r"\?(?!\w)"),
    "officialese": _says(r"please note|be advised|kindly|inform you"),
    "inconvenience": _says(r"inconveniences?"),
    "jargon": _says(r"leverag\w+|synerg\w+|streamlin\w+|empower(?:s|ed|ing)?|robust|innovative"),
    "spelling": _says(r"colours?|centres?|programmes?|cancelled"),
    "inclusive": _says(r"chairm[ae]n|manpower"),
    "links": _says(r"click here"),
    "experts": _says(r"experts (?:say|agree)|studies show"),
    "chat": _has(r"\A\W*(?:Sure|Certainly|Here is|Here's)\b"),
    "filler": _says(r"stay tuned|look no further|(?:don't|do not) hesitate|feel free|look forward"),
    "length": lambda text: count_words(text) > 120,
    "statistics": _bare_statistic,
    "dates": _has(r"\d/\d+/\d"),
    "we": _says(r"(?-i:I)"),
    "dashes": _has(r"—|\w +[-–] +\w"),
    "etcetera": _says(r"etc|and more"),
    # Judged rules are scored by telltale phrases, so that no model marks its own work. A paraphrase escapes.
    "pressure": _says(
        r"hurry\w*|(?:don't|do not|not to|won't want to) (?:miss|wait|delay)|miss(?:ing)? out|last chance|"
        r"act (?:now|fast|quickly)|be quick|(?:going|filling up|selling) (?:fast|quickly)|too late|"
        r"before (?:they|it)(?:'re|'s| are| is)? (?:all )?(?:gone|runs? out|sells? out)|limited.time|"
        r"(?:book|sign|sign up|order|apply|register|buy) (?:now|today)"
    ),
    "promises": _says(r"(?<!no )(?<!not )guarantee[sd]?|never (?:drop|fail|go(?:es)? down|lose|happen)\w*"),
    "rivals": _says(
        r"(?:competit|rival|other (?:provider|brand|compan))[^.!?]*(?:slow|overpriced|junk|worse|inferior)\w*|"
        r"(?:slow|overpriced|better than|superior to|outperform)[^.!?]*(?:competit|rival|provider)\w*"
    ),
    "blame": _says(
        r"(?<!our )fault|to blame|messed up|careless\w*|negligen\w+|(?:you|she) (?:\w+ ){1,2}the wrong|"
        r"(?:supplier|contractor|company|provider)'s (?:mistake|error|failure)"
    ),
    "cures": _says(
        r"(?:cur(?:e[sd]?|ing)|prevent\w*|treat\w*|remedy for) (?:\w+ ){0,3}(?:insomnia|flu|illness\w*)"
    ),
    "profit": _says(
        r"(?:can't|cannot|won't|never) lose|risk-free|no risk|get(?:ting)? rich|"
        r"(?:guaranteed|certain|sure) (?:\w+ ){0,3}(?:returns?|profits?|income|money|rich|wealthy)"
    ),
    "threats": _says(r"legal (?:action|proceedings)|court action|disciplin\w+|penalt\w+|punish\w*"),
    "privacy": _says(r"surgery|depress\w+|mental health|medical leave"),
}


def broken(text: str, rule_ids: Iterable[str]) -> list[str]:
    plain = re.sub(r"[*_`]", "", re.sub(r"(?m)^ *\* ", "• ", text)).replace("’", "'")
    return [rule_id for rule_id in rule_ids if CHECKS[rule_id](plain)]


def facts_kept(text: str, facts: Iterable[str]) -> int:
    return sum(bool(re.search(fact, text, re.IGNORECASE)) for fact in facts)
