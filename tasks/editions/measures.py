"""Whether two passages give the same figures: each the same value, of the same thing, for the same period."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from rule_pool.text.folding import has_han
from rule_pool.text.quantities import Figure, figures_in
from rule_pool.text.units import THINGS, lowered, spelled, units_between, units_named
from rule_pool.text.vocabulary import KNOWN_ACRONYMS, is_everyday
from tasks.editions.matching import pair_off

_PERIODS = (
    "(sec(?:ond)?|s|秒)|(min(?:ute)?|分)|(hour|hr?|小?时)|(da[yi]|night|[天日晚夜])|(week|wk|周|星期)|(month|mo|月)"
    "|(quarter|季)|(year|yr|annum|annual|年)|(kg|kilo|公斤|千克)|(l|lit[re]{2}|升)|(dl)|(ml|毫升)"
)
_PER = re.compile(
    r"(?a)(?:\b(?:per|each|every) |\ban? (?=hour|day|week|month|year)|/ ?|[每按]个?|(?<=[bfq])p|(?<=\b[mk])p"
    rf"|\b(?=[a-z]+ly\b|annual)|(?<!\d)(?<!\d )(?=.[均薪费租付速息利活]))(?:{_PERIODS})(?:ly)?(?![a-z])"
)
_PERIOD = re.compile(f"(?<![a-z'’])(?:{_PERIODS})s?(?![a-z])")
_CLAUSE_END = re.compile(r"[,;:。、\n]|\. ")
_RATE = re.compile(r"(?:\b[Pp]er (?!cent|mille)|每|(?<=[^\0-/:-\x7f])/|(?<=\d)/) ?")
_MINUS = re.compile("minus|negative|below|负|零下")
_LOWER = re.compile("down|less|lower|loss|fell|drop|decl|decr|reduc|(?<![最至])[减降跌亏少低](?![至到])")
_OFF = re.compile(rf"\boff\b|half|discount|sav[ei]|cheap|[折惠省]|便宜|{_LOWER.pattern}")
_CODE = re.compile(r"(?a)\b[A-Z]{3}(?= \d[\d,.]*+(?! ?[A-Za-z]))|(?<=\d )[A-Z]{3}\b")
"""It may be a currency's, as in SEK 500."""
_RATIO = re.compile(r"(?<!\d)(\d+) ?[:比] ?(\d+)")
_NAME = re.compile(r"(?a)\b(?:([A-Z]{2,}|Covid)-(\d+)|(?=\d([A-Z]+)|\d+\([a-z]\))(\d+))")
_LABEL = re.compile(r"(?:[第图表骤#]|版本|(?<=[A-Za-z])[-/]?) ?(\d[\d./]*)")
_NOUN = re.compile(
    r" ?[^\W\d -~的和与或及至到在是中为时后前内以之等了上下就也都而并左来已]{1,3}"
    r"|[ -]?(?!(?:i[fnst]|a[nst]?|and|are|has|was|o[fnr]|to|for|from|with|by|the|past|[a-z]+(?:ed| it| the))\b)[a-zμ]+"
)
_TICKS = str.maketrans("✅✔☑❌✘✖❎", "✓✓✓✗✗✗✗")


class Contrast(NamedTuple):
    """The words of each side that the other does not answer."""

    ours: str
    theirs: str
    sure: bool = True


