"""The languages of a text, by script, for a judge whose record speaks only for those of its cases."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from rule_pool.documents import Document
from rule_pool.documents.language import NAMES, language_of
from rule_pool.text.folding import HAN, is_han

FEWEST_WORDS = 5
"""Fewer, such as a product's name or a link to another edition, count only if they make a sentence."""
_WORD = re.compile(rf"[{HAN}]|[^\W\d_{HAN}]+")
_ENGLISH_CLAUSE = re.compile(rf"(?<![A-Za-z'’-])(?:[A-Za-z'’-]++,? ){{{FEWEST_WORDS - 1}}}[A-Za-z]")
_STOP = re.compile(r"[.!?。！？]\W{0,3}\Z")


def main_language(text: str) -> str:
    words = _words(text)
    most = max(words, key=words.__getitem__, default="")
    return NAMES[language] if most in NAMES.values() and (language := language_of(text)) else most


@lru_cache(maxsize=4)
def languages_of(document: Document) -> set[str]:
    sentences = [one.prose for one in document.sentences()]
    found: set[str] = set()
    for text in sentences:
        words, main = _words(text), main_language(text)
        # Chinese borrows Latin names freely, so only a run of them is English.
        borrowed = NAMES["en"] if main != NAMES["en"] and not _ENGLISH_CLAUSE.search(text) else ""
        found.update(name for name, count in words.items() if count >= FEWEST_WORDS and name != borrowed)
        if words[main] > 1 and _STOP.search(text):
            found.add(main)
    return found or {main_language(" ".join(sentences))} - {""}


def _words(text: str) -> Counter[str]:
    return Counter(_script(word[0]) for word in _WORD.findall(unicodedata.normalize("NFKC", text)))


def _script(letter: str) -> str:
    script = unicodedata.name(letter, "unnamed").split()[0].title()
    return NAMES["zh"] if is_han(letter) else NAMES["en"] if script == "Latin" else f"the {script} script"
