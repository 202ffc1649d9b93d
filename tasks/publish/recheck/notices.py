"""Telling people what a recheck found, once."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from rule_pool.ledger.events.rechecks import Rechecked
from rule_pool.ledger.store import Ledger
from rule_pool.records import Evidence, Row
from rule_pool.text.shorten import as_many_as_fit, clipped, some_of
from tasks.publish.recheck.documents import Result, Rows

_ROOM = 1500  # of a Slack message, which the rest of the digest shares


def record(ledger: Ledger, results: Sequence[Result], now: datetime) -> list[Rows]:
    """For each, the findings that stand now. What could not be checked this time has not gone away."""
    return [rules for _, rules in _record(ledger, results, now, announced=False)]


def _record(
    ledger: Ledger, results: Sequence[Result], now: datetime, *, announced: bool
) -> list[tuple[Rows, Rows]]:
    """Also those that were last announced."""
    found = []
    with ledger.writing() as writing:
        for result in results:
            job, unchecked = result.version.job.id, {row.rule_id for row in result.unchecked}
            earlier = [Rechecked(rules=()), *(logged.event for logged in writing.read(Rechecked, job=job))]
            last, told = earlier[-1], next(one for one in reversed(earlier) if one.announced)
            rules = (*result.rules, *(row for row in last.rules if row.rule_id in unchecked))
            if (rules, result.file) != (last.rules, last.file) or (announced and not last.announced):
                event = Rechecked(rules=rules, file=result.file, announced=announced)
                writing.append(event, job=job, now=now)
            found.append((told.rules, rules))
    return found


def announce(ledger: Ledger, results: Sequence[Result], now: datetime) -> list[str]:
    """Record the findings, and return the digest's lines on those that last night did not have."""
    news = []
    for result, (told, rules) in zip(results, _record(ledger, results, now, announced=True), strict=True):
        known = _each(told)
        if new := [words for finding, words in _each(rules).items() if finding not in known]:
            news.append(f"{result.name}, {some_of(new, 1, ' ')} Start with: {result.command}")
    lines = as_many_as_fit(news, _ROOM, "documents, which `ruleproof recheck` lists.")
    return [f"Live documents with something new: {len(news)}.", *lines] if news else []


def finding_line(finding: Evidence) -> str:
    quote = f"“{clipped(finding.quote, 100)}” " if finding.quote else ""
    return " ".join(f"{quote}{clipped(finding.note, 300)}".split())


def _each(rows: Iterable[Row]) -> dict[tuple[str, str], str]:
    """Each finding in words, by what it is about. Its line may move, and a reviewer may reword its note."""
    found = {}
    for row in rows:
        for one in row.findings:
            about = one.quote + one.exact_note if row.observer == "detector" else one.quote
            found[row.rule_id, about] = f"{row.rule_id}: {finding_line(one) or row.note}"
    return found


def not_adopted(pages: Sequence[str]) -> Iterator[str]:
    if pages:
        yield f"Pages that are not on record, and were not rechecked: {some_of(pages, 3)}. Run `ruleproof adopt` again."


def left_unchecked(results: Sequence[Result]) -> Iterator[str]:
    if left := [result for result in results if result.unchecked]:
        row = left[0].unchecked[0]
        yield f"Live documents not fully rechecked: {len(left)}. {row.rule_id}: {clipped(row.note, 200)}"
