"""Asking the writer for a whole text."""

from prompts import is_echo
from rule_pool.ledger.events.calls import Reply
from rule_pool.ledger.job import Job
from rule_pool.system.errors import ServiceError
from tasks.models.model import Model
from tasks.revise.edits import is_abridged
from tasks.revise.rewriting import as_document


def written(writer: Model, job: Job, purpose: str, prompt: str, before: str = "") -> str:
    """`before` is the text that it works from, whose inline allowances it may keep."""
    # Resuming must not be handed a refusal from the ledger again, so each one changes the call's key.
    replies = [call.reply for call in job.calls if call.purpose.partition(",")[0] == purpose]
    failures = sum(bool(_fault(reply, before)) for reply in replies)
    reply = writer.ask(f"{purpose}, try {failures + 1}" if failures else purpose, prompt)
    if reply.finish == "length":
        raise ServiceError(
            "The draft was cut off.", where=writer.agent.model, hint="Raise max_tokens, or try again."
        )
    if fault := _fault(reply, before):
        raise ServiceError(fault, where=writer.agent.model)
    return as_document(reply.text, before)


def _fault(reply: Reply, before: str) -> str:
    if not reply.usable or not (text := as_document(reply.text, before)).strip():
        return "The writer refused, or wrote nothing."
    if before and is_abridged(text, before):
        return "The writer left out part of the text as unchanged."
    return "The writer copied part of its prompt into the draft." if is_echo(text, before) else ""
