"""What code can show to differ between an original and its edition."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import eq
from typing import Annotated, Literal, TypeVar

from pydantic import PlainSerializer

from rule_pool.documents import Document, fold
from rule_pool.facts import Differs, Fact, Phrase
from rule_pool.records import Evidence, Record
from rule_pool.text.folding import has_han
from rule_pool.text.quantities import Figure, currencies_in, figures_in, is_below_zero
from rule_pool.text.shorten import clipped
from tasks.editions.addresses import same_link
from tasks.editions.alignment import Pair, align
from tasks.editions.measures import conflicts
from tasks.editions.outline import Part, outline

Kind = Literal["figure", "link", "footnote", "code", "table", "section", "term", "meaning"]
Glossary = Mapping[str, Sequence[str]]
"""A term, and each way that the other language may say it."""
Item = TypeVar("Item")

_COMMENT = re.compile(r"(?s:/\*.*?\*/|<!--.*?-->|\"\"\".*?\"\"\")|(?<!\S)(?://|#|-- ).*")
_UNMATCHED: dict[str, tuple[Kind, str]] = {
    "heading": ("section", "section"),
    "row": ("table", "row"),
    "code": ("code", "block of code"),
    "footnote": ("footnote", "footnote"),
}


class Difference(Record):
    kind: Kind
    note: Annotated[Fact | str, PlainSerializer(str, str)]
    """What code found, or the reviewer's own words."""
    original: Evidence | None
    edition: Evidence | None

    def as_evidence(self) -> Evidence:
        """As a finding in the edition."""
        fact = Phrase.TEXT(text=self.note) if isinstance(self.note, str) else self.note
        original = self.original.quote if self.original else ""
        note = Differs.WITH_ORIGINAL(difference=fact, original=original) if original else fact
        found = {"note": str(note), "difference": fact, "original": original}
        return (self.edition or Evidence()).model_copy(update=found)


def paired(original: Document, edition: Document) -> list[Pair]:
    return align(outline(original), outline(edition))


def differences(pairs: Sequence[Pair], glossary: Glossary) -> list[Difference]:
    found: list[Difference] = []
    for (in_original, in_edition), run in groupby(
        pairs, lambda pair: (bool(pair.original), bool(pair.edition))
    ):
        if in_original and in_edition:
            for pair in run:
                found += (
                    Difference(
                        kind=kind, note=note, original=quoted(pair.original), edition=quoted(pair.edition)
                    )
                    for kind, note in _within(pair, glossary)
                )
        else:
            found += _unmatched(
                [part for pair in run for part in (*pair.original, *pair.edition)], in_original
            )
    return found


def quoted(parts: Sequence[Part]) -> Evidence | None:
    document = parts[0].document
    start, end = document.span(parts[0].evidence)[0], document.span(parts[-1].evidence)[1]
    return document.evidence(start, end) if end > start else None


def _unmatched(parts: Sequence[Part], in_original: bool) -> Iterator[Difference]:
    """A whole section is one difference, and so is a run of passages."""
    groups: list[list[Part]] = []
    for part in parts:
        first = groups[-1][0].kind if groups else ""
        in_section = first == "heading" and part.kind != "heading"
        if in_section or (first and first not in _UNMATCHED and part.kind not in _UNMATCHED):
            groups[-1].append(part)
        else:
            groups.append([part])
    for group in groups:
        kind, what = _UNMATCHED.get(group[0].kind, ("section", "passage"))
        if in_original:
            yield Difference(
                kind=kind, note=Differs.LACKS_PART(part=what), original=quoted(group), edition=None
            )
        else:
            yield Difference(
                kind=kind, note=Differs.ADDS_PART(part=what), original=None, edition=quoted(group)
            )


