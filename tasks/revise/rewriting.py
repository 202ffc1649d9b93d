"""Asking a writer to answer comments, on passages or on the whole text, and reading what it writes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ValidationError

from rule_pool.documents import parse
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.library.terms import is_nearer_another
from rule_pool.rules.rule import Rule
from rule_pool.rules.selection import BUILT_IN
from rule_pool.system.batches import in_batches
from rule_pool.text.line_endings import with_endings_of
from rule_pool.text.sentences import has_sentence
from tasks.models.model import BudgetSpentError, Model, in_smaller_parts_if_too_long
from tasks.models.parallel import parallel_map
from tasks.models.prompt_room import fitting
from tasks.models.replies import UnusableReplyError, entries, group_by_number
from tasks.review.length import length_of
from tasks.revise.edits import Edit
from tasks.revise.plain_replies import as_passage, fault_in

_ALLOWANCE = re.compile(r"(?is)<!--\s*ruleproof\s*:.*?-->\n*")
_TAGGED = re.compile(r"(?s)<((?:text|passage|live)-[0-9a-f]{6})>(.*?)</\1>")
_FENCED = re.compile(
    r"""(?:(?P<preamble>[^\n`]{1,200})\n++)?
    (?P<fence>`{3,}+|~{3,}+)[ ]*+(?P<language>markdown|md|text|txt|plaintext)?[ \r]*+\n(?P<text>.*)\n(?P=fence)
    (?(preamble)(?:[ \r]*+\n\s*+[^\n`]{1,200})?)""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_CHAT = re.compile(
    r"(?i)(?:here(?: is|['’]s)|below is|sure|certainly|of course|okay)\b|以下|下面|这是|好的|当然"
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_DECLINED = re.compile(
    r"(?m)(?:^[*(\[]*(?:DECLINED?\b|Declined?(?=\**:| because))[*:： ]*|(?=The comments are mistaken))(.*)"
)


@dataclass(frozen=True)
class Assignment:
    """What the text was written for."""

    brief: str
    rules: Mapping[str, Rule]
    """Every rule in force, by id."""
    sources: Sequence[Excerpt] = ()
    """What the writer may cite."""

    def for_prompt(self, writer: Model, edits: Sequence[Edit]) -> dict[str, object]:
        """The rules that the comments name, and as much of the other rules and the sources as there is room for."""
        comments = [comment for edit in edits for comment in edit.comments]
        named = {one.rule_id: self.rules[one.rule_id] for one in comments if one.rule_id and not one.point}
        # The reply needs as much room as the text.
        room = (writer.agent.context_characters - 2 * sum(len(edit.text) for edit in edits)) * 3 // 4
        house = (rule for rule in self.rules.values() if rule.id not in named and rule.source != BUILT_IN)
        others = fitting(sorted(house, key=lambda rule: rule.risk, reverse=True), room // 3)
        said = " ".join([*(edit.text for edit in edits), *(one.evidence.note for one in comments)])
        sources = sorted(self.sources, key=lambda source: source.doc_id not in said)
        return {
            "brief": self.brief,
            "rules": list(named.values()),
            "others": others,
            "sources": fitting(sources, room - sum(len(rule.text) for rule in others)),
        }


class Answer(BaseModel):
    passage: int
    decision: Literal["accept", "decline"]
    reason: str
    rewrite: str | None = None


class Answers(BaseModel):
    answers: list[Answer]


@in_smaller_parts_if_too_long
def mend_passages(writer: Model, edits: Sequence[Edit], assignment: Assignment) -> None:
    """Many in a call; then one at a time, in plain text, for what is left."""
    limits = writer.limits
    if writer.agent.batch_edits:
        # The rewrites come back at about the same length, so the passages get a third of the context.
        room = writer.agent.context_characters // 3
        short = (edit for edit in edits if edit.decision == "open" and _size([edit]) <= room)
        batches = list(in_batches(short, limits.batch_size, lambda batch: _size(batch) <= room))
        parallel_map(lambda batch: _ask_for_json(writer, batch, assignment), batches, limits.concurrency)
    left = [edit for edit in edits if edit.decision == "open"][: limits.batch_size]
    parallel_map(lambda edit: _mend_one(writer, edit, assignment), left, limits.concurrency)


def _size(edits: Sequence[Edit]) -> int:
    findings = (comment.evidence for edit in edits for comment in edit.comments)
    return sum(len(edit.text) for edit in edits) + sum(len(one.quote) + len(one.note) for one in findings)


@in_smaller_parts_if_too_long
def rewrite(writer: Model, whole: Edit, assignment: Assignment) -> None:
    if (words := _ask_plainly(writer, whole, assignment, "rewrite")) not in ("", "DELETE"):
        whole.accept(words, "rewritten")


def _ask_plainly(writer: Model, edit: Edit, assignment: Assignment, template: str) -> str:
    """The writer's new words, if it gives any."""
    if len(edit.text) > writer.agent.context_characters:
        edit.reason = "the text is too long for the writer to rewrite"
        return ""
    told = assignment.for_prompt(writer, [edit])
    prompt = writer.render(template, edit=edit, length=length_of(parse(edit.text)), **told)
    try:
        reply = writer.ask(template, prompt)
    except BudgetSpentError as spent:
        edit.reason = spent.what
        return ""
    words = _own_words(reply.text, edit.text) if reply.usable else ""
    # Some models repeat the text first, and decline below it.
    declined = next((found for found in _DECLINED.finditer(words) if found[0] not in edit.text), None)
    if declined:
        edit.decision, edit.reason = "declined", declined[1] or "the writer gave no reason"
    return "" if declined else words


def as_document(reply: str, before: str) -> str:
    """A model's whole text, with the line endings of the text it replaces."""
    return with_endings_of(before, _own_words(reply, before) + "\n")


def _own_words(reply: str, before: str) -> str:
    """Without a wrapper, control characters or any allowance that the model granted itself."""
    reply = _CONTROL.sub("", reply)
    if tagged := _TAGGED.fullmatch(reply.strip()):
        reply = tagged[2]
    if not _FENCED.fullmatch(before.strip()):
        reply = _unfenced(reply.strip())
    while (kept := _ALLOWANCE.sub(lambda m: m[0] if m[0].strip() in before else "", reply)) != reply:
        reply = kept
    return reply.strip()


def _unfenced(reply: str) -> str:
    """Chat models hand over a text as a block of code, which no detector would read."""
    fenced = _FENCED.fullmatch(reply)
    if not fenced or (fenced["preamble"] and not _CHAT.match(fenced["preamble"])):
        return reply
    if (fenced["language"] or "").lower() in ("markdown", "md"):
        return fenced["text"]
    is_prose = has_sentence(fenced["text"]) and fenced["fence"] not in fenced["text"]
    return fenced["text"] if is_prose else reply


def _ask_for_json(writer: Model, edits: Sequence[Edit], assignment: Assignment) -> None:
    prompt = writer.render("mend", edits=edits, **assignment.for_prompt(writer, edits))
    try:
        items = entries(writer.ask("mend", prompt, schema=Answers), "answers")
        groups = group_by_number(items, "passage", len(edits))
    except (UnusableReplyError, BudgetSpentError):
        return
    for edit, own in zip(edits, groups, strict=True):
        try:
            (answer,) = map(Answer.model_validate, own)
        except (ValidationError, ValueError):
            continue
        if answer.decision == "decline" and answer.reason.strip():
            edit.decision, edit.reason = "declined", answer.reason
        elif (
            answer.decision == "accept"
            and answer.rewrite is not None
            and _in_proportion(edit, answer.rewrite)
            and not is_nearer_another(answer.rewrite, edit.text, (other.text for other in edits))
        ):
            edit.accept(_own_words(answer.rewrite, edit.text), answer.reason.strip() or "rewritten")


def _mend_one(writer: Model, edit: Edit, assignment: Assignment) -> None:
    if (reply := _ask_plainly(writer, edit, assignment, "mend_one")) == "DELETE":
        edit.accept("", "deleted")
    elif words := as_passage(reply, edit.text):
        given = "\n".join([assignment.brief, *(rule.text for rule in assignment.rules.values())])
        edit.accept(words, "rewritten", fault_in(words, edit, given))


def _in_proportion(edit: Edit, rewrite: str) -> bool:
    """A reply far longer than the passage is a model talking, not an edit."""
    return len(rewrite) <= 3 * len(edit.text) + 300
