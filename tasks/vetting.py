"""What code can tell of a small model's edit: whether it mends anything, and whether the facts survive."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rule_pool.detectors import detect
from rule_pool.documents import parse
from rule_pool.library.terms import terms
from rule_pool.records import Comment
from rule_pool.rules.rule import Rule

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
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

    def fault(self, rewrite: str) -> str:
        """Why the rewrite may not take the passage's place, if there is a reason."""
        new, known = set(terms(rewrite)), f"{self.brief}\n{self.passage}\n{self.rest}"
        if lost := self._facts() - _figures(rewrite) - new:
            return f"lost {', '.join(sorted(lost))}"
        if invented := (_figures(rewrite) - _figures(known)) | (_names(rewrite) - set(terms(known))):
            return f"made up {', '.join(sorted(invented))}"
        if len(new & set(terms(self.passage))) * 2 < len(new) or rewrite.count("\n") > self.passage.count(
            "\n"
        ):
            return "said something else"
        if "__" in rewrite and "__" not in self.passage:
            return "left a blank"
        before, after = self._findings(self.passage), self._findings(rewrite)
        if broken := after - before:
            return f"broke {', '.join(broken)}"
        only_detected = all(comment.rule_id in before for comment in self.comments)
        same_words = new == set(terms(self.passage))
        return "mended nothing" if after == before and (only_detected or same_words) else ""

    def is_spare(self) -> bool:
        """Whether the passage can go. Under an L1 rule it must hold not even a word of the brief's own."""
        if not terms(self.rest) or self._facts():
            return False
        named = {comment.rule_id for comment in self.comments}
        if any(rule.risk != "L1" for rule in self.rules if rule.id in named):
            return True
        quotes = " ".join(c.evidence.quote for c in self.comments if c.evidence.quote != self.passage)
        return not set(terms(self.passage)) & set(terms(self.brief)) - set(terms(f"{self.rest} {quotes}"))

    def _facts(self) -> set[str]:
        """The figures and names that the brief gave, or with no brief the passage, and that only it holds."""
        given = self.brief or self.passage
        names = _names(given, _CAPITALISED if self.brief else _NAME) & _names(self.passage, _CAPITALISED)
        # A capital that only opens a sentence makes no name of a word that the rule itself speaks against.
        named = {comment.rule_id for comment in self.comments}
        names -= {word for rule in self.rules if rule.id in named for word in terms(rule.text)} - _names(
            given
        )
        return (
            (_figures(given) & _figures(self.passage) | names) - _figures(self.rest) - set(terms(self.rest))
        )

    def _findings(self, text: str) -> Counter[str]:
        """By rule, leaving out what code will fix."""
        violated = (seen for seen in detect(parse(text), self.rules) if seen.status == "violated")
        return Counter(seen.rule_id for seen in violated for found in seen.evidence if found.fix is None)


def _figures(text: str) -> set[str]:
    return {figure.replace(",", "") for figure in _FIGURE.findall(text)}


def _names(text: str, pattern: re.Pattern[str] = _NAME) -> set[str]:
    return set(terms(" ".join(pattern.findall(text))))