def _within(pair: Pair, glossary: Glossary) -> Iterator[tuple[Kind, Fact]]:
    ours, theirs = pair.original[0], pair.edition[0]
    if ours.level != theirs.level:
        yield "section", Differs.LEVEL(ours=ours.level, theirs=theirs.level)
    if ours.kind == "row" and len(ours.cells) != len(theirs.cells):
        yield "table", Differs.CELLS(ours=len(ours.cells), theirs=len(theirs.cells))
    elif ours.columns and theirs.columns and ours.columns != theirs.columns:
        yield "table", Differs.COLUMNS()
    notes: list[tuple[Kind, Fact | None]] = [
        ("figure", _figures(pair)),
        ("link", _contrast(*_left_over(*_both(pair, lambda part: part.links), same_link))),
        ("footnote", _footnotes(pair)),
        ("code", _code(ours.code_block, theirs.code_block) or _inline_code(pair)),
        *(("term", note) for note in _terms(pair, glossary)),
    ]
    yield from ((kind, note) for kind, note in notes if note)


def _both(pair: Pair, items: Callable[[Part], Sequence[Item]]) -> tuple[list[Item], list[Item]]:
    return [one for part in pair.original for one in items(part)], [
        one for part in pair.edition for one in items(part)
    ]


def _left_over(
    ours: Sequence[Item], theirs: Sequence[Item], same: Callable[[Item, Item], bool] = eq
) -> tuple[list[Item], list[Item]]:
    """What remains of each side once like has been paired with like."""
    lacking, extra = [], list(theirs)
    for one in ours:
        if (at := next((at for at, other in enumerate(extra) if same(one, other)), None)) is None:
            lacking.append(one)
        else:
            del extra[at]
    return lacking, extra


def _contrast(lacking: Sequence[str], extra: Sequence[str]) -> Fact | None:
    ours, theirs = (clipped(", ".join(dict.fromkeys(side)), 200) for side in (lacking, extra))
    if lacking and extra:
        return Differs.CHANGES(ours=ours, theirs=theirs)
    if lacking:
        return Differs.LACKS(ours=ours)
    return Differs.ADDS(theirs=theirs) if extra else None


def _figures(pair: Pair) -> Fact | None:
    ours, theirs = _both(pair, lambda part: part.cells)
    if pair.original[0].kind != "row" or len(ours) != len(theirs):
        ours, theirs = ["\n".join(ours)], ["\n".join(theirs)]
    code = [
        figure for side in _both(pair, lambda part: part.inline_code) for figure in figures_in(" ".join(side))
    ]
    lacking: list[str] = []
    extra: list[str] = []
    for one, other in zip(ours, theirs, strict=True):  # cell by cell, or two columns could be swapped unseen
        left = _unanswered(figures_in(one), figures_in(other), code)
        money = currencies_in(one), currencies_in(other)
        if all(money) and money[0].isdisjoint(money[1]):
            left = [*left[0], *sorted(money[0])], [*left[1], *sorted(money[1])]
        if (signs := (is_below_zero(one), is_below_zero(other))) in ((True, False), (False, True)):
            left[signs.index(True)].append("a minus sign")
        if not any(left):
            clashes = list(conflicts(one, other))
            left = [words for words, _ in clashes], [words for _, words in clashes]
        lacking, extra = lacking + left[0], extra + left[1]
    return _contrast(lacking, extra)


def _unanswered(
    ours: list[Figure], theirs: list[Figure], in_code: list[Figure]
) -> tuple[list[str], list[str]]:
    def same(one: Figure, other: Figure) -> bool:
        return not one.values.isdisjoint(other.values)

    def is_missed(one: Figure, others: list[Figure]) -> bool:
        return not one.in_a_name and not any(same(one, other) for other in (*others, *in_code))

    lacking, extra = _left_over(ours, theirs, same)
    digits = [one for one in lacking if one.in_digits], [one for one in extra if one.in_digits]
    if not all(digits):  # one language may repeat a figure that the other gives once
        digits = (
            [one for one in digits[0] if is_missed(one, theirs)],
            [one for one in digits[1] if is_missed(one, ours)],
        )
    if not any(digits):
        counted = [[one for one in side if one.is_count or _is_two_or_ten(one)] for side in (lacking, extra)]
        if all(counted) and any(one.is_count for side in counted for one in side):
            digits = counted[0], counted[1]
    return [one.words for one in digits[0]], [one.words for one in digits[1]]


