"""Findings as SARIF 2.1.0, for code scanning and editors."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

from rule_pool.records import Evidence, Row
from rule_pool.rules.rule import Rule
from rule_pool.system.files import digest
from rule_pool.text.shorten import clipped
from ruleproof.cli.output.github import in_repository
from ruleproof.cli.output.results import Checked, Results

_LEVELS = {"L1": "note", "L2": "warning", "L3": "error"}
# GitHub's limits.
_LONGEST_DESCRIPTION = 1024
_MOST_RESULTS = 25_000

Json = dict[str, Any]


def sarif(checked: Results) -> Json:
    """A waived finding is a suppressed result. What was not checked is a notification, never silence."""
    files, rows, rules = checked.files, checked.rows, checked.worded
    notifications: list[Json] = [
        {"level": "error", "message": {"text": file.error}} for file in files if file.error
    ]
    succeeded = not notifications
    unchecked = {(row.rule_id, row.note): None for row in rows if row.status == "unknown"}
    notifications += (
        {"level": "warning", "message": {"text": f"{id}: {note}"}, "associatedRule": {"id": id}}
        for id, note in unchecked
    )
    results = [result for file in files for result in _results(file, rules)]
    if os.environ.get("GITHUB_ACTIONS") == "true":
        results, notes = _for_github(results)
        notifications += ({"level": "warning", "message": {"text": note}} for note in notes)
    run = {
        "tool": {
            "driver": {
                "name": "Ruleproof",
                "rules": [_rule(rules[id]) for id in dict.fromkeys(row.rule_id for row in rows)],
            }
        },
        "invocations": [{"executionSuccessful": succeeded, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _for_github(results: list[Json]) -> tuple[list[Json], list[str]]:
    """The results to upload, and what was left out. GitHub would show a suppressed result as an open alert."""
    standing, notes = [result for result in results if "suppressions" not in result], []
    if allowed := len(results) - len(standing):
        notes.append(f"Left out, because the text allows them: {allowed:,} findings.")
    if len(standing) > _MOST_RESULTS:
        notes.append(
            f"Left out, over GitHub's limit: the {len(standing) - _MOST_RESULTS:,} least serious findings."
        )
        standing.sort(key=lambda result: list(_LEVELS.values()).index(result["level"]), reverse=True)
    return standing[:_MOST_RESULTS], notes


def _rule(rule: Rule) -> Json:
    text = rule.text or rule.name
    return {
        "id": rule.id,
        "shortDescription": {"text": _description(rule.name)},
        "fullDescription": {"text": _description(text)},
        "help": {"text": text, "markdown": text},
        "defaultConfiguration": {"level": _LEVELS[rule.risk]},
    }


def _description(text: str) -> str:
    return text if len(text) <= _LONGEST_DESCRIPTION else clipped(text, _LONGEST_DESCRIPTION - 1)


def _results(file: Checked, rules: Mapping[str, Rule]) -> Iterator[Json]:
    """A fingerprint goes by the words and their sentence, so an alert outlives lines that move."""
    path = in_repository(file.path)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    seen: Counter[str] = Counter()
    for row in file.rows:
        name = rules[row.rule_id].name
        if row.status == "waived":
            yield from (_result(uri, name, row, evidence) for evidence in row.evidence)
        elif row.status == "violated":
            marks = [mark.what for mark in file.marks[row.rule_id]] or [""]
            for evidence, what in zip(row.findings, marks, strict=True):
                seen[fingerprint := digest(row.rule_id, what)[:16]] += 1
                fingerprints = {"primaryLocationLineHash": f"{fingerprint}:{seen[fingerprint]}"}
                yield _result(uri, name, row, evidence) | {"partialFingerprints": fingerprints}


def _result(uri: str, name: str, row: Row, evidence: Evidence) -> Json:
    region: Json = {"startLine": evidence.line}
    if evidence.quote:
        region |= {
            "startColumn": evidence.column,
            "endLine": evidence.end_line,
            "endColumn": evidence.end_column,
            "snippet": {"text": evidence.quote},
        }
    # In a SARIF message, square brackets make a link.
    message = re.sub(r"[\[\]]", r"\\\g<0>", f"{name}: {evidence.note or row.note}")
    result: Json = {
        "ruleId": row.rule_id,
        "level": _LEVELS[row.risk],
        "message": {"text": message},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }
    if row.status == "waived":
        result["suppressions"] = [{"kind": "inSource", "justification": row.note}]
    return result
