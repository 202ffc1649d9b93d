"""Telling a text's language, by script: any text in Latin letters counts as English."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from rule_pool.text.folding import HAN, count_han, has_han

Language = Literal["en", "zh"]

NAMES: dict[Language, str] = {"en": "English", "zh": "Chinese"}

_LATIN = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
# Left uncompiled, since most commands never ask.
_WORDS: dict[Language, str] = {
    "en": f"[{_LATIN}]+",
    "zh": f"[{HAN}]{{1,2}}",  # a Chinese word has about two characters
}
_PASSAGE = 4
"""The words that make a passage count. A page's link to its 简体中文 edition has fewer."""
_CLAUSE = 5
"""The words that count inside a sentence in another language. A product's name has fewer."""


def language_of(text: str) -> Language | None:
    """Chinese borrows Latin names freely, so a text is English only when two words in three are."""
    english, chinese = _count(text, "en"), _count(text, "zh")
    if not english and not chinese:
        return None
    return "en" if english > 2 * chinese else "zh"


def is_written_in(passages: Sequence[str], language: Language) -> bool:
    """Whether most of them are, or any one. A page in both languages is written in each."""
    if any(_count(text, language) >= _PASSAGE and language_of(text) == language for text in passages):
        return True
    return language_of(" ".join(passages)) in (language, None)


def is_foreign(passage: str, language: Language) -> bool:
    """Whether that language's rules have no say here. One Chinese word is enough to give Chinese ones a say."""
    if language == "zh" and has_han(passage):
        return False
    return language_of(passage) not in (language, None)


def language_name(text: str) -> str:
    """The name of `language_of` it or, if it is mostly in another script, of that: "the Cyrillic script"."""
    words = _words_by_script(text)
    most = max(words, key=words.__getitem__, default="")
    return NAMES[language] if most in NAMES.values() and (language := language_of(text)) else most


def language_names(sentences: Sequence[str]) -> set[str]:
    """Every language that has a sentence or a clause among them."""
    found: set[str] = set()
    for text in sentences:
        words, main = _words_by_script(text), language_name(text)
        # Chinese borrows Latin names freely, so only a run of them is English.
        has_run = re.search(rf"(?<![A-Za-z'’-])(?:[A-Za-z'’-]++,? ){{{_CLAUSE - 1}}}[A-Za-z]", text)
        borrowed = "" if main == NAMES["en"] or has_run else NAMES["en"]
        found.update(name for name, count in words.items() if count >= _CLAUSE and name != borrowed)
        if words[main] > 1 and re.search(r"[.!?。！？]\W{0,3}\Z", text):
            found.add(main)
    return found or {language_name(" ".join(sentences))} - {""}


def _count(text: str, language: Language) -> int:
    return len(re.findall(_WORDS[language], text))


def _words_by_script(text: str) -> Counter[str]:
    """Each Chinese character counts, so that a short Chinese clause is not overlooked."""
    text = unicodedata.normalize("NFKC", text)
    others = re.findall(rf"[^\W\d_{HAN}{_LATIN}]+", text)
    words = Counter({NAMES["en"]: _count(text, "en"), NAMES["zh"]: count_han(text)})
    return words + Counter(
        f"the {unicodedata.name(w[0], 'unnamed').split()[0].title()} script" for w in others
    )
