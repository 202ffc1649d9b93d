"""Findings as the commands by which a GitHub workflow annotates a pull request."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from rule_pool.records import Evidence
from rule_pool.rules.rule import Rule
from ruleproof.cli.common import say
from ruleproof.cli.output.findings import explained, summary
from ruleproof.cli.output.results import Checked, Results

_LEVELS = {"L1": "notice", "L2": "warning", "L3": "error"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def print_annotations(results: Results) -> None:
    for file in results.files:
        for command in _commands(file, results.worded):
            say(command)
    for line in (*results.folders.lines(), summary(results)):
        say(" ".join(line.split()))  # a file's name must not start a line, where it could be a command


def in_repository(path: str) -> Path:
    """GitHub wants paths from the repository's root, wherever the step runs."""
    root = os.environ.get("GITHUB_WORKSPACE")
    if root and (whole := Path(path).resolve()).is_relative_to(Path(root).resolve()):
        return whole.relative_to(Path(root).resolve())
    return Path(path)


def _commands(result: Checked, rules: Mapping[str, Rule]) -> Iterator[str]:
    file = in_repository(result.path).as_posix()
    if result.error:
        yield _command("error", result.error, file=file, title="Not checked")
    for row, evidence in result.findings():
        rule = rules[row.rule_id]
        # The log shows only the message, and a pull request only the first few annotations of each level.
        message = f"{file}:{evidence.line}:{evidence.column}: {evidence.note or row.note}"
        message += f"\n{rule.id}{explained(rule)}"
        place = {} if result.is_word else _place(evidence)
        yield _command(
            _LEVELS[row.risk], message, file=file, **place, title=f"{row.risk} {rule.id} {rule.name}"
        )
    unfinished = [row for row in result.rows if row.status == "unknown" and row.observer]
    for note in dict.fromkeys(row.note for row in unfinished):
        ids = ", ".join(row.rule_id for row in unfinished if row.note == note)
        yield _command("warning", f"{file}: {ids}: {note}", file=file, title="Not checked")


def _place(evidence: Evidence) -> dict[str, int]:
    """GitHub takes columns only within one line, and its last column is inclusive."""
    if evidence.quote and evidence.end_line == evidence.line:
        return {"line": evidence.line, "col": evidence.column, "endColumn": evidence.end_column - 1}
    return {"line": evidence.line, "endLine": max(evidence.end_line, evidence.line)}


def _command(level: str, message: str, **properties: object) -> str:
    listed = ",".join(f"{name}={str(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {listed}::{message.translate(_IN_MESSAGE)}"
