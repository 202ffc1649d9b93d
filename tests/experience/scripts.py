"""A scripted writer that plans, researches and extracts, and a shelf for it to read."""

import json

from tests.evidence.scripts import researching
from tests.support.endpoint import scripted

NOT_FOUND = "SEARCH: zebra crossing\nSEARCH: quartz lamp", "NOT FOUND"


def shelve(office, **sources):
    """Each source as its domain and its text."""
    (office.root / "library").mkdir(exist_ok=True)
    for name, (domain, text) in sources.items():
        (office.root / f"library/{name}.md").write_text(f"---\ndomain: '{domain}'\n---\n{text}\n")
    return office


def planning(asked):
    return '"DOMAIN:"' in asked.prompt


def extracting(asked):
    return '{"rules"' in asked.prompt


def candidates(*rules):
    return json.dumps({"rules": list(rules)})


def conditionals(asked):
    """A rule from a passage that opens with "When", and none from any other."""
    passage = asked.fenced("passage")[0]
    condition, _, conclusion = passage.partition(", ")
    rule = {"condition": condition, "conclusion": conclusion, "domain": None, "quote": passage}
    return candidates(*[rule] * passage.startswith("When"))


def writer(*, plan="", brief=NOT_FOUND, questions=NOT_FOUND, extract=conditionals, **others):
    """`brief` and `questions` are its moves in researching each; it repeats the last."""
    moves, rest = {True: list(brief), False: list(questions)}, scripted(**others)

    def reply(asked):
        if researching(asked):
            left = moves["\nBrief: " in asked.prompt]
            return left.pop(0) if len(left) > 1 else left[0]
        return plan if planning(asked) else extract(asked) if extracting(asked) else rest(asked)

    return reply
