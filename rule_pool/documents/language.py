"""Telling English from Chinese, by script: any text in Latin letters counts as English."""

import re
from typing import Literal

from rule_pool.documents.document import Document
from rule_pool.text.folding import HAN

Language = Literal["en", "zh"]

NAMES: dict[Language, str] = {"en": "English", "zh": "Chinese"}

_WORDS: dict[Language, re.Pattern[str]] = {
    "en": re.compile("[A-Za-zÀ-ÖØ-öø-ɏ]+"),
    "zh": re.compile(f"[{HAN}]{{1,2}}"),  # a Chinese word has about two characters
}
_SENTENCE = 4
"""The words that make a passage count. A page's link to its 简体中文 edition has fewer."""


def language_of(text: str) -> Language | None:
    """Chinese borrows Latin names freely, so a text is English only when two words in three are."""
    english, chinese = _count(text, "en"), _count(text, "zh")
    if not english and not chinese:
        return None
    return "en" if english > 2 * chinese else "zh"


def is_written_in(document: Document, language: Language) -> bool:
    """Whether most of it is, or any one passage. A page in both languages is written in each."""
    passages = [block.prose for block in document.blocks]
    if any(_count(text, language) >= _SENTENCE and language_of(text) == language for text in passages):
        return True
    return language_of(" ".join(passages)) in (language, None)


def is_foreign(passage: str, language: Language) -> bool:
    """Whether that language's rules have no say here. One Chinese word is enough to give Chinese ones a say."""
    if language == "zh" and _WORDS["zh"].search(passage):
        return False
    return language_of(passage) not in (language, None)


def _count(text: str, language: Language) -> int:
    return len(_WORDS[language].findall(text))
