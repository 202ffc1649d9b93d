"""What code can tell of a small model's edit: whether it mends anything, and whether the facts survive."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import punctuation

from rule_pool.detectors.forbid import Forbid
from rule_pool.documents import fold, parse
from rule_pool.library.terms import capitalised, denied, names, stems, terms
from rule_pool.records import Comment, Evidence
from rule_pool.rules.detection import detect
from rule_pool.rules.rule import Rule
from rule_pool.text.quantities import every_figure, figures
from tasks.revise.edits import unpaired

LONGEST_PHRASE = 40
MOST_PHRASES = 50

_YEAR = re.compile(r"(?<=\d), ((?:19|20)\d\d)\b")
_DENYING = "un", "in", "im", "il", "ir", "non", "dis", "anti"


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
        checks = (
            self._changed_facts,
            self._changed_sense,
            self._only_hid_it,
            self._reversed_a_word,
            self._mended_nothing,
            self._changed_other_words,
        )
        return next(filter(None, (check(rewrite) for check in checks)), "")

    def words_to_avoid(self, rewrites: Iterable[str]) -> tuple[str, ...]:
        """What offends in the passage and in failed rewrites, then what else its rules forbid."""
        failed = (found.quote for text in rewrites for _, found in self._unfixable(text))
        checks = (check for rule in self._named_rules() for check in rule.check)
        listed = (term for check in checks if isinstance(check, Forbid) for term in check.forbid)
        wanted = dict.fromkeys([*self.phrases, *failed, *listed])
        return tuple(phrase for phrase in wanted if 0 < len(phrase) <= LONGEST_PHRASE)[:MOST_PHRASES]

    def without_invented_years(self, rewrite: str) -> str:
        """A small model completes "June 2" with a year of its own."""
        return _YEAR.sub(lambda year: year[0] if year[1] in figures(self._known) else "", rewrite)

    def _only_detected(self) -> bool:
        """Whether code can tell that every comment has been met."""
        return {comment.rule_id for comment in self.comments} <= self._found_in_passage.keys()

    def _named_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if any(comment.rule_id == rule.id for comment in self.comments)]

    @property
    def _known(self) -> str:
        return f"{self.brief}\n{self.passage}\n{self.rest}"

    @cached_property
    def _found_in_passage(self) -> Counter[str]:
        return self._findings(self.passage)

    def _changed_facts(self, rewrite: str) -> str:
        if lost := self._facts() - figures(rewrite) - set(terms(rewrite)):
            return f"lost {', '.join(sorted(lost))}"
        new_names = names(rewrite) - capitalised(self._known)
        if invented := (figures(rewrite) - figures(self._known)) | new_names:
            return f"made up {', '.join(sorted(invented))}"
        had, has = (Counter(every_figure(text)) for text in (self.passage, rewrite))
        return next((f"made up another {figure}" for figure in had if has[figure] > had[figure]), "")

    def _changed_sense(self, rewrite: str) -> str:
        new, old, size = set(terms(rewrite)), set(terms(self.passage)), len(self.passage)
        if len(new & old) * 2 < len(new) or rewrite.count("\n") > self.passage.count("\n"):
            return "said something else"
        if self.rest and not size / 3 <= len(rewrite) <= size * 1.25 + 20:
            return "said too little" if len(rewrite) < size else "said too much"
        had, has = denied(self.passage), denied(rewrite)
        if has - had or any(re.search(rf"(?<![a-z]){word}(?![a-z])", fold(rewrite)) for word in had - has):
            return "changed what is denied"
        if "__" in rewrite and "__" not in self.passage:
            return "left a blank"
        if unpaired(rewrite) != unpaired(self.passage) or rewrite.count("`") > self.passage.count("`"):
            return "broke the markup"
        return ""

    def _only_hid_it(self, rewrite: str) -> str:
        """As in "prouder", "flaw-less", or a placeholder without its brackets, which only a detector would miss."""
        new_words = sorted(set(terms(rewrite)) - set(terms(self._known)))
        for phrase in self.phrases:
            stems = tuple(word for word in terms(phrase) if len(word) > 3)
            found = [word for word in new_words if word.startswith(stems)]
            if len(bare := phrase.strip(punctuation)) > 3 and phrase.lower() not in rewrite.lower():
                spelt = r"\W?".join(bare) if bare.isalpha() else re.escape(bare)
                found += re.findall(rf"(?i)\b{spelt}\b", rewrite)
            if found:
                return f"only changed the words to {found[0]}"
        return ""

    def _reversed_a_word(self, rewrite: str) -> str:
        new, old = set(terms(rewrite)), set(terms(self.passage))
        if _opposites(old - new) & (new - old) or _opposites(new - old) & (old - new):
            return "turned a word into its opposite"
        return ""

    def _mended_nothing(self, rewrite: str) -> str:
        before, after = self._found_in_passage, self._findings(rewrite)
        if broken := after - before:
            return f"broke {', '.join(broken)}"
        same_words = set(terms(rewrite)) == set(terms(self.passage))
        return "mended nothing" if after == before and (same_words or self._only_detected()) else ""

    def _changed_other_words(self, rewrite: str) -> str:
        """Where every comment points at words, others may go only if they are padding and nothing replaces them."""
        if not self.phrases or len(self.phrases) < len(self.comments):
            return ""
        kept, had = stems(rewrite), stems(self.passage)
        lost = had - kept - stems(" ".join(self.phrases))
        if self.brief and kept <= had:
            lost &= stems(self.brief)
        named = sorted({word for word in terms(self.passage) if stems(word) & lost})
        return f"lost {', '.join(named)}" if named else ""

    def _facts(self) -> set[str]:
        """The figures and names that the brief gave, or with no brief the passage, and that it holds."""
        given = self.brief or self.passage
        named = (capitalised(given) if self.brief else names(given)) & capitalised(self.passage)
        # A capital that only opens a sentence makes no name of a word that the rule itself speaks against.
        named -= {word for rule in self._named_rules() for word in terms(rule.text)} - names(given)
        return figures(given) & figures(self.passage) | named

    def _findings(self, text: str) -> Counter[str]:
        return Counter(rule_id for rule_id, _ in self._unfixable(text))

    def _unfixable(self, text: str) -> Iterator[tuple[str, Evidence]]:
        """Each finding with its rule, leaving out what code will fix."""
        violated = (seen for seen in detect(parse(text), self.rules) if seen.status == "violated")
        return ((seen.rule_id, found) for seen in violated for found in seen.evidence if found.fix is None)


def _opposites(words: set[str]) -> set[str]:
    """Roughly: "unsafe" from "safe", and "harmless" from "harmful"."""
    prefixed = {prefix + word for word in words for prefix in _DENYING}
    return prefixed | {word.removesuffix("ful") + "less" for word in words}
