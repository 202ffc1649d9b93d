"""A finding's words, in every place that an answer to it would cover."""

import re
from functools import cache

from gates.decision.contracts import views_of
from rule_pool.ledger.job import Job
from rule_pool.ledger.rulings import findings
from rule_pool.records import Evidence, Row

_REPEATED = "The words stand in the text more than once, and your answer covers each place."


def rows_to_show(job: Job) -> list[Row]:
    """A model's quote is placed where it first occurs, which may be the one place where it is innocent."""
    views, rows = views_of(job.observed, job.revision), []
    document = cache(job.document)
    for row in job.contract.rules:
        opinions = {
            evidence
            for observer, seen in views.get((row.rule_id, row.version), {}).items()
            for evidence in findings(seen)
            if observer != "detector" and row.status == "violated"
        }
        shown = {(e.line, e.column, e.quote) for e in row.evidence}
        repeats: list[Evidence] = []
        for quote in dict.fromkeys(e.quote for e in row.evidence if e.quote and e in opinions):
            if job.text.count(quote) > 1:
                places = (document().evidence(*at.span()) for at in re.finditer(re.escape(quote), job.text))
                repeats += [e for e in places if (e.line, e.column, e.quote) not in shown]
        rows.append(_with(row, repeats) if repeats else row)
    return rows


def _with(row: Row, repeats: list[Evidence]) -> Row:
    own = (e.model_copy(update={"note": ""}) if e.note == row.note else e for e in row.evidence)
    return row.model_copy(update={"evidence": (*own, *repeats), "note": f"{row.note} {_REPEATED}".strip()})
