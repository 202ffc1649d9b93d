"""Asking a writer for a text. It comes between marks, and nothing outside them is taken."""

import re
from collections.abc import Callable
from typing import TypeVar

from prompts import BETWEEN_MARKS, CLOSING, OPENING, is_echo
from rule_pool.ledger.events.calls import Reply
from rule_pool.ledger.job import Job
from rule_pool.system.errors import ServiceError
from rule_pool.text.line_endings import with_endings_of
from tasks.models.model import Model
from tasks.models.replies import UnusableReplyError, ask_and_repair, check_finished

Answer = TypeVar("Answer")

_ALLOWANCE = re.compile(r"(?is)<!--\s*ruleproof\s*:.*?-->\n*")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_FENCED = re.compile(r"(?is)(`{3,}+|~{3,}+) *(?:markdown|md|text)?[ \r]*\n(.*)\n\1")


def ask_for_text(writer: Model, purpose: str, prompt: str, read: Callable[[Reply], Answer]) -> Answer:
    """The marks are asked for here, so that a workspace's own prompt cannot leave them out."""

    def with_marks(fault: str) -> str:
        again = f"Your last reply could not be used: {fault}.\n\n" if fault else ""
        return f"{prompt}\n\n{again}{BETWEEN_MARKS}"

    return ask_and_repair(writer, purpose, with_marks, read)


def marked_text(reply: Reply, before: str) -> str:
    """`before` is the text that the writer works from."""
    check_finished(reply)
    text, closed, _ = reply.text.partition(OPENING)[2].rpartition(CLOSING)
    if not closed or _stray_marks(text) > _stray_marks(before):
        raise UnusableReplyError(f"the text did not stand between {OPENING} and {CLOSING}")
    if not (text := own_words(text, before)):
        raise UnusableReplyError("it wrote nothing")
    return text


def _stray_marks(text: str) -> int:
    """A writer that speaks of the marks, or gives two texts, leaves some between the first and the last."""
    unpaired = re.sub(f"(?s)`[^`\n]*`|{OPENING}.*?{CLOSING}", "", text)
    return unpaired.count(OPENING) + unpaired.count(CLOSING)


def outside_the_marks(reply: Reply) -> Reply:
    head, _, rest = reply.text.partition(OPENING)
    return reply.model_copy(update={"text": head + rest.rpartition(CLOSING)[2]})


def own_words(text: str, before: str) -> str:
    """Without control characters, a fence around it all, or an allowance that the model granted itself."""
    text = _CONTROL.sub("", text).strip()
    if is_echo(text, before):
        raise UnusableReplyError("it copied part of its prompt")
    if (fenced := _FENCED.fullmatch(text)) and not before.lstrip().startswith(fenced[1]):
        text = fenced[2]  # as a block of code, no detector would read it
    while (kept := _ALLOWANCE.sub(lambda found: found[0] * (found[0].strip() in before), text)) != text:
        text = kept
    return text.strip()


def as_document(reply: Reply, before: str = "") -> str:
    """A whole text, with the line endings of the one that it replaces."""
    return with_endings_of(before, f"{marked_text(reply, before)}\n")


def written(writer: Model, job: Job, purpose: str, prompt: str, read: Callable[[Reply], Answer]) -> Answer:
    """A text that the job cannot go on without. Each `resume` replays the failed tries, and makes a new one."""
    earlier = (call.purpose.removesuffix(" again") for call in job.calls)
    tries = len({one for one in earlier if one.partition(",")[0] == purpose})
    for number in range(1, tries + 2):
        try:
            return ask_for_text(writer, f"{purpose}, try {number}" if number > 1 else purpose, prompt, read)
        except UnusableReplyError as unusable:
            fault = str(unusable)
    hint = "`ruleproof resume` asks again. A long text may need a higher max_tokens."
    raise ServiceError(f"The writer's text was not taken: {fault}.", where=writer.agent.model, hint=hint)
