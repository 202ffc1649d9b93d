"""The quantities in English or Chinese text, by value and unit: `1.2万`, `12,000` and `twelve thousand` are one."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from rule_pool.text.folding import HAN
from rule_pool.text.units import YEN_OR_YUAN, Unit, currencies_named, unit_between


class Figure(NamedTuple):
    words: str
    values: frozenset[Decimal]
    """What it may mean. `5m` is five or five million."""
    in_digits: bool
    """One in words may be an idiom, as in 一样 or "no one", so the other text need not have it."""
    in_a_name: bool = False
    """As in ES5. A translation may use a name more or less often."""
    before: str = ""
    after: str = ""
    """The words on either side, in lower case."""

    @property
    def unit(self) -> Unit | None:
        return unit_between(self.before, self.after)[0]

    @property
    def with_unit(self) -> str:
        """Its words and those of its unit, as in `$5m` or `12 percent`."""
        _, leading, trailing = unit_between(self.before, self.after)
        return leading + self.words + trailing

    @property
    def has_scale(self) -> bool:
        """As in `3 million` and `1.2万`."""
        return any(scale in self.words for scale, worth in _SCALES.items() if worth >= 10**4)

    @property
    def has_minus(self) -> bool:
        """A hyphen after a word or another figure is no sign, as in `3-5` and `3% -5%`."""
        return bool(_MINUS.search(self.before))

    @property
    def is_count(self) -> bool:
        """Below three, number words are mostly articles and idioms; and so is a unit alone, as in 十分."""
        return min(self.values) >= 3 and not (self.words in _ENGLISH_HINTS or self.words in _SCALES)


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * at for at, each in enumerate(words.split()) for word in each.split("/")}


_ENGLISH = (
    _numbered("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen", 0)
    | _numbered("fifteen sixteen seventeen eighteen nineteen", 15)
    | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
)
_ENGLISH_HINTS = (
    _numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
    | _numbered("a/an/once/single/each/per twice/double/doubled/both/pair/dual triple/tripled quadrupled", 1)
    | _numbered("january/jan february/feb march/mar april/apr may june/jun july/jul august/aug", 1)
    | _numbered("september/sep/sept october/oct november/nov december/dec", 9)
    | _numbered("i ii iii iv v vi vii viii ix x xi xii", 1)
    | {"dozen": 12, "decade": 10, "half": 50, "century": 100}
)
_SCALES = {
    **{"hundred": 10**2, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12},
    **{"十": 10, "百": 10**2, "千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8},
}
_LETTERS = {"k": 10**3, "w": 10**4, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "t": 10**12}
_DIGITS = _numbered("零/〇 一 二/两/兩 三 四 五 六 七 八 九", 0)

_NUMBER = r"(?:\d{1,3}(?:,\d{3}(?!\d))+|\d+)(?:\.\d+)*"
_LARGE = "[百千万萬亿億]"
_IN_DIGITS = re.compile(
    rf"""(?P<chinese>(?:\d+[亿億万萬千](?=\d{{1,4}}(?![\d.,年月%])))+\d+{_LARGE}*)
    |(?P<number>{_NUMBER})
    (?:[ -]?(?P<word>hundred|thousand|[mb]illion|trillion)|[ ]?[多余餘]?[ ]?(?P<scale>十?{_LARGE}+)(?![分克米瓦])
    |[ ]?(?P<letter>mn|bn|[kwmbt])(?![a-z]))?""",
    re.VERBOSE,
)
_RANGE = re.compile(r" ?(?:[-–—~]|to|and|or|至|到) ?[$€£¥]?")
_IN_CHINESE = re.compile(rf"[{''.join(_DIGITS)}十百千万萬亿億]+(?:点[{''.join(_DIGITS)}]+{_LARGE}*)?")
_COUNTING = "|".join(sorted([*_ENGLISH, *filter(str.isascii, _SCALES)], key=len, reverse=True))
_IN_ENGLISH = re.compile(
    rf"(?<![a-z])(?:{_COUNTING})(?:(?:[ -]|(?<=red) and )(?:{_COUNTING}))*(?![a-z])|[a-z]+"
)
_BEFORE_A_SUM = re.compile(r"(?<=usd|eur|gbp|rmb|cny)(?=\d)")
_MINUS = re.compile(rf"(?:^|[(:{HAN}]|[^\d% ] )[-−][$€£¥]?$")
_LOWER = re.compile(
    r"minus|negative|below|down|less|lower|loss|fell|drop|decl|decr|reduc|[负負减減降跌亏虧少低]|零下"
)
_NEAR = 48
_DECADE = re.compile(r"(\d\d) ?世[纪紀] ?(\d0) ?年代")


def figures_in(text: str) -> list[Figure]:
    text = _DECADE.sub(lambda found: f"{int(found[1]) - 1}{found[2]}", _plain(text))
    text = _BEFORE_A_SUM.sub(" ", text)
    return [*_in_digits(text), *_in_words(_IN_DIGITS.sub(" ", text))]


def figures(text: str) -> set[str]:
    """The value of each figure in digits. Where there is doubt, the largest: `5m` is 5000000."""
    found = (one for one in figures_in(text) if one.in_digits and not one.in_a_name)
    return {f"{max(one.values).normalize():f}" for one in found}


def currencies_in(text: str) -> set[str]:
    """Those that its figures are in, and any that is named apart from them, as in a table's head."""
    found = {figure.unit for figure in figures_in(text)} | set(currencies_named(_plain(text)))
    names = {unit.name for unit in found if unit and unit.kind == "sum"}
    return names - {YEN_OR_YUAN.name} | {"yen", "yuan"} if YEN_OR_YUAN in found else names


