"""How often a judge agrees with other people's labels, given only a rule's text and a document.

    python -m benchmarks.judges FOLDER [--model MODEL]... [--sets NAME]...

FOLDER holds JSON Lines files of `rule`, `text`, `label` and `group`. A model is any that litellm knows, or
`local/<name>`; the default is the starter's reviewer. The method was tuned on half of the groups, so the other
half is shown apart. `unknown` counts against agreement.
"""

import argparse
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from benchmarks.stats import print_table, share
from rule_pool.documents import parse
from rule_pool.records import Status
from rule_pool.rules.rule import Rule
from rule_pool.settings import SETTINGS_FILE, load_settings
from rule_pool.settings.agents import Agent
from rule_pool.system.files import digest, read_text
from tasks.models.roles import make_model
from tasks.review.judging import unweighed_verdicts


@dataclass(frozen=True)
class Case:
    rule: str
    text: str
    label: Status
    held_out: bool


def read_cases(path: Path) -> list[Case]:
    rows = map(json.loads, filter(str.strip, read_text(path).split("\n")))
    return [Case(r["rule"], r["text"], r["label"], int(digest(r["group"])[:2], 16) % 2 == 1) for r in rows]


def verdicts(name: str, cases: Sequence[Case]) -> Iterator[Status]:
    model = make_model(name, Agent(model=name, family="measured"), "reviewer", Path.cwd())
    for case in cases:
        rule = Rule(id="RULE", source="", name="Rule", text=case.rule, version=digest(case.rule))
        yield unweighed_verdicts(model, parse(case.text), [rule])[0].status


def agreement(cases: Sequence[Case], said: Sequence[Status]) -> list[object]:
    marks = [(case.held_out, case.label == status) for case, status in zip(cases, said, strict=True)]
    halves = [[right for held_out, right in marks if held_out in half] for half in ((0, 1), (0,), (1,))]
    return [*(share(sum(half), len(half)) for half in halves), said.count("unknown")]


def main() -> None:
    starter = load_settings(Path(str(files("ruleproof") / "starter" / SETTINGS_FILE)))
    reviewer = starter.agents[starter.agent_name("reviewer", "")].model
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", action="append", help="a reviewer; may be repeated")
    parser.add_argument("--sets", action="append", help="a file's name without .jsonl; the default is all")
    given = parser.parse_args()
    paths = [
        path for path in sorted(given.folder.glob("*.jsonl")) if path.stem in (given.sets or [path.stem])
    ]
    if not paths:
        parser.error(f"no such .jsonl files in {given.folder}")
    agreed: list[list[object]] = []
    for path in paths:
        cases = read_cases(path)
        for name in given.model or [reviewer]:
            began = time.process_time()
            said = list(verdicts(name, cases))
            agreed.append([path.stem, name, *agreement(cases, said), round(time.process_time() - began)])
    print_table(["Cases", "Judge", "Agreement", "Tuning half", "Held-out half", "Unknown", "CPU s"], agreed)


if __name__ == "__main__":
    main()
