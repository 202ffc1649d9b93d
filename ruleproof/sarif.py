"""Findings as SARIF 2.1.0, for code scanning and editors."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rule_pool.records import Evidence, Row
from rule_pool.rules.rule import Rule

_LEVELS = {"L1": "note", "L2": "warning", "L3": "error"}

Json = dict[str, Any]


def sarif(files: Mapping[str, Iterable[Row]], rules: Mapping[str, Rule], errors: Iterable[str] = ()) -> Json:
    """A waived finding is a suppressed result. What was not checked is a notification, never silence."""
    rows = [(path, row) for path, own in files.items() for row in own]
    notifications: list[Json] = [{"level": "error", "message": {"text": error}} for error in errors]
    succeeded = not notifications
    unchecked = {(row.rule_id, row.note): None for _, row in rows if row.status == "unknown"}
    notifications += (
        {"level": "warning", "message": {"text": f"{id}: {note}"}, "associatedRule": {"id": id}}
        for id, note in unchecked
    )
    run = {
        "tool": {
            "driver": {
                "name": "Ruleproof",
                "rules": [_rule(rules[id]) for id in dict.fromkeys(row.rule_id for _, row in rows)],
            }
        },
        "invocations": [{"executionSuccessful": succeeded, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(path, row, evidence)
            for path, row in rows
            if row.status in ("violated", "waived")
            for evidence in row.evidence or [Evidence()]
        ],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> Json:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.name},
        "fullDescription": {"text": rule.text},
        "defaultConfiguration": {"level": _LEVELS[rule.risk]},
    }


def _result(path: str, row: Row, evidence: Evidence) -> Json:
    region: Json = {"startLine": evidence.line}
    if evidence.quote:
        region |= {
            "startColumn": evidence.column,
            "endLine": evidence.end_line,
            "endColumn": evidence.end_column,
            "snippet": {"text": evidence.quote},
        }
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(Path(path).as_posix())
    # In a SARIF message, square brackets make a link.
    message = re.sub(r"[\[\]]", r"\\\g<0>", f"{row.name}: {evidence.note or row.note}")
    result: Json = {
        "ruleId": row.rule_id,
        "level": _LEVELS[row.risk],
        "message": {"text": message},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }
    if row.status == "waived":
        result["suppressions"] = [{"kind": "inSource", "justification": row.note}]
    return result
