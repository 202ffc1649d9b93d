"""A critic reads each text twice: as it is, and with one flaw of reasoning and one of structure planted in it.

python -m benchmarks.critics --model MODEL [--texts N] [--keep DIR]
"""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import yaml

from benchmarks.replies import PATIENT, remembering
from benchmarks.stats import print_table, share
from rule_pool.documents import parse
from rule_pool.settings.agents import Agent
from rule_pool.system.files import read_text, write_text
from tasks.models.model import Model
from tasks.models.roles import make_model
from tasks.review.critics import Reading, criticise

TEXTS: list[dict[str, Any]] = yaml.safe_load(read_text(Path(__file__).with_name("texts.yaml")))
KINDS = "reasoning", "structure"


@dataclass(frozen=True)
class Read:
    text: int
    flawed: bool
    fault: str
    comments: list[dict[str, str]]
    """`on` is the kind of flaw in whose place the quote lies, or nothing."""

    def faults(self, kind: str, grades: Sequence[str]) -> bool:
        return any(one["on"] == kind and one["grade"] in grades for one in self.comments)


def version(entry: dict[str, Any], *, flawed: bool) -> tuple[str, dict[str, range]]:
    """The text, and the place of each flaw or of the sound words that it replaces."""
    words = {kind: entry[kind]["flawed" if flawed else "sound"] for kind in KINDS}
    text = entry["text"].format(**words)
    return text, {kind: range(at := text.index(said), at + len(said)) for kind, said in words.items()}


def read(critic: Model, number: int, *, flawed: bool) -> Read:
    text, places = version(TEXTS[number], flawed=flawed)
    document = parse(text)
    critique = criticise(critic, Reading(document, brief=TEXTS[number]["brief"]))
    comments = []
    for remark in critique.remarks:
        quoted = set(range(*document.span(remark.evidence)))
        # Half of the quote must lie in the place, so that quoting everything finds nothing.
        on = (
            kind for kind, place in places.items() if quoted and 2 * len(quoted & set(place)) >= len(quoted)
        )
        comments.append(
            {
                "on": next(on, ""),
                "grade": remark.grade,
                "quote": remark.evidence.quote,
                "problem": remark.problem,
            }
        )
    return Read(number, flawed, critique.fault, comments)


def report(reads: Sequence[Read]) -> None:
    flawed, sound = ([one for one in reads if one.flawed == side] for side in (True, False))

    def faulted(group: Sequence[Read], kind: str, *grades: str) -> str:
        return share(sum(one.faults(kind, grades) for one in group), len(group))

    print_table(
        ["Flaw", "Found as `must`", "As `must` or `should`", "The sound words in its place, faulted alike"],
        (
            [
                kind,
                faulted(flawed, kind, "must"),
                *(faulted(g, kind, "must", "should") for g in (flawed, sound)),
            ]
            for kind in KINDS
        ),
    )
    musts = [sum(comment["grade"] == "must" for comment in one.comments) for one in sound]
    print(
        f"Sound texts with a false `must`: {share(sum(map(bool, musts)), len(sound))}; {sum(musts)} in all."
    )
    print(
        f"Readings in which the critic could not be heard: {sum(bool(one.fault) for one in reads)} of {len(reads)}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True, help="a litellm model")
    parser.add_argument("--api-base", help="its address, such as the relay's")
    parser.add_argument(
        "--texts", type=int, default=len(TEXTS), choices=range(1, len(TEXTS) + 1), metavar="N"
    )
    parser.add_argument(
        "--keep",
        type=Path,
        default=Path(".critics_cache"),
        help="where replies and comments are kept; run again to resume (default: %(default)s)",
    )
    given = parser.parse_args()
    agent = Agent(model=given.model, api_base=given.api_base, family="any", timeout=PATIENT, max_tokens=2048)
    critic, reads = make_model("critic", agent, "critic", given.keep), []
    with remembering(given.keep / "replies"):
        for number in range(given.texts):
            reads += (read(critic, number, flawed=flawed) for flawed in (True, False))
            print(f"Text {number + 1}: done", file=sys.stderr)
    lines = (json.dumps(asdict(one), ensure_ascii=False) for one in reads)
    write_text(given.keep / "comments.jsonl", "".join(f"{line}\n" for line in lines))
    report(reads)


if __name__ == "__main__":
    main()
