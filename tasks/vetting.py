"""What code can tell of a small model's edit: whether it mends anything, and whether the facts survive."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from string import punctuation

from rule_pool.detectors import detect
from rule_pool.detectors.forbid import Forbid
from rule_pool.documents import parse
from rule_pool.library.terms import terms
from rule_pool.records import Comment, Evidence
from rule_pool.rules.rule import Rule
from tasks.edits import unpaired

LONGEST_PHRASE = 40
MOST_PHRASES = 50

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_YEAR = re.compile(r"(?<=\d), ((?:19|20)\d\d)\b")
_CAPITALISED = re.compile(r"\b[A-Z][A-Za-z]+")
_NAME = re.compile(r"(?<=[a-z0-9,] )[A-Z][A-Za-z]+")


@dataclass(frozen=True)
class Vetting:
    passage: str
    rest: str
    """The text without the passage."""
    brief: str
    comments: Sequence[Comment]
    rules: Sequence[Rule]
    """Every rule in force, since mending one must not break another."""
    phrases: Sequence[str] = ()
    """The words that the comments object to."""

    def fault(self, rewrite: str) -> str:
        """Why the rewrite may not take the passage's place, if there is a reason."""
        new, known = set(terms(rewrite)), f"{self.brief}\n{self.passage}\n{self.rest}"
        if lost := self._facts() - _figures(rewrite) - new:
            return f"lost {', '.join(sorted(lost))}"
        if invented := (_figures(rewrite) - _figures(known)) | (
            _names(rewrite) - _names(known, _CAPITALISED)
        ):
            return f"made up {', '.join(sorted(invented))}"
        had, has = (Counter(_FIGURE.findall(text)) for text in (self.passage, rewrite))
        if reused := sorted(figure for figure in had if has[figure] > had[figure]):
            return f"made up another {reused[0]}"
        if len(new & set(terms(self.passage))) * 2 < len(new) or rewrite.count("\n") > self.passage.count(
            "\n"
        ):
            return "said something else"
        if self.rest and len(rewrite) * 3 < len(self.passage):
            return "said too little"
        if "__" in rewrite and "__" not in self.passage:
            return "left a blank"
        if unpaired(rewrite) != unpaired(self.passage) or rewrite.count("`") > self.passage.count("`"):
            return "broke the markup"
        if disguise := self._disguise(rewrite, new - set(terms(known))):
            return f"only changed the words to {disguise}"
        before, after = self._findings(self.passage), self._findings(rewrite)
        if broken := after - before:
            return f"broke {', '.join(broken)}"
        same_words = new == set(terms(self.passage))
        return "mended nothing" if after == before and (same_words or self.only_detected()) else ""

    def is_spare(self, *, strictly: bool = False) -> bool:
        """Whether the passage can go. `strictly`, as under an L1 rule, it holds not even a word of the brief's own."""
        if not terms(self.rest) or self._facts() - _figures(self.rest) - set(terms(self.rest)):
            return False
        if not strictly and any(rule.risk != "L1" for rule in self.named_rules()):
            return True
        quotes = " ".join(self.phrases)
        return not set(terms(self.passage)) & set(terms(self.brief)) - set(terms(f"{self.rest} {quotes}"))

    def words_to_avoid(self, rewrites: Iterable[str]) -> tuple[str, ...]:
        """What offends in the passage and in failed rewrites, then what else its rules forbid."""
        failed = (found.quote for text in rewrites for _, found in self._unfixable(text))
        checks = (check for rule in self.named_rules() for check in rule.check)
        listed = (term for check in checks if isinstance(check, Forbid) for term in check.forbid)
        wanted = dict.fromkeys([*self.phrases, *failed, *listed])
        return tuple(phrase for phrase in wanted if 0 < len(phrase) <= LONGEST_PHRASE)[:MOST_PHRASES]

    def without_invented_years(self, rewrite: str) -> str:
        """A small model completes "June 2" with a year of its own."""
        known = _figures(f"{self.brief} {self.passage} {self.rest}")
        return _YEAR.sub(lambda year: year[0] if year[1] in known else "", rewrite)

    def only_detected(self) -> bool:
        """Whether code can tell that every comment has been met."""
        return {comment.rule_id for comment in self.comments} <= self._findings(self.passage).keys()

    def named_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if any(comment.rule_id == rule.id for comment in self.comments)]

    def _disguise(self, rewrite: str, new_words: set[str]) -> str:
        """What only a detector would miss: "prouder", "flaw-less", or a placeholder without its brackets."""
        for phrase in self.phrases:
            stems = tuple(word for word in terms(phrase) if len(word) > 3)
            if longer := sorted(word for word in new_words if word.startswith(stems)):
                return longer[0]
            bare = phrase.strip(punctuation)
            spelt = r"\W?".join(bare) if bare.isalpha() else re.escape(bare)
            found = re.search(rf"(?i)\b{spelt}\b", rewrite)
            if found and len(bare) > 3 and phrase.lower() not in rewrite.lower():
                return found[0]
        return ""

    def _facts(self) -> set[str]:
        """The figures and names that the brief gave, or with no brief the passage, and that it holds."""
        given = self.brief or self.passage
        names = _names(given, _CAPITALISED if self.brief else _NAME) & _names(self.passage, _CAPITALISED)
        # A capital that only opens a sentence makes no name of a word that the rule itself speaks against.
        names -= {word for rule in self.named_rules() for word in terms(rule.text)} - _names(given)
        return _figures(given) & _figures(self.passage) | names

    def _findings(self, text: str) -> Counter[str]:
        return Counter(rule_id for rule_id, _ in self._unfixable(text))

    def _unfixable(self, text: str) -> Iterator[tuple[str, Evidence]]:
        """Each finding with its rule, leaving out what code will fix."""
        violated = (seen for seen in detect(parse(text), self.rules) if seen.status == "violated")
        return ((seen.rule_id, found) for seen in violated for found in seen.evidence if found.fix is None)


def _figures(text: str) -> set[str]:
    return {figure.replace(",", "") for figure in _FIGURE.findall(text)}


def _names(text: str, pattern: re.Pattern[str] = _NAME) -> set[str]:
    return set(terms(" ".join(pattern.findall(text))))
