"""The findings that one writer added to a document, which others may also have worked on."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from rule_pool.detectors.length import Length
from rule_pool.detectors.require_pattern import RequirePattern
from rule_pool.detectors.style import Style
from rule_pool.documents import Document, fold
from rule_pool.records import Evidence, Row
from rule_pool.workspace import Workspace
from tasks.check.document import check_document
from tasks.check.known import Mark, Marker, Marks, unmatched

_mark_of = attrgetter("mark")
_ALIKE = 0.6
"""The share of a sentence that is kept when it is retouched, and not written anew."""
_QUOTE_A_PASSAGE = (Length, RequirePattern, Style)
"""What these quote changes with any word of it. The others quote the very words at fault."""


class Version(NamedTuple):
    path: Path
    document: Document


class _Finding(NamedTuple):
    mark: Mark
    quote: str
    pieces: frozenset[str]
    """Every three characters in a row of its sentences."""


def only_added(
    workspace: Workspace,
    document: Document,
    rows: Sequence[Row],
    earlier: Callable[[], Iterable[Version]],
    own: Marks,
    others: Marks,
) -> list[Row]:
    """`rows` without what `earlier` versions had, unless it was the writer's `own`, or what `others` added since."""
    if not (violated := {row.rule_id for row in rows if row.status == "violated"}):
        return list(rows)
    old: dict[str, list[_Finding]] = defaultdict(list)
    for path, version in earlier():
        marker = Marker(version)
        for row in check_document(workspace, version, path=path, only=violated):
            found = [_described(marker, one) for one in row.evidence if row.status == "violated"]
            excused = [*own.get(row.rule_id, ()), *(one.mark for one in old[row.rule_id])]
            old[row.rule_id] += unmatched(found, _mark_of, excused)
    loose = {
        rule.id for rule in workspace.rules if any(isinstance(one, _QUOTE_A_PASSAGE) for one in rule.check)
    }
    marker = Marker(document)

    def added(row: Row) -> Row:
        findings, had = row.evidence or (Evidence(note=row.note),), old[row.rule_id]
        known = Counter(one.mark for one in had) | Counter(others.get(row.rule_id, ()))
        gone, new = unmatched(had, _mark_of, map(marker.mark, findings)), []
        for evidence in unmatched(findings, marker.mark, known.elements()):
            now = _described(marker, evidence)
            same = (one for one in gone if row.rule_id in loose or one.quote == now.quote)
            if retouched := next((one for one in same if _is_retouched(one, now)), None):
                gone.remove(retouched)
            else:
                new.append(evidence)
        return row.model_copy(update={"evidence": tuple(new), "status": "violated" if new else "applied"})

    return [added(row) if row.status == "violated" else row for row in rows]


def _described(marker: Marker, evidence: Evidence) -> _Finding:
    text = " ".join(marker.sentences(evidence)) if evidence.quote else ""
    pieces = frozenset(text[at : at + 3] for at in range(len(text) - 2))
    return _Finding(marker.mark(evidence), fold(evidence.quote), pieces)


def _is_retouched(old: _Finding, new: _Finding) -> bool:
    """Mending a typo, or moving a full stop, does not make the rest of a sentence the writer's."""
    return len(old.pieces & new.pieces) > _ALIKE * min(len(old.pieces), len(new.pieces))
