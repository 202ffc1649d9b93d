"""Golden cases: texts whose right verdict under a rule is known."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from rule_pool.documents import parse
from rule_pool.health.precedents import sentence_around
from rule_pool.job_secrets import ever_caught
from rule_pool.ledger.board import text_of
from rule_pool.ledger.events.jobs import Answered, Requested, Submitted
from rule_pool.library.source import beyond
from rule_pool.rules.rule import Rule
from rule_pool.rules.selection import applicable
from rule_pool.system.errors import InputError
from rule_pool.system.files import digest, read_if_there, write_text
from rule_pool.system.json_lines import read_lines
from rule_pool.system.validation import Section, fold_name
from rule_pool.workspace import Workspace

CASES_FOLDER = "cases"
EXAMPLE = "example"
LONGEST_PASSAGE = 4
"""In sentences. A longer case does not show which of them is at fault."""


@dataclass(frozen=True)
class Case:
    rule: Rule
    text: str
    violated: bool
    source: str
    ruled: bool = False
    """A person flagged or dismissed it."""
    model_labelled: bool = False
    by: str = ""
    audience: str = ""
    """That of the job that it is from."""
    version: str = ""
    """That of the rule when the person ruled."""


class CaseLine(Section):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    rule: str = Field(min_length=1)
    """An id in the pool, or a rule's own words."""
    text: str = Field(min_length=1)
    label: Annotated[Literal["applied", "violated", "not_applicable"], BeforeValidator(fold_name)]
    model_labelled: bool = False
    by: Any = ""


@lru_cache(maxsize=8192)
def sentences_of(text: str) -> tuple[str, ...]:
    return tuple(sentence.text for sentence in parse(text).sentences())


def one_line(text: str) -> str:
    """Spacing never tells two cases apart. Capitals may: a rule can forbid shouting."""
    return " ".join(text.split())


def golden_cases(workspace: Workspace, files: Sequence[Path] = ()) -> list[Case]:
    """Examples, what the workspace teaches to every audience, and the cases in `files`."""
    examples = [case for rule in applicable(workspace.rules) if rule.judged for case in examples_of(rule)]
    return latest([*examples, *open_to(taught_cases(workspace)), *_from_files(files, workspace.rules)])


def examples_of(rule: Rule) -> list[Case]:
    labelled = (False, rule.examples.good), (True, rule.examples.bad)
    return [Case(rule, text, violated, EXAMPLE) for violated, texts in labelled for text in texts]


def taught_cases(workspace: Workspace) -> list[Case]:
    """Case files, dismissals and flags. A model's labels come first, so that a person's win."""
    filed = filed_cases(workspace)
    rules = {rule.id: rule for rule in applicable(workspace.rules)}
    ruled = _ruled_on(workspace, rules) if workspace.has_ledger else ()
    return [*(c for c in filed if c.model_labelled), *ruled, *(c for c in filed if not c.model_labelled)]


def open_to(cases: Iterable[Case], audience: str = "") -> list[Case]:
    return [case for case in cases if not beyond(case.audience, audience)]


def filed_cases(workspace: Workspace) -> list[Case]:
    return _from_files(sorted((workspace.root / CASES_FOLDER).glob("[!.]*.jsonl")), workspace.rules)


def latest(cases: Iterable[Case]) -> list[Case]:
    """Where two give the same text, the later wins."""
    return list({(case.rule.id, one_line(case.text)): case for case in cases}.values())


def file_for(workspace: Workspace, rule: Rule) -> Path:
    return workspace.root / CASES_FOLDER / f"{rule.id}.jsonl"


def save_case(workspace: Workspace, case: Case) -> None:
    label = "violated" if case.violated else "applied"
    line: dict[str, object] = {"rule": case.rule.id, "text": case.text, "label": label, "by": case.by}
    if case.model_labelled:
        line["model_labelled"] = True
    path = file_for(workspace, case.rule)
    before = read_if_there(path).rstrip()
    write_text(path, f"{before}\n{json.dumps(line, ensure_ascii=False)}\n".lstrip())


def _ruled_on(workspace: Workspace, rules: dict[str, Rule]) -> Iterator[Case]:
    ledger = workspace.ledger
    answers = list(ledger.read(Answered))
    flags: dict[tuple[str, str], set[str]] = {}
    for answered in answers:
        for cover in answered.event.covers:
            standing = flags.setdefault((answered.job, cover.rule_id), set())
            if cover.kind == "flagged":
                standing.add(cover.quote)
            elif cover.kind == "dismissed":
                standing.discard(cover.quote)
    for answered in answers:
        for cover in answered.event.covers:
            if cover.kind not in ("dismissed", "flagged") or not (rule := rules.get(cover.rule_id)):
                continue
            asked = ledger.get(Requested, f"request/{answered.event.request}")
            if asked and (order := ledger.get(Submitted, f"job/{answered.job}")):
                text = text_of(ledger, answered.job, asked.event.request.binding.text)
                passage = sentence_around(parse(cover.sentence or text), cover.quote) or text
                if cover.kind == "dismissed" and _overlaps(passage, text, flags[answered.job, rule.id]):
                    continue  # a passage is not clean while a flag stands in it
                if rule.sensitive or ever_caught(workspace, answered.job).are_in(passage):
                    continue
                source = f"{cover.kind} in job {answered.job}"
                yield Case(
                    rule,
                    passage,
                    cover.kind == "flagged",
                    source,
                    ruled=True,
                    audience=order.event.audience,
                    version=cover.version,
                )


def _overlaps(passage: str, text: str, quotes: Iterable[str]) -> bool:
    around = (sentence_around(parse(text), quote) for quote in quotes if quote in text)
    return any(passage == text or one in passage or passage in one for one in around)


def _from_files(paths: Sequence[Path], pool: Sequence[Rule]) -> list[Case]:
    rules = {fold_name(rule.text): rule for rule in pool} | {fold_name(rule.id): rule for rule in pool}
    cases: dict[tuple[str, str, bool], Case] = {}
    for case in (case for path in paths for case in _from_file(path, rules)):
        first = cases.setdefault((case.rule.id, one_line(case.text), case.model_labelled), case)
        if first.violated != case.violated:
            what = f"This text has the opposite label under {case.rule.id} at {first.source}."
            raise InputError(what, where=case.source, hint="Remove the line that is wrong.")
    return list(cases.values())


def _from_file(path: Path, rules: dict[str, Rule]) -> Iterator[Case]:
    for where, line in read_lines(path, CaseLine):
        if not (rule := rules.get(fold_name(line.rule))):
            if path.parent.name == CASES_FOLDER and line.rule == path.stem:
                continue  # the file of a rule that has since been deleted
            if re.fullmatch(r"[\w.-]+", line.rule, re.ASCII):
                hint = "Give an id from `ruleproof rules list`, or the rule in words."
                raise InputError(f"No rule has the id {line.rule!r:.60}.", where=where, hint=hint)
            version = digest(line.rule)[:8]
            rule = Rule.model_construct(id=f"CASE-{version}", source="", text=line.rule, version=version)
        violated = line.label == "violated"
        yield Case(rule, line.text, violated, where, model_labelled=line.model_labelled, by=str(line.by))
