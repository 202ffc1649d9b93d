"""A text's length, in words for a model, which cannot count."""

from rule_pool.documents import Document
from rule_pool.library.claims import without_marks
from rule_pool.text.language import language_of
from rule_pool.text.sentences import count_words


def length_of(document: Document) -> str:
    """Of what a reader reads: markup and citation marks are left out."""
    text = "\n".join(map(without_marks, document.blocks))
    if language_of(text) != "zh":
        return f"{count_words(text):,} words and {len(text):,} characters"
    return f"{count_words(text):,} words (字), counting each Chinese character as one"
