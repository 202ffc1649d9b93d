"""All that the product says to an editor, read from its source. An f-string is read with `{}` for each value."""

import ast
import re
from functools import cache
from pathlib import Path

from rule_pool.facts.fact import ENGLISH

ROOT = Path(__file__).parents[2]
PACKAGES = "rule_pool gates tasks flows ruleproof"

# Whatever reads as a sentence in these reaches the review page or Slack.
SPEAKERS = """
    rule_pool/detectors rule_pool/rules/allowances.py rule_pool/rules/selection.py rule_pool/records.py
    rule_pool/documents/reading.py rule_pool/documents/skipped_parts.py
    rule_pool/documents/formats/losses.py rule_pool/documents/formats/lines.py
    rule_pool/documents/formats/html_to_markdown.py rule_pool/documents/formats/markdown.py
    rule_pool/documents/formats/word/embedded.py rule_pool/documents/formats/word/package.py
    rule_pool/system/files.py rule_pool/health rule_pool/ledger/rulings.py rule_pool/ledger/versions.py
    gates/approval gates/decision gates/slack/blocks.py gates/slack/cards.py gates/slack/dialogs.py
    gates/slack/whole_text.py gates/slack/notices.py tasks/check/claims.py tasks/check/critics.py
    tasks/check/unread.py tasks/review/critics.py tasks/review/judging.py tasks/review/support.py
    tasks/revise/harm.py tasks/revise/mending.py tasks/revise/rewriting.py tasks/revise/edits.py
    tasks/revise/meaning.py tasks/editions/differences.py tasks/editions/meaning.py
    tasks/evidence/checking.py tasks/evidence/citations.py tasks/evidence/form.py
    tasks/evidence/knowledge.py tasks/evidence/support.py tasks/evidence/verdicts.py
    tasks/intake/corrections.py tasks/intake/editions.py tasks/intake/submission.py tasks/stages
    tasks/models/languages.py tasks/models/meter.py tasks/models/replies.py
    tasks/models/whole_text.py tasks/models/unfinished.py tasks/publish/delivery.py
    tasks/publish/destinations.py tasks/publish/removals.py tasks/publish/recheck tasks/evolution
    ruleproof/report ruleproof/web/answering.py ruleproof/web/rule_changes.py ruleproof/web/rule_pages.py
    ruleproof/web/starting.py ruleproof/web/document_list.py
"""
NOT_FOR_EDITORS = """
    rule_pool/detectors/kinds.py rule_pool/health/golden.py
    rule_pool/health/history.py gates/decision/instructions.py tasks/stages/purpose.py
    tasks/evolution/extraction.py tasks/evolution/candidates.py
"""
# How the others begin: parts of a prompt, a command or a commit, and words that are only sought in a text.
NOT_SAID = (
    "ruleproof ",
    "`ruleproof rules teach",
    "--",
    "{} RULE",
    "Accept proposal",
    "Add cases of",
    "Settle the checks",
    "We ",
    "Your last reply",
    "critique again",
    "Use {}.",
    "Word writes no",
    "documents, which",
    ", on “",
    "Package |",
    "Before: ",
    "- The ",
    "- A critic",
    "These passages were changed",
    "The changes were to answer",
    "It is the writer's own draft",
    "{}\nThe original, which is data",
    "Decide whether these figures",
)

_SENTENCE = re.compile(r"[A-Za-z]{2}[,:]? (\{\} )?[a-z\"“]|^[A-Z][a-z]+[ .:]|\{\} [a-z]{2,}[ .:]")
_PATTERN = re.compile(r"\(\?|\\[bwds]|\w\|\w")
_LABEL = re.compile(r"""\b_\(\s*(?:"((?:[^"\\]|\\.)+)"|'((?:[^'\\]|\\.)+)')\s*[,)]""")


def _files(places, suffix=".py"):
    paths = [ROOT / place for place in places.split()]
    return [file for path in paths for file in ([path] if path.is_file() else path.rglob(f"*{suffix}"))]


def _strings(node, *, said_only):
    """`said_only` leaves out what is for whoever runs Ruleproof: logs, and faults in the settings."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return
        case ast.Call(func=ast.Name(id="ValueError") | ast.Attribute(value=ast.Name(id="log"))) if said_only:
            return
        case ast.Constant(value=str(text)):
            yield text
        case ast.JoinedStr(values=parts):
            yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)
            for part in parts:
                if isinstance(part, ast.FormattedValue):
                    yield from _strings(part.value, said_only=said_only)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _strings(child, said_only=said_only)


@cache
def _tree(file):
    return ast.parse(file.read_text())


def sentences():
    for file in set(_files(SPEAKERS)) - set(_files(NOT_FOR_EDITORS)):
        for text in _strings(_tree(file), said_only=True):
            if (
                _SENTENCE.search(text)
                and not _PATTERN.search(text)
                and not text.lstrip().startswith(NOT_SAID)
            ):
                yield text.strip()


def labels():
    """What is given to `_(…)`, or to a page's `message`."""
    for file in _files(PACKAGES, ".j2"):
        yield from (double or single for double, single in _LABEL.findall(file.read_text()))
    for file in _files("gates ruleproof/web ruleproof/report"):
        for call in (node for node in ast.walk(_tree(file)) if isinstance(node, ast.Call)):
            name = getattr(call.func, "id", getattr(call.func, "attr", ""))
            for given in call.args[: {"_": 1, "message": 2}.get(name, 0)]:
                choices = (given.body, given.orelse) if isinstance(given, ast.IfExp) else (given,)
                yield from (one.value for one in choices if isinstance(one, ast.Constant))


def fact_templates():
    return {one for one in ENGLISH.values() if re.search("[a-z]", re.sub(r"\{.*?\}", "", one))}


def literals():
    """Every string in the source, and the templates as they stand."""
    found = {text for file in _files(PACKAGES) for text in _strings(_tree(file), said_only=False)}
    found |= {text.strip() for text in found} | {
        *ENGLISH.values(),
        *(re.sub(r"\{.+?\}", "{}", one) for one in "\n".join(ENGLISH.values()).splitlines()),
    }
    found |= {
        form
        for text in found
        if " " not in text
        for form in (text.replace("_", " "), text.capitalize(), f"{text.capitalize()}.")
    }
    return found, "".join(file.read_text() for file in _files(PACKAGES, ".j2"))
