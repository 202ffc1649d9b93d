"""The audit as it leaves the workspace: chosen by date or person, masked, and in cells for a table or a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date

from gates.approval.audit import Audited, audit
from gates.approval.replacing import condition
from rule_pool.job_secrets import sensitive_rules
from rule_pool.ledger.versions import list_documents
from rule_pool.system.errors import InputError
from rule_pool.system.validation import parse_date
from rule_pool.text.shorten import plain
from rule_pool.workspace import Workspace

COLUMNS = ("name", "version", "state", "published", "approvers", "reasons", "waivers", "open", "withdrawn")
_CSV_COLUMNS = (*COLUMNS, "submitter", "task_type", "job")
_FORMULA = re.compile(r"(?<![^;\t\r\n])(?=[^\S\t\r\n]*[=+\-@＝＋－＠])")
"""Where one could start. In many countries a spreadsheet parts cells at a semicolon, whatever the quotes."""
_NUMBER_OR_DATE = re.compile(r"(?i)[\d.,:/ -]+(?:e\d+|%)?|true|false")


def publications(
    workspace: Workspace, since: str, until: str, approver: str = "", *, waived: bool
) -> list[Audited]:
    first, last = parse_date(since) or date.min, parse_date(until) or date.max
    if first > last:
        raise InputError("The first day is after the last.")
    found = [
        one
        for one in audit(workspace.ledger)
        if first <= workspace.today(one.published) <= last
        and (one.waivers or not waived)
        and (not approver or _had_a_say(workspace, approver, one))
    ]
    waived_words = frozenset(quote for one in found for waiver in one.waivers for quote in waiver.quotes)
    return replace(sensitive_rules(workspace), waived=waived_words).out_of(found)  # a reason may quote one


def _had_a_say(workspace: Workspace, typed: str, audited: Audited) -> bool:
    """A person goes by their name, by any of their identities, or by an identity without its `cli:`."""
    person = workspace.settings.person
    names = {typed.strip().lower(), person(typed.strip()).lower()}
    identities = {*audited.approvers, *(waiver.by for waiver in audited.waivers)}
    return any(names & {person(one).lower(), one.partition(":")[2].lower()} for one in identities if one)


def rows(workspace: Workspace, found: Iterable[Audited]) -> Iterator[dict[str, str]]:
    """A version is called live only if its file says the same."""
    # By job, since a name may be masked.
    documents = {one.latest.job.id: one for one in list_documents(workspace.ledger).values()}
    for one in found:
        state = condition(workspace, documents[one.job]) if one.state == "live" else one.state
        yield _cells(workspace, one) | {"state": state}


def _cells(workspace: Workspace, one: Audited) -> dict[str, str]:
    def named(identity: str) -> str:
        """An auditor also needs the account that was used."""
        is_listed = workspace.settings.person(identity) != identity
        return f"{workspace.settings.named(identity)} ({identity})" if is_listed else identity

    waivers = (f"{w.rule_id} {w.kind}{f' by {named(w.by)}' if w.by else ''}: {w.reason}" for w in one.waivers)
    unattended = dict.fromkeys(f"no terminal: {a.answer} by {named(a.by)}" for a in one.no_terminal)
    down = one.withdrawn
    return {
        **{column: str(getattr(one, column)) for column in ("name", "version", "state", "task_type", "job")},
        "published": f"{one.published.astimezone(workspace.settings.pipeline.timezone):%Y-%m-%d %H:%M}",
        "approvers": "; ".join([", ".join(map(named, one.approvers)) or "nobody (adopted)", *unattended]),
        "reasons": "; ".join(one.reasons),
        "waivers": "; ".join(waivers),
        "open": ", ".join(one.open),
        "withdrawn": f"{workspace.today(down.at)} by {', '.join(map(named, down.approvers))}: {down.reason}"
        if down
        else "",
        "submitter": named(one.submitter),
    }


def as_csv(workspace: Workspace, found: Iterable[Audited]) -> str:
    """The byte order mark is how Excel knows that it is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(_CSV_COLUMNS)
    for row in rows(workspace, found):
        writer.writerow(row[c] if c in ("version", "published") else _as_text(row[c]) for c in _CSV_COLUMNS)
    return f"\ufeff{text.getvalue()}"


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running it as a formula, or making 2026-01 a date."""
    cell = plain(cell)
    return f"'{cell}" if _NUMBER_OR_DATE.fullmatch(cell) else _FORMULA.sub("'", cell)
