"""Calls and prompt characters for a verdict on each of 30 rules, on 1,500 words of real documents."""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

import tomlkit

from benchmarks.stats import print_table
from rule_pool.documents import parse
from tasks.check.document import check_document
from tasks.models import model
from tests.support.endpoint import Endpoint
from tests.support.office import Office, rule


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, with documents/ and rulebooks/")
    parser.add_argument(
        "--model", help="a litellm model; by default an instant one, since only calls are counted"
    )
    options = parser.parse_args()
    english = (file for file in sorted(options.data.glob("documents/*.md")) if ".zh" not in file.name)
    source = "\n\n".join(file.read_text() for file in english)
    text = "\n\n".join(block.text for block in parse(source).blocks)
    text = text[: list(re.finditer(r"\S+", text))[1499].end()]
    guide = parse((options.data / "rulebooks/kubernetes-style-guide.md").read_text())
    wordings = [block.text for block in guide.blocks if block.kind == "item" and len(block.text) > 60][:30]
    rules = [rule(f"R-{number}", wording) for number, wording in enumerate(wordings, start=1)]

    sent, complete = [], model.complete
    model.complete = lambda agent, root, call: sent.append(len(call.prompt)) or complete(agent, root, call)
    office, rows = Office(Path(tempfile.mkdtemp()), Endpoint().url), []
    if options.model:
        agents = {"agents": {"own": {"model": options.model}}, "roles": {"default": {"reviewer": "own"}}}
        office.settings(tomlkit.dumps(agents), models=False)
    for label, pool in (
        ("The first review", rules),
        ("The same again", rules),
        ("After one rule is reworded", [rule("R-1", "Write dates in full."), *rules[1:]]),
    ):
        sent.clear()
        found = check_document(office.rules(*pool).workspace, parse(text), review=True)
        rows.append((label, sum(row.status != "unknown" for row in found), len(sent), f"{sum(sent):,}"))
    shutil.rmtree(office.root)
    print_table(("Check", "Verdicts", "Calls", "Prompt characters"), rows)


if __name__ == "__main__":
    main()
