"""Runs of Word text as inline Markdown, each piece knowing where in the file it came from."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element

from rule_pool.documents.formats.formatting import Emphasis, marks_for, shifted
from rule_pool.documents.formats.markdown import escape_markdown
from rule_pool.documents.formats.word.styles import Look

_PLAIN = Look()
_EMPHASES: dict[str, Emphasis] = {"struck": "del", "bold": "strong", "italic": "em"}


class Piece(NamedTuple):
    """Some Markdown. It stands for the text of `element` from `offset` on, or for the element as a whole."""

    text: str
    element: Element | None = None
    offset: int = 0


class Run(NamedTuple):
    text: str
    """As a reader sees it, unless it `is_markup`. A line break is a run of its own."""
    look: Look = Look()
    element: Element | None = None
    offset: int = 0
    is_markup: bool = False


Line = list[Piece]


def text_of(parts: Iterable[Piece | Run]) -> str:
    return "".join([part.text for part in parts])


def joined(separator: str, lines: Iterable[Line]) -> Line:
    return [piece for line in lines for piece in (Piece(separator), *line)][1:]


def as_markdown(runs: Sequence[Run]) -> Line:
    if (
        len(runs) == 1
        and runs[0].look == _PLAIN
        and not runs[0].is_markup
        and "\n" not in (whole := runs[0].text)
    ):
        text = escape_markdown(whole.strip())
        return [Piece(text, runs[0].element, len(whole) - len(whole.lstrip()))] if text else []
    line = _marked(_trimmed(runs)[1], 0)
    return [
        piece._replace(text=piece.text.replace("\n", "<br>")) if "\n" in piece.text else piece
        for piece in line
    ]


def _marked(runs: Sequence[Run], depth: int, before: str = "", after: str = "") -> Line:
    """With the marks for the fields of `Look` from this one on, between these two characters."""
    if not any(any(run.look[depth:]) for run in runs):
        return _escaped(runs)
    groups = [list(group) for _, group in groupby(runs, key=lambda run: run.look[depth])]
    line: Line = []
    for group, following in zip(groups, [*groups[1:], []], strict=True):
        left, right = line[-1].text[-1] if line else before, following[0].text[0] if following else after
        lead, core, trail = _trimmed(group)
        if not core or not core[0].look[depth]:
            line += _marked(group, depth + 1, left, right)
            continue
        if Look._fields[depth] == "link" and left == "!":  # it would make a picture of the link
            line[-1] = line[-1]._replace(text=line[-1].text[:-1] + r"\!")
        wrapped = _wrapped(core, depth, lead[-1:] or left, trail[:1] or right)
        line += (piece for piece in (Piece(lead), *wrapped, Piece(trail)) if piece.text)
    return line


def _wrapped(runs: list[Run], depth: int, before: str, after: str) -> Line:
    field, look, text = Look._fields[depth], runs[0].look, text_of(runs)
    if field == "code":
        ticks = "`" * (max(map(len, re.findall("`*", text))) + 1)
        opening, closing = (f"{ticks} ", f" {ticks}") if "`" in text else (ticks, ticks)
        return [Piece(opening), *(Piece(run.text, run.element, run.offset) for run in runs), Piece(closing)]
    if field == "position" and look.position and (characters := shifted(text, look.position)):
        return _marked(_rewritten(runs, characters), depth + 1)
    inner = _marked(runs, depth + 1)
    if field == "link":
        opening, closing = "[", f"]({quote(look.link, safe=':/?#@!$&*+,;=%')})"
    elif field == "position":
        opening, closing = f"<{look.position}>", f"</{look.position}>"
    else:
        opening, closing = marks_for(_EMPHASES[field], before, text_of(inner), after)
    return [Piece(opening), *inner, Piece(closing)]


def _escaped(runs: Sequence[Run]) -> Line:
    """Word splits text at will, and what needs escaping depends on its neighbours, so runs are joined first."""
    line: Line = []
    for is_markup, grouped in groupby(runs, key=lambda run: run.is_markup):
        group = list(grouped)
        if not is_markup:
            escaped = escape_markdown(text := text_of(group))
            if group[0].look.link:
                escaped = re.sub(
                    r"\\.|([\[\]])", lambda found: f"\\{found[1]}" if found[1] else found[0], escaped
                )
            if line and escaped[0] in "(:":  # after a note's mark
                escaped = f"\\{escaped}"
            if len(group) == 1:
                group = [group[0]._replace(text=escaped)]
            elif escaped != text:
                group = _rewritten(group, re.findall(r"(?s)\\?.", escaped))
        line += (Piece(run.text, run.element, run.offset) for run in group)
    return line


def _rewritten(runs: list[Run], characters: Sequence[str]) -> list[Run]:
    """The runs, with each of their characters replaced by its counterpart."""
    rewritten, done = [], 0
    for run in runs:
        rewritten.append(run._replace(text="".join(characters[done : done + len(run.text)])))
        done += len(run.text)
    return rewritten


def _trimmed(runs: Sequence[Run]) -> tuple[str, list[Run], str]:
    """The runs, between the white space at their edges."""
    filled = [at for at, run in enumerate(runs) if run.text.strip()]
    if not filled:
        return text_of(runs), [], ""
    whole, core = text_of(runs), list(runs[filled[0] : filled[-1] + 1])
    if indent := len(core[0].text) - len(core[0].text.lstrip()):
        core[0] = core[0]._replace(text=core[0].text[indent:], offset=core[0].offset + indent)
    core[-1] = core[-1]._replace(text=core[-1].text.rstrip())
    return whole[: len(whole) - len(whole.lstrip())], core, whole[len(whole.rstrip()) :]
