"""How `check` shows its findings to a person."""

from functools import cache
from itertools import takewhile

import typer

from rule_pool.documents import parse
from rule_pool.rules.rule import Rule
from rule_pool.text.shorten import clipped, plain
from ruleproof.cli.common import count
from ruleproof.cli.output.results import Checked, Results

_COLOURS = {"L1": "cyan", "L2": "yellow", "L3": "red"}


def print_findings(results: Results, *, brief: bool) -> None:
    closing = [*map(plain, results.folders.lines()), summary(results)]
    typer.echo("\n".join(closing if brief else [*_details(results), *closing]))


def _details(results: Results) -> list[str]:
    lines = [line for file in results.files for line in _file_lines(file)]
    violated = {row.rule_id: row for row in results.rows if row.status == "violated"}
    for row in violated.values():
        lines.append(typer.style(row.rule_id, bold=True) + plain(explained(results.worded[row.rule_id])))
        lines += (plain(f"    Warning: {warning}.") for warning in row.warnings)
    return [*lines, ""] if violated else lines


def explained(rule: Rule) -> str:
    """What follows a rule's id: its name and first paragraph, or just one if the other repeats it."""
    words = _first_paragraph(rule.text)
    said = "" if words.rstrip(".。") in rule.name else f": {clipped(words, 240)}"
    return said if said and words.startswith(rule.name.rstrip("…")) else f" {rule.name}{said}"


@cache
def _first_paragraph(text: str) -> str:
    """Or the list that it opens with, whose first item would seem to be the whole rule."""
    blocks = parse(text).blocks
    items = list(takewhile(lambda block: block.kind == "item", blocks))
    return "; ".join(block.text for block in items or blocks[:1])


def _file_lines(result: Checked) -> list[str]:
    path = plain(result.path)
    lines = [f"{path}: fixed"] if result.fixed else []
    if result.empty:
        lines.append(f"{path}: it has no text to check")
    for row, evidence in result.findings():
        label = typer.style(f"{row.risk} {row.rule_id}", fg=_COLOURS[row.risk])
        lines.append(
            f"{path}:{evidence.line}:{evidence.column}: {label} {_one_line(evidence.note or row.note)}"
        )
        if around := result.excerpts.get(evidence):
            before, quote, after = map(plain, around)
            lines.append(f"    {before}{typer.style(quote, bold=True, underline=True)}{after}")
    for critic, remark in ((one.critic, one.remark) for one in result.comments or () if not one.binds):
        where = f"{path}:{remark.evidence.line}:{remark.evidence.column}"
        lines.append(
            f"{where}: {critic} ({remark.grade}): {_one_line(f'{remark.problem} {remark.suggestion}')}"
        )
        if remark.evidence.quote:
            lines.append(f"    {plain(clipped(remark.evidence.quote, 120))}")
    for row in result.rows:
        if (result.empty and row.status == "unknown") or (not row.note and result.old.get(row.rule_id)):
            continue
        noted = row.status == "violated" and row.observer in ("detector", "critic") and row.note
        if noted or row.conflict or (row.observer and row.status in ("waived", "unknown")):
            lines.append(f"{path}: {row.risk} {row.rule_id} {row.status}: {_one_line(row.note)}")
    return [*lines, ""] if lines else []


def summary(results: Results) -> str:
    files, rows, rules = results.files, results.rows, results.rules
    findings = [each for row in rows for each in row.findings]
    in_force = {row.rule_id for row in rows if row.status != "not_applicable" or row.observer}
    masked = {row.rule_id for row in rows if row.masked} - in_force
    limited = {id for id, rule in rules.items() if rule.paths or rule.language}
    elsewhere = ({row.rule_id for row in rows} & limited) - in_force - masked
    read = [result for result in files if not result.error]
    parts = [f"{count(len(findings), 'finding')} in {count(len(read), 'file')}."]
    if old := [(rules[id].risk, number) for result in files for id, number in result.old.items()]:
        red = sum(number for risk, number in old if risk == "L3")
        older = count(sum(number for _, number in old), "older finding")
        parts.append(f"{older} not shown, {red:,} of them L3." if red else f"{older} not shown.")
    if len(read) < len(files):
        parts.append(f"{count(len(files) - len(read), 'file')} could not be read.")
    if empty := sum(result.empty for result in files):
        parts.append(f"{count(empty, 'file')} had no text.")
    parts.append(_coverage(results, in_force))
    if masked:
        parts.append(f"{count(len(masked), 'rule')} masked.")
    if elsewhere:
        parts.append(f"{count(len(elsewhere), 'rule')} for other paths or languages.")
    unasked = {row.rule_id for result in files if not result.reviewed for row in result.rows} & in_force
    if judged := sum(rules[id].judged for id in unasked):
        parts.append(f"Add --review to judge {judged}.")
    if outgrown := sorted(id for id in in_force if rules[id].has_outgrown_its_detectors):
        parts.append(f"Reworded since `ruleproof rules import`, so run it again: {', '.join(outgrown)}.")
    if read and not rows:
        parts.append("No active rule applies: see `ruleproof rules list`.")
    if fixable := sum(each.fix is not None for each in findings):
        left = any(result.fixed or result.is_word for result in files)
        parts.append("" if left else f"--fix can mend up to {fixable:,}.")
    if suggested := sum(each.suggestion is not None for each in findings):
        parts.append(
            f"{count(suggested, 'suggested change')} held back: run `ruleproof rules confirm`, "
            "or add --fix --unsafe-fixes."
        )
    return " ".join(filter(None, parts))


def _coverage(results: Results, in_force: set[str]) -> str:
    """A rule is checked in part if its detectors ran without its judge, or some files could not be checked."""
    done, undone = set(), set()
    for result in [one for one in results.files if not one.empty] or results.files:
        for row in result.rows:
            rule = results.rules[row.rule_id]
            if row.status == "not_applicable" and not row.observer:
                continue
            if row.status == "unknown" or row.unchecked or (rule.judged and not result.reviewed):
                undone.add(rule.id)
            if row.status != "unknown" or (rule.check and row.observer != "detector" and not result.empty):
                done.add(rule.id)
    others = {"in part": done & undone, "not at all": in_force - done}
    rest = "".join(f", {len(ids):,} {how}" for how, ids in others.items() if ids)
    return f"{count(len(done - undone), 'rule')} checked in full{rest}."


def _one_line(text: str) -> str:
    return plain(" ".join(text.split()))
