"""One call in which the writer answers every comment and revises the whole text, as critics' points need."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field

from rule_pool.documents import parse
from rule_pool.records import Comment
from tasks.models.model import BudgetSpentError, Model, in_smaller_parts_if_too_long
from tasks.models.replies import UnusableReplyError, entries, group_by_number
from tasks.review.length import length_of
from tasks.revise.edits import Edit, why_unfit
from tasks.revise.rewriting import Assignment, as_document

MARKER = "=== TEXT ==="
_MARKER = re.compile(r"(?m)^[ \t*`]*=+ ?TEXT ?=+[ \t*`\r]*$")

Revised = tuple[str, dict[Comment, Comment]]
"""The new text, and each comment with its answer."""


class CommentAnswer(BaseModel, str_strip_whitespace=True):
    decision: Literal["accept", "decline"]
    reason: str = Field(min_length=1)


@in_smaller_parts_if_too_long
def answer_all(
    writer: Model, text: str, comments: Sequence[Comment], assignment: Assignment
) -> Revised | None:
    """Nothing, if the text is too long or the reply is unusable."""
    # The whole text has to come back, and a token is seldom less than 2.5 bytes.
    if len(text) > writer.agent.context_characters // 3 or len(text.encode()) > 2.5 * writer.agent.max_tokens:
        return None
    whole = Edit(0, len(text), text, list(comments))
    told = assignment.for_prompt(writer, [whole])
    prompt = writer.render("revise", edit=whole, length=length_of(parse(text)), marker=MARKER, **told)
    try:
        reply = writer.ask("revise", prompt)
        head, *rest = _MARKER.split(reply.text, maxsplit=1)
        items = entries(reply.model_copy(update={"text": head}), "replies")
        groups = group_by_number(items, "comment", len(comments))
    except (UnusableReplyError, BudgetSpentError):
        return None
    answers = {comment: _answered(comment, own) for comment, own in zip(comments, groups, strict=True)}
    if not any(answer.decision == "accepted" for answer in answers.values()):
        return text, answers
    revised = as_document("".join(rest), text)
    if revised.strip() in ("", text.strip()) or why_unfit(revised, text):
        return None
    return revised, answers


def _answered(comment: Comment, own: Sequence[Any]) -> Comment:
    try:
        (reply,) = map(CommentAnswer.model_validate, own)
    except ValueError:
        return comment.model_copy(update={"reason": "the writer gave no usable answer"})
    decision = "accepted" if reply.decision == "accept" else "declined"
    return comment.model_copy(update={"decision": decision, "reason": reply.reason})
