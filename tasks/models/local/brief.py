"""A brief as points to look for in a text, which is how a small model can check that it was followed."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from rule_pool.documents import fold, parse
from rule_pool.text.quantities import figures, figures_in
from tasks.models.local.scoring import Pair

_INSTRUCTION = re.compile(
    r"(?i)(?:please |请)?(?:(?:write|draft|compose|create|prepare|announce|explain|describe|summari[sz]e|"
    r"tell|use|keep|make|(?:end|begin|start) (?:with|by)|add|include|mention|avoid|do not|don't)\b|"
    r"写|撰写|起草|介绍|使用(?![费者期时])|不要)"
)
_REPORTED = re.compile(r"(?i)(?:please )?(?:announce|explain|tell|add|include|mention)\b.*?\bthat (.+)")
_FORM = re.compile(
    r"(?i)\d[\d,]*(?: ?(?:[-–~]|to|and|or|至|到) ?\d[\d,]*)?[ -]?"
    r"(?:(?:short )?(?:word|character|sentence|paragraph|bullet|line|section)s?\b|个?[字句段])"
)
_TOPIC = re.compile(
    r"(?i)\b(?:about|on|announc\w+|explain\w*|describ\w+|introduc\w+|summari[sz]\w+) (?P<en>(?:[^.,:]|[.,]\d)+)|"
    r"(?:关于|介绍)(?P<zh>[^，。：]+)"
)


def points_of(brief: str, sentences: Sequence[str]) -> list[Pair]:
    """The brief's topic and facts, each with the sentences of the text that are likeliest to hold it."""
    points = (point for part in parse(brief).sentences() for point in _points_in(part.text))
    return [(_nearest(point, sentences), point) for point in points]


def missing_figures(brief: str, text: str) -> list[str]:
    """The brief's figures that the text lacks, apart from those that give its length."""
    has = {value for figure in figures_in(text) for value in figure.values}
    wanted = figures(_FORM.sub(" ", " ".join(part.text for part in parse(brief).sentences())))
    return sorted(figure for figure in wanted if Decimal(figure) not in has)


def overlap(text: str, wanted: str) -> float:
    """The share of the wanted words that a text has."""
    stems = _stems(wanted) - _stems("This text is about 这段文字是关于")
    return len(stems & _stems(text)) / max(len(stems), 1)


def _points_in(sentence: str) -> Iterator[str]:
    if not _INSTRUCTION.match(sentence):
        if not sentence.endswith((":", "：")):
            yield sentence
    elif reported := _REPORTED.match(sentence):
        yield reported[1]
    elif topic := _TOPIC.search(sentence):
        yield f"This text is about {topic['en']}." if topic["en"] else f"这段文字是关于{topic['zh']}。"
        if facts := re.match(r"[:：]\s*(.+)", sentence[topic.end() :]):
            yield facts[1]


def _nearest(point: str, sentences: Sequence[str]) -> str:
    wanted = _stems(point)
    ranked = sorted(range(len(sentences)), key=lambda index: -len(wanted & _stems(sentences[index])))
    return " ".join(sentences[index] for index in sorted(ranked[:2]))


def _stems(text: str) -> set[str]:
    """Figures, the openings of longer words, and pairs of Chinese characters."""
    found = re.findall(r"(\d+)|([a-z]{4,5})[a-z]*|(?=([\u3400-\u9fff]{2}))", fold(text))
    return {"".join(groups) for groups in found}
