"""Asking a writer to answer comments, on passages or on the whole text. No rewrite is taken unchecked."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel

from rule_pool.documents import Document
from rule_pool.ledger.events.calls import Reply
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.records import Comment
from rule_pool.rules.rule import Rule
from rule_pool.rules.selection import BRIEF, BUILT_IN, CRITICS, EDITOR
from rule_pool.system.batches import in_batches
from tasks.models.model import BudgetSpentError, Model, in_smaller_parts_if_too_long
from tasks.models.parallel import parallel_map
from tasks.models.prompt_room import fitting
from tasks.models.replies import Item, UnusableReplyError, ask_about_each, entries, group_by_number
from tasks.models.whole_text import as_document, ask_for_text, marked_text, outside_the_marks, own_words
from tasks.review.length import length_of
from tasks.revise.edits import Edit, spliced, with_passages_marked
from tasks.revise.harm import Rewrite
from tasks.revise.leeway import Leeway


@dataclass(frozen=True)
class Assignment:
    """What the text was written for."""

    brief: str
    rules: Mapping[str, Rule]
    """Every rule in force, by id."""
    sources: Sequence[Excerpt] = ()
    """What the writer may cite."""
    is_own: bool = False
    """The text is the writer's own draft, which it may trim."""

    def for_prompt(self, writer: Model, comments: Sequence[Comment], taken: int) -> dict[str, object]:
        """The rules that the comments name, and as much of the others and the sources as fits beside `taken`."""
        in_the_brief = ("", BRIEF, CRITICS, EDITOR)
        named = {one.rule_id: self.rules[one.rule_id] for one in comments if one.rule_id not in in_the_brief}
        room = (writer.agent.context_characters - taken) * 3 // 4
        house = (rule for rule in self.rules.values() if rule.id not in named and rule.source != BUILT_IN)
        others = fitting(sorted(house, key=lambda rule: rule.risk, reverse=True), room // 3)
        said = " ".join(f"{one.evidence.quote} {one.evidence.exact_note}" for one in comments)
        sources = sorted(self.sources, key=lambda source: source.doc_id not in said)
        return {
            "brief": self.brief,
            "is_own": self.is_own,
            "rules": list(named.values()),
            "others": others,
            "sources": fitting(sources, room - sum(len(rule.text) for rule in others)),
        }

    def checked(
        self, before: Document, after: str, comments: Sequence[Comment], *, declared: bool
    ) -> tuple[str, ...]:
        """Raises if the rewrite does harm. Otherwise, what it cut that a person has to confirm."""
        told = (
            self.brief,
            *(rule.text for rule in self.rules.values()),
            *(f"{one.url} {one.text}" for one in self.sources),
        )
        fault, unasked = Rewrite(before, after).harm(
            Leeway(before, comments, self.rules, declared=declared), told
        )
        if fault:
            raise UnusableReplyError(f"the rewrite was refused: {fault}")
        return unasked


class Answer(Item):
    decision: Literal["accept", "decline"]
    reason: str
    changes_facts: bool = False


class PassageAnswer(Answer):
    passage: int
    rewrite: str | None = None


class Answers(BaseModel):
    answers: list[PassageAnswer]


@in_smaller_parts_if_too_long
def mend_passages(writer: Model, document: Document, edits: Sequence[Edit], assignment: Assignment) -> None:
    limits, room = writer.limits, writer.agent.context_characters // 3
    for edit in edits:
        if _size([edit]) > room:
            edit.reason = "the passage is too long for the writer to rewrite"
    asked = [edit for edit in edits if edit.decision == "open" and _size([edit]) <= room]
    if writer.agent.batch_edits:
        batches = list(in_batches(asked, limits.batch_size, lambda batch: _size(batch) <= room))
        parallel_map(partial(_mend_many, writer, document, assignment), batches, limits.concurrency)
    else:
        mend_one = partial(_mend_one, writer, document, assignment)
        parallel_map(mend_one, asked[: limits.batch_size], limits.concurrency)


def _size(edits: Sequence[Edit]) -> int:
    findings = (comment.evidence for edit in edits for comment in edit.comments)
    return sum(len(edit.text) for edit in edits) + sum(
        len(one.quote) + len(one.exact_note) for one in findings
    )


def _told(
    writer: Model, document: Document, edits: Sequence[Edit], assignment: Assignment
) -> dict[str, object]:
    text = with_passages_marked(document.source, edits, writer.agent.context_characters // 3)
    comments = [comment for edit in edits for comment in edit.comments]
    return {"text": text, **assignment.for_prompt(writer, comments, len(text) + 2 * _size(edits))}


def _mend_many(writer: Model, document: Document, assignment: Assignment, edits: Sequence[Edit]) -> None:
    def prompt(asked: Sequence[Edit], fault: str) -> str:
        return writer.render("mend", edits=asked, fault=fault, **_told(writer, document, asked, assignment))

    def read(edit: Edit, own: Sequence[Any]) -> None:
        answer = PassageAnswer.sole(own, "the reply did not give one clear answer for each passage")
        if answer.decision == "decline" and answer.reason:
            edit.decision, edit.reason = "declined", answer.reason
        elif answer.decision == "decline" or answer.rewrite is None:
            raise UnusableReplyError("an answer had neither a rewrite nor a reason to decline")
        else:
            _take(document, edit, own_words(answer.rewrite, edit.text), answer, assignment)

    def left_open(edit: Edit, fault: str) -> None:
        edit.reason = fault

    def by_passage(asked: Sequence[Edit], items: list[Any]) -> list[list[Any]]:
        return group_by_number(items, "passage", len(asked))

    ask_about_each(
        writer, "mend", Answers, edits, prompt=prompt, read=read, unknown=left_open, group=by_passage
    )


def _mend_one(writer: Model, document: Document, assignment: Assignment, edit: Edit) -> None:
    def read(reply: Reply) -> None:
        rewritten = Answer(decision="accept", reason="rewritten")
        _take(document, edit, marked_text(reply, edit.text), rewritten, assignment)

    prompt = writer.render("mend_one", edit=edit, **_told(writer, document, [edit], assignment))
    try:
        ask_for_text(writer, "mend_one", prompt, read)
    except (UnusableReplyError, BudgetSpentError) as error:
        edit.reason = error.what


def _take(document: Document, edit: Edit, words: str, answer: Answer, assignment: Assignment) -> None:
    if words == edit.text.strip():
        edit.decision, edit.reason = "declined", "the writer left the words as they were"
        return
    after = spliced(document.source, [replace(edit, decision="accepted", rewrite=words)])
    edit.unasked = assignment.checked(document, after, edit.comments, declared=answer.changes_facts)
    edit.decision, edit.reason, edit.rewrite = "accepted", answer.reason or "rewritten", words


@dataclass(frozen=True)
class Rewritten:
    text: str
    comments: Sequence[Comment]
    """Each with its answer."""
    unasked: tuple[str, ...] = ()


def _fits_in_a_reply(writer: Model, text: str) -> bool:
    """A token is about four bytes."""
    return (
        len(text) <= writer.agent.context_characters // 2
        and len(text.encode()) <= 4 * writer.agent.max_tokens
    )


@in_smaller_parts_if_too_long
def rewrite(
    writer: Model, document: Document, comments: Sequence[Comment], assignment: Assignment
) -> Rewritten:
    """If no reply can be taken, the text stays as it is and the comments stay open."""
    why = "the text is too long for the writer to rewrite"
    if _fits_in_a_reply(writer, document.source):
        prompt = rewriting_prompt(writer, document, comments, assignment)
        read = partial(read_rewrite, document, comments, assignment)
        try:
            return ask_for_text(writer, "rewrite", prompt, read)
        except (UnusableReplyError, BudgetSpentError) as error:
            why = error.what
    return Rewritten(document.source, [comment.answered("open", why) for comment in comments])


def rewriting_prompt(
    writer: Model, document: Document, comments: Sequence[Comment], assignment: Assignment
) -> str:
    text = document.source
    told = assignment.for_prompt(writer, comments, 2 * len(text))
    return writer.render(
        "rewrite", edit=Edit(0, len(text), text, list(comments)), length=length_of(document), **told
    )


def read_rewrite(
    document: Document, comments: Sequence[Comment], assignment: Assignment, reply: Reply
) -> Rewritten:
    """A writer that gives a new text and no answers has accepted every comment."""
    answers = [Answer(decision="accept", reason="rewritten")] * len(comments)
    with suppress(UnusableReplyError, ValueError):
        groups = group_by_number(entries(outside_the_marks(reply), "replies"), "comment", len(comments))
        answers = [Answer.model_validate(one) for (one,) in groups]
    pairs = list(zip(comments, answers, strict=True))
    accepted = [comment for comment, answer in pairs if answer.decision == "accept"]
    text = as_document(reply, document.source) if accepted else document.source
    if text.strip() == document.source.strip():
        unchanged = "the writer left the text as it was"
        declined = [
            one.answered("declined", unchanged if one in accepted else own.reason) for one, own in pairs
        ]
        return Rewritten(document.source, declined)
    declared = any(answer.changes_facts for answer in answers if answer.decision == "accept")
    unasked = assignment.checked(document, text, accepted, declared=declared)
    decided = {"accept": "accepted", "decline": "declined"}
    return Rewritten(
        text, [one.answered(decided[answer.decision], answer.reason) for one, answer in pairs], unasked
    )
