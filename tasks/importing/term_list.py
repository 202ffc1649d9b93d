"""A term list from a spreadsheet."""

import csv
import io
from pathlib import Path

from rule_pool.documents import fold
from rule_pool.documents.formats.markdown import escape_markdown
from rule_pool.system.errors import InputError
from rule_pool.system.files import read_text
from tasks.importing.markers import contrast, names_terms
from tasks.importing.report import Candidate, Found, stable_id
from tasks.importing.terms import CONDITION, Terms, alternatives

Rows = list[tuple[int, list[str]]]


def read_term_list(path: Path, root: Path, encoding: str | None = None) -> Found:
    """One rule for the whole list. A term without a replacement is forbidden."""
    terms, table = Terms(), ["| Avoid | Write | Note |", "| --- | --- | --- |"]
    seen: dict[str, str] = {}
    for line, (old, new, note) in _rows(path, read_text(path, encoding)):
        if not fold(old):
            continue
        for term in alternatives(old):
            if seen.setdefault(term, new) != new:
                message = f"{term!r} is listed twice, with {seen[term]!r} and with {new!r}."
                raise InputError(message, where=f"{path}:{line}", hint="Keep one.")
            terms.add(term, new, note if CONDITION.search(note) else "")
        table.append(
            f"| {' | '.join(escape_markdown(' '.join(cell.split())) for cell in (old, new, note))} |"
        )
    found = Found.standing_for(path, root)
    if terms.detectors():
        source = found.write("Terminology", "Use the preferred terms.\n\n" + "\n".join(table))
        entry = {"id": stable_id(path, "Terminology"), "source": source, "check": terms.detectors()}
        found.candidates.append(Candidate(entry, "Terminology", str(path)))
    return found


def _rows(path: Path, text: str) -> Rows:
    """Each row as the term to avoid, its replacement and a note."""
    tables = [_parsed(text, delimiter, path) for delimiter in ",;\t|"]
    for table in tables:
        for at, (_, header) in enumerate(table[:10]):  # title rows may stand above the header
            bad, good = contrast(header)
            if bad is not None and good is not None:
                return _columns(
                    [row for row in table[at + 1 :] if row[1] != header], bad, good, len(header), path
                )
    if all(len(cells) == 1 for table in tables for _, cells in table):
        rows = [(line, [cells[0], "", ""]) for line, cells in tables[0]]
        return rows[1:] if rows and names_terms(rows[0][1][0]) else rows
    for table in tables:
        if table and len(table[0][1]) > 1 and (bad := contrast(table[0][1])[0]) is not None:
            return _columns(table[1:], bad, None, len(table[0][1]), path)
    raise InputError(
        "Cannot tell which column holds the terms to avoid.",
        where=f"{path}:1",
        hint="Add a header row that names them, such as: avoid,use",
    )


def _columns(table: Rows, bad: int, good: int | None, width: int, path: Path) -> Rows:
    rows = []
    for line, cells in table:
        if len(cells) > width:
            hint = "Put a cell that holds the separator in double quotes."
            raise InputError("This row has more cells than the header.", where=f"{path}:{line}", hint=hint)
        cells = cells + [""] * (width - len(cells))
        note = " ".join(cell for at, cell in enumerate(cells) if at not in (bad, good))
        rows.append((line, [cells[bad], "" if good is None else cells[good], note]))
    return rows


def _parsed(text: str, delimiter: str, path: Path) -> Rows:
    """The rows that are not empty or comments, without their empty cells at the end."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith(("# ", "```")):
                rows.append((reader.line_num, cells))
    except csv.Error as error:
        raise InputError(f"Not valid CSV: {error}.", where=f"{path}:{reader.line_num}") from None
    return rows
