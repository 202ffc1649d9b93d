"""Keeping a model from writing given phrases, so that it has to find other words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

import torch

from rule_pool.library.terms import terms
from tasks.models.local.weights import Loaded

_MARK = re.compile(r"[^\w?？]")  # a question without its mark is still one
_NEGATIONS = {"no", "not", "never", "don", "t"}  # without them, a model says the opposite
_ORDINAL = re.compile(r"(.*?\d)(?:st|nd|rd|th)\b")
_WORDS = re.compile(r"[^\W\d](?:\D*[^\W\d])?")

Ban = tuple[list[int], list[int]]
"""Tokens just written, and those that may not follow them."""


class Avoiding:
    """A logits processor for one text at a time."""

    def __init__(self, model: Loaded, phrases: Sequence[str]) -> None:
        self._bans = [ban for phrase in phrases for ban in _bans(model, phrase.strip())]

    def __call__(self, tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        written = tokens[0].tolist()
        banned = [t for lead, ends in self._bans if written[len(written) - len(lead) :] == lead for t in ends]
        return scores.index_fill(1, torch.tensor(banned, dtype=torch.long), -torch.inf)


def _bans(model: Loaded, phrase: str) -> Iterator[Ban]:
    """A phrase is stopped at its first telling word. Stopped later, a model misspells it or cuts it short.

    Figures are facts, and "[Name" is no better than "[Name]", so neither kind of phrase is stopped.
    """
    encode = partial(model.tokenizer.encode, add_special_tokens=False)
    if _MARK.fullmatch(phrase):  # a mark shares tokens with its neighbours
        yield [], _tokens_matching(model, re.escape(phrase))
    elif ordinal := _ORDINAL.match(phrase):
        for space in ("", " "):
            yield encode(space + ordinal[1]), _tokens_matching(model, "^[A-Za-z]")
    elif _WORDS.fullmatch(phrase):
        word = next((word for word in terms(phrase) if word not in _NEGATIONS), phrase)
        spellings = {word, word.capitalize(), *re.findall(f"(?i){re.escape(word)}", phrase)}
        for tokens in (encode(space + spelling) for spelling in spellings for space in ("", " ")):
            # An opening such as "P" or "in" is needed for other words.
            lead = int(len(tokens) > 1 and len(model.tokenizer.decode(tokens[:1]).strip()) < 4)
            yield tokens[:lead], [tokens[lead]]


@cache
def _tokens_matching(model: Loaded, pattern: str) -> list[int]:
    texts = model.tokenizer.batch_decode(
        [[token] for token in range(len(model.tokenizer))], skip_special_tokens=True
    )
    return [token for token, text in enumerate(texts) if re.search(pattern, text)]