def _is_two_or_ten(figure: Figure) -> bool:
    """Too often an idiom to count alone, but it does against a count that has no other answer."""
    return figure.words in ("two", "两", "兩", "十") and not figure.after.startswith(("分", "足", "者"))


def _footnotes(pair: Pair) -> Fact | None:
    """A label of a person's own may be translated or renumbered, so only their number counts."""
    ours, theirs = _both(pair, lambda part: part.footnotes)
    if len(ours) != len(theirs):
        return _contrast(*([f"[^{label}]" for label in side] for side in _left_over(ours, theirs)))
    cited = _both(pair, lambda part: part.citations)
    lacking, extra = _left_over(sorted(set(cited[0])), sorted(set(cited[1])))
    return _contrast([f"[{name}]" for name in lacking], [f"[{name}]" for name in extra])


def _inline_code(pair: Pair) -> Fact | None:
    """Words that one side sets as code and the other as text are the same words."""
    ours, theirs = _both(pair, lambda part: part.inline_code)
    said = [fold(" ".join(block.text for part in side for block in part.blocks)) for side in pair]
    lacking = [words for words in ours if fold(words) not in said[1]]
    extra = [words for words in theirs if fold(words) not in said[0]]
    if len(lacking) == len(extra):  # what has Chinese in it was translated
        kept = [both for both in zip(lacking, extra, strict=True) if not has_han("".join(both))]
        lacking, extra = [one for one, _ in kept], [other for _, other in kept]
    return _contrast([f"`{words}`" for words in lacking], [f"`{words}`" for words in extra])


def _code(ours: str, theirs: str) -> Fact | None:
    """Comments are translated, and so is any line that has Chinese in it. Its figures must still agree."""
    lacking, extra = _left_over(_lines(ours), _lines(theirs))
    if not has_han("".join(lacking + extra)):
        return _contrast(lacking, extra)
    if len(lacking) == len(extra):
        changed = [both for both in zip(lacking, extra, strict=True) if not has_han("".join(both))]
        if changed:
            return _contrast([one for one, _ in changed], [other for _, other in changed])
    return _contrast(*_unanswered(figures_in("\n".join(lacking)), figures_in("\n".join(extra)), []))


def _lines(code: str) -> list[str]:
    lines = (" ".join(line.split()).lstrip(">$ ") for line in _COMMENT.sub("", code).splitlines())
    return [line for line in lines if line and not line.startswith(("```", "~~~"))]


def _terms(pair: Pair, glossary: Glossary) -> Iterator[Fact]:
    ours, theirs = (fold(" ".join(side)) for side in _both(pair, lambda part: part.cells))
    used = terms_used(ours, glossary)
    for term, wanted in used.items():
        if not any(_pattern(one).search(theirs) for one in wanted):
            yield Differs.TERM(term=term, translations=(f"“{one}”" for one in wanted))


def terms_used(text: str, glossary: Glossary) -> dict[str, list[str]]:
    """The glossary's terms in a text, with their translations. It is read both ways, the longest term first."""
    both: dict[str, list[str]] = {}
    for term, translations in glossary.items():
        for translation in translations:
            both.setdefault(term, []).append(translation)
            both.setdefault(translation, []).append(term)
    text, used = fold(text), {}
    chinese = has_han(text)
    for term in sorted(both, key=len, reverse=True):
        # An English term inside Chinese text was left in English on purpose.
        if (has_han(term) or not chinese) and fold(term)[:-1] in text:
            text, count = _pattern(term).subn(" ", text)
            if count:
                used[term] = both[term]
    return used


def _pattern(term: str) -> re.Pattern[str]:
    words = re.escape(fold(term)).replace(r"\ ", "[ -]")
    if has_han(term):
        return re.compile(words)
    return re.compile(rf"(?<![a-z]){re.sub('y$', '(?:y|ie)', words)}(?:e?s|e?d|ing)?(?![a-z])")
