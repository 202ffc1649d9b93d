"""The wording of a rule that its cases were labelled under."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rule_pool.health.golden import EXAMPLE, Case, examples_of, file_for, one_line, save_case, taught_cases
from rule_pool.ledger.events.rules import RuleRecorded
from rule_pool.rules.rule import Rule
from rule_pool.system.files import read_text, write_text
from rule_pool.workspace import Workspace


def are_outdated(workspace: Workspace, rule: Rule, cases: Sequence[Case]) -> bool:
    """Unless someone has said which wording they fit, it is the one that they were first used under."""
    text = one_line(rule.text)
    if (vouched := _file(workspace, rule)).exists():
        return text not in map(one_line, read_text(vouched).splitlines())
    if not _could_pass(workspace, cases):
        return False
    if _earlier_wordings(workspace, rule, cases) - {text}:
        return True
    if (noted := _note(workspace, rule)).exists():
        return one_line(read_text(noted)) != text
    with suppress(OSError):  # a workspace that cannot be written can still be checked
        workspace.private_folder()
        write_text(noted, text)
    return False


def vouch_for_cases(workspace: Workspace, rule: Rule) -> None:
    """Note that the labels fit the rule's present text. It is a file, so that it travels with the cases."""
    if _could_pass(workspace, _cases_of(workspace, rule)) or _file(workspace, rule).exists():
        workspace.private_folder()
        for path in (_file(workspace, rule), _note(workspace, rule)):
            write_text(path, one_line(rule.text) + "\n")


def add_cases(workspace: Workspace, rule: Rule, cases: Sequence[Case]) -> None:
    """New labels do not vouch for older ones."""
    fit = not are_outdated(workspace, rule, _cases_of(workspace, rule))
    for case in cases:
        save_case(workspace, case)
    if fit and not _file(workspace, rule).exists():
        vouch_for_cases(workspace, rule)


def _cases_of(workspace: Workspace, rule: Rule) -> list[Case]:
    return [*examples_of(rule), *(case for case in taught_cases(workspace) if case.rule.id == rule.id)]


def _could_pass(workspace: Workspace, cases: Sequence[Case]) -> bool:
    """A few examples, which stand beside the rule, give no judge a record."""
    is_taught = any(case.source != EXAMPLE for case in cases)
    return is_taught or len(cases) >= 2 * workspace.settings.calibration.record_cases


def _earlier_wordings(workspace: Workspace, rule: Rule, cases: Sequence[Case]) -> set[str]:
    """A ruling names its version. A line in a file that is new here may be of any that the ledger knows."""
    if not workspace.has_ledger:
        return set()
    versions = {case.version for case in cases if case.ruled}
    is_new = not _note(workspace, rule).exists() and any(not c.ruled and c.source != EXAMPLE for c in cases)
    recorded = (logged.event for logged in workspace.ledger.where(RuleRecorded, "rule_id", rule.id))
    return {one_line(event.text) for event in recorded if is_new or event.version in versions}


def _file(workspace: Workspace, rule: Rule) -> Path:
    return file_for(workspace, rule).with_suffix(".wording")


def _note(workspace: Workspace, rule: Rule) -> Path:
    return workspace.state / "wordings" / _file(workspace, rule).name
