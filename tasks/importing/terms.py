"""The terms that a rule names, gathered into detectors."""

import re
from collections import defaultdict
from typing import Any

from rule_pool.detectors.conventions.vocabulary import FUNCTION, is_everyday
from rule_pool.documents import fold
from rule_pool.text.folding import has_han
from rule_pool.text.sentences import count_words
from rule_pool.text.shorten import clipped

OMIT = re.compile(r"[(\[]?(?:omit|delete|remove|cut|leave (?:it )?out|删除|删去|省略)(?: it)?[)\]]?")
CONDITION = re.compile(
    r"(?i)\b(?:unless|except|only|when|if|as an? (?:verb|noun|adjective)|sense|context|to (?:mean|refer|describe))\b"
    r"|\((?:v|n|adj|verb|noun|adjective)\b|除非|除了|除外|仅|如果|表示|时"
)

_PRONOUNS = {"i", "we", "you", "he", "she", "they", "them", "their", "us", "our", "your"}


class Terms:
    def __init__(self, *, inflected: bool = False) -> None:
        self.inflected = inflected
        self.replace: dict[str, str] = {}
        self.forbid: dict[str, str] = {}
        """Each with the guide's advice, if it gives any."""
        self.spelling: list[str] = []
        self.allowed = ["I/O"]
        """Phrases that may hold a forbidden term, such as those that the guide recommends."""

    def add(self, old: str, new: str, condition: str = "") -> None:
        """With no replacement, a choice of them or a condition, code only reports the term."""
        if fold(old) == "n/a":
            return
        plain = re.search(r"\w", new) and len(alternatives(new)) == 1 and is_term(new, most=6)
        if OMIT.fullmatch(fold(new)) and not condition:
            self.replace[old] = ""
        elif condition or not plain or re.search(r" or |或", new):
            self.allowed += alternatives(new)
            self.ban(old, "; ".join(filter(None, (new if re.search(r"\w", new) else "", condition))))
        elif _needs_a_reader(old, new):
            self.ban(old, new)
        elif old != new:
            self.replace[old] = new

    def ban(self, old: str, advice: str = "") -> None:
        self.forbid.setdefault(old, clipped(advice, 160))

    def detectors(self) -> list[dict[str, Any]]:
        """A term in capitals is sought in capitals, or "US" would find "us"."""
        swaps: dict[bool, dict[str, str]] = defaultdict(dict)
        bans: dict[tuple[bool, str], list[str]] = defaultdict(list)
        for old, new in _without_opening_capitals(self.replace).items():
            if fold(old) != fold(new) or new not in self.spelling:
                is_a_name = old.istitle() and _is_inside(old, new)  # "Node" for Node.js, but not "node"
                swaps[is_a_name or (old.isupper() and fold(old) != fold(new))][old] = new
        for old, advice in self.forbid.items():
            if old not in self.replace:
                bans[old.isupper() or old == "us", advice].append(old)
        detectors: list[dict[str, Any]] = [
            {"replace": terms, "match_case": exact, "inflected": self._inflects(list(terms))}
            for exact, terms in swaps.items()
        ]
        for (exact, advice), terms in bans.items():
            around = [new for new in self.allowed if any(_is_inside(old, new) for old in terms)]
            detectors.append(
                {
                    "forbid": terms,
                    "except": list(dict.fromkeys(around)),
                    "match_case": exact,
                    "inflected": self._inflects(terms),
                    "message": advice and f'Avoid "%s" ({advice}).',
                }
            )
        detectors.append({"spelling": list(dict.fromkeys(self.spelling))})
        return list(
            filter(None, ({key: value for key, value in each.items() if value} for each in detectors))
        )

    def _inflects(self, terms: list[str]) -> bool:
        return self.inflected and any(term.isascii() and term.islower() for term in terms)


def _needs_a_reader(old: str, new: str) -> bool:
    """A word such as "since" or "may" has several senses, and a sentence must change with its pronoun."""
    if fold(old) == fold(new):
        return False
    other_form = re.match(r"[a-z]{4,}ing\b", new) and "ing" not in old  # "collaborate (use working with)"
    return bool(other_form or fold(new) in _PRONOUNS or (fold(old) in FUNCTION and not old[1:].isupper()))


def _without_opening_capitals(swaps: dict[str, str]) -> dict[str, str]:
    """In "Utilize | Use" they only open the cells, and a fix must not put "Use" inside a sentence."""
    opening = {
        old: new
        for old, new in swaps.items()
        if fold(old) != fold(new) and all(re.fullmatch("[A-Z][a-z][a-z '’-]*", each) for each in (old, new))
    }
    is_a_habit = any(is_everyday(new.split()[0]) for new in opening.values()) or len(opening) > 2
    return dict(
        (old.lower(), new.lower()) if old in opening and is_a_habit else (old, new)
        for old, new in swaps.items()
    )


def _is_inside(term: str, phrase: str) -> bool:
    whole_words = rf"(?<![a-z]){re.escape(fold(term))}(?![a-z])"
    return fold(term) != fold(phrase) and bool(re.search(whole_words, fold(phrase)))


def alternatives(cell: str) -> list[str]:
    terms = (part.strip().strip('"“”「」') for part in re.split(r"[,;] | / |[、，；\n]", cell))
    return [term for term in terms if fold(term)]


def is_term(text: str, most: int = 4) -> bool:
    """Not a sentence, a pattern, or a term with a condition such as "impact (as a verb)"."""
    sentence = re.search(r"[!?。！？(（…\[<`]|\.\.\.|^-|-$|[a-z] X\b.* Y\b|^X .* Y\b", text) or (
        text[:1].isupper() and " " in text and re.search(r"[a-z]{2}\.$", text)
    )
    return (
        bool(re.search(r"\w", text))
        and count_words(text) <= (2 * most if has_han(text) else most)
        and not sentence
    )


def unpunctuated(quoted: str) -> str:
    """Without the comma or full stop that American usage puts inside the quotes."""
    quoted = quoted.strip().removesuffix("...").rstrip(",;!…，。！ ")
    return quoted.removesuffix(".") if quoted.count(".") == 1 and quoted != "etc." else quoted