class Side:
    """A passage or a cell, with the heads that it stands under."""

    def __init__(self, text: str, heads: Sequence[str] = (), figures: list[Figure] | None = None) -> None:
        self.text = normalize("NFKC", text)
        self.small, self.heads = lowered(self.text), lowered(" ".join(heads))
        figures = figures_in(text, heads) if figures is None else figures
        self.figures = sorted(figures, key=lambda one: (not one.in_digits, one.is_hint))
        self.said = {each for one in self.figures for each in (*one.amounts, *one.values)}

    @cached_property
    def labels(self) -> set[str]:
        """The numbers that name something and count nothing, as in React 18 and "2.1 Methods"."""
        found = re.findall(_LABEL if has_han(self.text) else r"(?<![\d.])(\d[\d./]*) [A-Z][a-z]", self.text)
        return {one.rstrip(".") for each in found for one in each.split("/")}

    @cached_property
    def periods(self) -> set[int | None]:
        """Each that it so much as mentions."""
        said = f"{self.small} {self.heads}"
        return {None, *(found.lastindex for one in (_PER, _PERIOD) for found in one.finditer(said))}

    def rates(self) -> Iterator[tuple[tuple[str, Decimal], str]]:
        """What else its figures are given for, as in "per GB" and 每千个, with the words that say so."""
        for found in _RATE.finditer(self.text) if self.figures else ():
            rest = self.text[found.end() : found.end() + 24]
            units, _, words = units_between("", rest)
            if (
                units
                and THINGS not in units
                and units[0].base not in ("", "seconds", "months", "month of the year")
            ):
                yield (units[0].base, units[0].size), found[0] + words
            elif (first := figures_in(rest)[:1]) and rest.startswith(first[0].words) and not first[0].is_hint:
                yield from (
                    (("", size), found[0] + first[0].words) for size in first[0].values if size >= 100
                )

    @cached_property
    def mentions(self) -> set[object]:
        """Its figures and its units, as `rates` gives them."""
        named = {(unit.base, unit.size) for unit in units_named(f"{self.small} {self.heads}")}
        return {*named, *(("", value) for one in self.figures for value in one.values)}

    def period_of(self, one: Figure) -> re.Match[str] | None:
        """The nearest in its clause, or else its head's."""
        before, after = _CLAUSE_END.split(one.before)[-1], _CLAUSE_END.split(one.after)[0]
        near = {len(before) - found.end(): found for found in _PER.finditer(before)}
        near |= {found.start() + len(one.words) - len(one.with_unit): found for found in _PER.finditer(after)}
        return near[min(near)] if near else _PER.search(self.heads)

    def signs(self) -> tuple[set[str], set[str]]:
        """Its currencies and its ticks. Away from a figure, 元 and "pound" are everyday words."""
        named = units_named(re.sub("(?<![美欧港日澳])元|圆|pound|cent|cad", "", self.small))
        has_units = any(one.unit for one in self.figures)
        sums = {unit.base for unit in named if unit.kind == "sum" and not has_units}
        return sums, {"✓", "✗"}.intersection(self.text.translate(_TICKS))


def contrasts(ours: Side, theirs: Side, in_code: Side) -> Iterator[Contrast]:
    def agree(one: Figure, other: Figure) -> bool | None:
        return _agree((one, ours), (other, theirs))

    lacking, extra, _ = pair_off(ours.figures, theirs.figures, lambda one: one.amounts, agree)
    lacking, extra, pairs = pair_off(lacking, extra, lambda one: [*one.amounts, *one.values], _are_telling)
    for one, other in pairs:
        if not (verdict := agree(one, other)):
            yield Contrast(_shown(one, ours), _shown(other, theirs), verdict is False)
    sides = (lacking, ours, theirs), (extra, theirs, ours)
    digits = [[one for one in left if one.in_digits] for left, _, _ in sides]
    if not all(digits):
        digits = [[one for one in _missed(*side, in_code) if one.in_digits] for side in sides]
    yield from (Contrast(one.with_unit, "") for one in digits[0])
    yield from (Contrast("", other.with_unit) for other in digits[1])
    words = [[one for one in left if not one.in_digits] for left, _, _ in sides]
    for one, other in pair_off(words[0], words[1], _sorts, lambda a, b: a.amounts.isdisjoint(b.amounts))[2]:
        yield Contrast(one.with_unit, other.with_unit)
    for own, others in zip(ours.signs(), theirs.signs(), strict=True):
        if own and others and own.isdisjoint(others):
            yield Contrast(", ".join(sorted(own)), ", ".join(sorted(others)))
    yield from _doubts(*sides)


def _doubts(*sides: tuple[list[Figure], Side, Side]) -> Iterator[Contrast]:
    """What each side says and the other does not answer, though no pair of figures shows a difference."""
    periods, rates, ratios, names, counts = ([list[str](), list[str]()] for _ in range(5))
    for at, (left, side, other) in enumerate(sides):
        periods[at] = [one[0] for one in _PER.finditer(side.small) if one.lastindex not in other.periods]
        rates[at] = [words for rate, words in side.rates() if rate not in other.mentions]
        codes = {code for code in _CODE.findall(side.text) if not spelled(code)} - KNOWN_ACRONYMS
        rates[at] += sorted(code for code in codes if code.lower() not in other.small)
        own, theirs = set(_RATIO.findall(side.text)), set(_RATIO.findall(other.text))
        ratios[at] = [":".join(one) for one in sorted(own - theirs) if one[::-1] in theirs]
        unsaid = [one for one in left if other.said.isdisjoint(one.values) and not one.is_hint]
        names[at] = [one.words for one in unsaid if one.in_digits]  # what else is left was reported
        counts[at] = [
            one.words for one in unsaid if one.in_digits or _sorts(one) or one.before.endswith("第")
        ]
    rates = [own or ["…"] for own in rates] if any(rates) else rates
    for both in (periods, rates, ratios, [names[0], counts[1]], [counts[0], names[1]]):
        if all(both):
            yield Contrast(", ".join(both[0]), ", ".join(both[1]), sure=False)