def is_below_zero(text: str) -> bool | None:
    """Whether it has a negative figure; or None if it may say that in words."""
    if any(figure.in_digits and figure.has_minus for figure in figures_in(text)):
        return True
    return None if _LOWER.search(_plain(text)) else False


def _plain(text: str) -> str:
    # A Chinese comma parts two numbers, and must not become the comma inside one.
    return unicodedata.normalize("NFKC", text.replace("，", "、")).lower()


def _in_digits(text: str) -> Iterator[Figure]:
    found = list(_IN_DIGITS.finditer(text))
    for one, following in zip(found, [*found[1:], None], strict=False):
        before, after = _beside(one)
        if one["chinese"]:
            yield Figure(one[0], frozenset([_chinese(one[0])]), True, False, before, after)
        elif len(parts := one["number"].replace(",", "").split(".")) > 2 and not _counts_thousands(
            parts, before, after
        ):
            yield from (
                Figure(part, frozenset([Decimal(part)]), True) for part in parts
            )  # a version or a date
        else:
            number = Decimal(("." if len(parts) == 2 else "").join(parts))  # as in €1.500.000
            values = {number * _scale(one), *_other_readings(number, before, after)}
            is_sum = before.endswith(tuple("$€£¥")) and " " not in one[0]
            if one["letter"] and not is_sum:  # $5m is never five
                values.add(number)
            if following and _scale(one) == 1 and _RANGE.fullmatch(text, one.end(), following.start()):
                values.add(number * _scale(following))  # as in 3 to 5 million
            yield Figure(
                one[0], frozenset(values), True, bool(re.search("[a-z]", before[-1:])), before, after
            )


def _counts_thousands(parts: list[str], before: str, after: str) -> bool:
    """Only a unit tells 1.500.000 from an address or a version."""
    return all(len(part) == 3 for part in parts[1:]) and unit_between(before, after)[0] is not None


def _beside(found: re.Match[str]) -> tuple[str, str]:
    start, end = found.span()
    return found.string[max(start - _NEAR, 0) : start], found.string[end : end + _NEAR]


def _scale(found: re.Match[str]) -> Decimal:
    if found["scale"]:
        return _chinese(found["scale"])
    return Decimal(_SCALES.get(found["word"]) or _LETTERS.get(found["letter"], 1))


def _other_readings(number: Decimal, before: str, after: str) -> Iterator[Decimal]:
    unit = unit_between(before, after)[0]
    if unit and unit.name == "pm":
        yield number + 12
    if unit and unit.name == "tenths":
        yield number * 10
    if re.match(" ?折", after):  # 八折 is 20% off
        yield 100 - (number * 10 if number < 10 else number)


def _in_words(text: str) -> Iterator[Figure]:
    for found in _IN_CHINESE.finditer(text):
        value = _chinese(found[0])
        others = _other_readings(value, *_beside(found))
        yield Figure(found[0], frozenset([value, *others]), False, False, *_beside(found))
    for found in _IN_ENGLISH.finditer(text):
        words = [word for word in re.split("[ -]", found[0]) if word != "and"]
        if words and (words[0] in _ENGLISH or words[0] in _SCALES):
            yield Figure(found[0], frozenset([_english(words)]), False, False, *_beside(found))
        elif found[0] in _ENGLISH_HINTS:
            yield Figure(found[0], frozenset([Decimal(_ENGLISH_HINTS[found[0]])]), False)


def _english(words: list[str]) -> Decimal:
    total = group = 0
    for word in words:
        if word in _ENGLISH:
            group += _ENGLISH[word]
        elif word == "hundred":
            group = (group or 1) * 100
        else:
            total, group = total + (group or 1) * _SCALES[word], 0
    return Decimal(total + group)


def _chinese(words: str) -> Decimal:
    """Split at the largest unit: what stands before it counts that unit, and what follows is added."""
    if not (units := [character for character in words if character in _SCALES]):
        digits = "".join(str(_DIGITS.get(character, character)) for character in words)
        return Decimal(digits.replace("点", ".").rstrip(".") or 0)
    unit = max(units, key=_SCALES.__getitem__)
    count, _, rest = words.rpartition(unit)
    added = _chinese(rest)
    if len(rest) == 1 and rest not in _SCALES:  # 一万二 is 12,000
        added *= _SCALES[unit] // 10
    return (_chinese(count) if count else 1) * _SCALES[unit] + added
