"""`spelling`: words as the house writes them. Other capitals, hyphens and spaces are findings."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import product

from pydantic import Field

from rule_pool.detectors.base import Check, Scan, Terms
from rule_pool.detectors.terms import Hit, splits_a_compound
from rule_pool.documents import fold
from rule_pool.records import Evidence
from rule_pool.text.sentences import opens_sentence
from rule_pool.text.vocabulary import FUNCTION, is_everyday

_LEAD_IN = re.compile(r"[:：—][\W\d]*\Z")
_MOST_PARTS = 4


class Spelling(Check):
    spelling: Terms = Field(min_length=1)
    exceptions: Terms = Field((), alias="except")

    def terms(self) -> Iterable[str]:
        return *self._forms, *self.exceptions

    @cached_property
    def _forms(self) -> dict[str, list[str]]:
        """Each way to write a word, with the accepted forms that it may stand for."""
        forms: dict[str, list[str]] = {}
        for accepted in self.spelling:
            for variant in _variants(accepted):
                forms.setdefault(variant, []).append(accepted)
        return forms

    def spares(self, found: Evidence, scan: Scan) -> bool:
        return scan.is_in_a_name(found, "likely")

    def find(self, scan: Scan) -> Iterator[Evidence]:
        for hit in scan.terms.find(self._forms, outside=self.exceptions):
            _, block, start, end = hit
            found, accepted = block.text[start:end], self._forms[hit.term]
            same_letters = [form for form in accepted if fold(form) == fold(found)]
            if splits_a_compound(block.text, start, end) or any(
                _has_right_case(form, hit) for form in same_letters
            ):
                continue
            choices = same_letters or accepted
            new = choices[0]
            if new.islower() and found[0].isupper() and _opens(hit):
                new = new[0].upper() + new[1:]
            # Only a person can tell "Internet" in a name, or "slack" in a rope, from a slip.
            unsure = len(choices) > 1 or (same_letters and (new.islower() or new.istitle()))
            listed = " or ".join(f'"{form}"' for form in (new, *choices[1:]))
            note = f'Write {listed}, not "{found}".'
            yield scan.document.evidence(*block.trace.origin(start, end), note, None if unsure else new)


@cache
def _variants(accepted: str) -> set[str]:
    """Its parts joined in each other way and, for one word, that word split in two."""
    word = fold(accepted)
    parts = re.split("[ -]", word)
    variants = {word}
    if not word.isascii() or len(parts) > _MOST_PARTS:
        return variants
    for joints in product(("", " ", "-"), repeat=len(parts) - 1):
        variants.add("".join(part + joint for part, joint in zip(parts, (*joints, ""), strict=True)))
    if len(parts) == 1 and word.isalpha():
        variants |= {f"{word[:at]}{joint}{word[at:]}" for at in range(1, len(word) - 1) for joint in " -"}

    def is_a_phrase(variant: str) -> bool:
        """ "Set up" and "log in" are verbs beside the nouns "setup" and "log-in"."""
        words = variant.split(" ")
        return len(words) == 2 and any(each in FUNCTION or len(each) < 2 for each in words)

    return {word} | {variant for variant in variants if not is_a_phrase(variant)}


def _opens(hit: Hit) -> bool:
    """Whether a capital may stand here: at a sentence's start, or after a colon or a dash."""
    text, start = hit.block.text, hit.start
    return bool(_LEAD_IN.search(text, max(start - 12, 0), start)) or opens_sentence(text, start)


def _has_right_case(accepted: str, hit: Hit) -> bool:
    _, block, start, end = hit
    found = block.text[start:end]
    if re.findall(r"\w", found) == re.findall(r"\w", accepted):
        return True
    if found.islower():  # an identifier such as github-actions, or the ordinary word that "REST" also spells
        return "-" in (block.text[start - 1 : start], block.text[end : end + 1]) or (
            accepted[1:] in (found[1:], found[1:].upper()) and is_everyday(found)
        )
    if not accepted.split()[-1].islower():
        return found.istitle() and accepted.isupper() and is_everyday(found)
    in_a_name = re.match(r" (?:of )?[A-Z]", block.text[end : end + 5]) or re.search(
        r"\w [A-Z][\w.]* \Z", block.text[max(start - 30, 0) : start]
    )
    opening_capital = found[1:] == accepted[1:] and _opens(hit)
    return bool(block.kind in ("heading", "title", "cell") or in_a_name or opening_capital)