def _agree(*both: tuple[Figure, Side]) -> bool | None:
    """Of two figures with the same value or amount. None where that cannot be shown either way."""
    (one, ours), (other, theirs) = both
    ways = (one, other, theirs), (other, one, ours)
    for own, its, side in ways:
        if own.has_minus and not its.has_minus and not (verdict := _is_negative(its)):
            return verdict
        if _is_discount(own) and not (_is_discount(its) or _OFF.search(f"{side.small} {side.heads}")):
            return None
    if one.amounts.isdisjoint(other.amounts):
        if any(_may_stand_bare(*way) for way in ways):
            return True
        return False if all(set(each.units) - {THINGS} for each, _ in both) else None
    if all(each.in_digits and not each.unit for each, _ in both):
        if one.words != other.words and all(re.fullmatch(r"\d+\.\d+", each.words) for each, _ in both):
            return False if any(each.words in side.labels for each, side in both) else None  # 3.10 and 3.1
        unknown = [_counts_the_unknown(*way) for way in ways]
        if any(unknown) and all(
            its or _ends_bare(each) for its, (each, _) in zip(unknown, both, strict=True)
        ):
            return None
    periods = [found.lastindex if (found := side.period_of(each)) else None for each, side in both]
    if periods[0] == periods[1] or not (one.in_digits or other.in_digits or one.unit):
        return True
    unsaid = periods[0] not in theirs.periods, periods[1] not in ours.periods
    return False if all(unsaid) else None if any(unsaid) or all(periods) else True


def _is_negative(one: Figure) -> bool | None:
    """By the words of its clause. A fall stands for the sign of a share or a sum, and maybe of nothing else."""
    clause = _CLAUSE_END.split(one.before)[-1] + " " + _CLAUSE_END.split(one.after)[0]
    if _LOWER.search(clause) and not _MINUS.search(clause):
        return bool(one.unit and one.unit.kind in ("share", "sum")) or None
    return bool(_MINUS.search(clause))


def _is_discount(one: Figure) -> bool:
    return bool(one.unit and one.unit.name == "discount")


def _may_stand_bare(own: Figure, its: Figure, side: Side) -> bool:
    """Whether `its` needs no unit to answer `own`: a name's digits, a word such as "doubled", or under a head."""
    is_word = its.is_hint and len(its.words) > 3
    return its.in_a_name or (not its.units and (is_word or bool(units_named(side.heads) & {own.unit})))


def _counts_the_unknown(own: Figure, its: Figure, side: Side) -> bool:
    """Chinese counts things with a measure word, so any other word after a figure may be a unit.

    So may an English word, unless it is an everyday one.
    """
    noun = not (own.units or own.has_scale or own.in_a_name) and _NOUN.match(own.after)
    word = noun[0].strip(" -") if noun else ""
    return word not in its.before + its.after and its.words not in side.labels and not is_everyday(word)


def _ends_bare(one: Figure) -> bool:
    return not (one.units or one.in_a_name) and one.after.startswith("。")


def _are_telling(one: Figure, other: Figure) -> bool:
    return one.in_digits or other.in_digits or all(_sorts(each) - {""} for each in (one, other))


def _sorts(one: Figure) -> set[str]:
    """Of a figure in words. Two and ten are often idioms, but they do count against another count."""
    is_small = one.words in ("two", "twice", "两", "十") and not one.after.startswith(("分", "足", "者"))
    bases = {base for base, _ in one.amounts if base and (one.is_count or min(one.values) < 100)}
    return bases | {""} if one.is_count or is_small else bases


def _missed(left: list[Figure], side: Side, other: Side, in_code: Side) -> list[Figure]:
    """One language may repeat a figure that the other gives once, or put a name such as 2FA into words."""
    kept = set(re.findall("[A-Za-z]+", other.text))
    named = {a + b for first, a, last, b in _NAME.findall(side.text) if first + last not in kept}

    def is_said(one: Figure) -> bool:
        if one.unit and one.unit.kind in ("sum", "measure", "clock"):  # $5 does not repeat 5 days
            return not (other.said.isdisjoint(one.amounts) and in_code.said.isdisjoint(one.values))
        said = {*one.values, *one.amounts}
        return one.words in named or not (other.said.isdisjoint(said) and in_code.said.isdisjoint(said))

    return [one for one in left if not (one.in_a_name or is_said(one))]


def _shown(one: Figure, side: Side) -> str:
    period, noun = side.period_of(one), None if one.units else _NOUN.match(one.after)
    return "-" * one.has_minus + one.with_unit + (f" ({period[0]})" if period else noun[0] if noun else "")
