"""New words take the line endings of the text that they go into."""


def with_endings_of(text: str, words: str) -> str:
    words = words.replace("\r\n", "\n")
    return words.replace("\n", "\r\n") if "\r\n" in text else words
