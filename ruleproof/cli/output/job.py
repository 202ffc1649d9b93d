"""A job as a person reads it in the terminal."""

import sys
from dataclasses import replace

from gates.approval.summary import FEW, Point, Summary, as_text, masked_summary, summarise
from rule_pool.facts import Delivery
from rule_pool.job_secrets import masked
from rule_pool.ledger.events.extraction import Sifted
from rule_pool.ledger.job import Job
from rule_pool.records import Contract
from rule_pool.workspace import Workspace
from ruleproof.cli.common import print_json, print_table, say
from ruleproof.cli.output.extraction import print_outcomes
from ruleproof.views import status_of

_MOST_LINES = 60


def print_job(
    workspace: Workspace, job: Job, *, as_json: bool = False, full: bool = False, prefix: str = "ruleproof"
) -> None:
    """Only `show`, which is `full`, prints a secret where no person may be watching, as in a CI log."""
    is_private = full or sys.stdout.isatty()
    whole, job = job, job if is_private else masked(workspace, job)
    status = status_of(workspace, job)
    if as_json:
        print_json(status.model_dump(mode="json"))
    elif job.state == "published" and not full:
        say(f"Job {job.id} is published: {status.published}")
        if status.commit:
            say(f"It is commit {status.commit[:10]} on the remote. `git pull` brings it here.")
    elif job.offer and job.state == "waiting" and not full:
        _print_next(job, None, prefix)
    elif job.state == "withdrawn" and not full:
        say(f"Job {job.id} has withdrawn {job.order.name}.")
    else:
        summary = None
        if job.contracts and (full or job.state == "waiting"):
            summary = (summarise if is_private else masked_summary)(workspace, whole)
        if summary:
            _print_work(job, summary, full=full)
        if full and (sifted := workspace.ledger.get(Sifted, f"sifted/{job.id}")):
            print_outcomes(sifted.event.outcomes, "Rules sought in the passages that it read")
        at = f" at {status.stage}" if job.state in ("running", "waiting", "failed") else ""
        say(
            f"Job {job.id} is {job.state}{at}{': ' + status.published if status.published else ''}. {job.spending}."
        )
        _print_next(job, summary, prefix)
    if job.state == "failed":
        say(f"ruleproof: {job.error} Then `ruleproof resume {job.id}` goes on from here.", err=True)


def _print_work(job: Job, summary: Summary, *, full: bool) -> None:
    """The text comes first, so that the decision is what stays on the screen."""
    lines = job.text.splitlines()
    if full or not summary.is_a_small_edit:
        shown = lines if full else lines[:_MOST_LINES]
        say("\n".join(["", *(f"  │ {line}" for line in shown)]))
        if len(shown) < len(lines):
            say(f"  │ … and {len(lines) - len(shown)} more lines.")
    say()
    if full:
        _print_comments(job)
        _print_contract(job.contract)
    if job.contract.confidence:
        fired = [row for row in job.contract.rules if row.status != "not_applicable"]
        fired.sort(key=lambda row: row.precedence)
        chain = " → ".join(f"{row.rule_id} ({row.precedence})" for row in fired)
        say(f"Rules that fired, strongest first: {chain}\n")
    if job.request:
        say(f"{summary.title}\n")
    for points in (summary.topics if full else summary.unfolded).values():
        for point in points:
            say(as_text(point if full else _shortened(point)))
    if not full:
        say(f"`ruleproof show {job.id}` prints the whole text and every rule.")


def _print_comments(job: Job) -> None:
    comments = [
        (
            event.contract.round,
            c.rule_id or "editor",
            c.evidence.quote or c.evidence.note,
            c.decision,
            c.reason,
        )
        for event in job.contracts
        if event.contract.stage in ("draft", "absorb")
        for c in event.comments
        if not c.point  # the summary has the critics' thread
    ]
    print_table(("Round", "Rule", "Comment on", "Answer", "Reason"), comments, "Comments")


def _shortened(point: Point) -> Point:
    more = max(len(point.pairs), len(point.changes)) - FEW
    if more <= 0:
        return point
    title = f"{point.title} (`show` has {more} more)"
    return replace(point, title=title, pairs=point.pairs[:FEW], changes=point.changes[:FEW])


def _print_contract(contract: Contract) -> None:
    rows = ((r.rule_id, r.name, r.risk, r.outcome, r.observer or "", r.summary) for r in contract.rules)
    title = f"Contract at {contract.stage}, revision {contract.revision[:12]}"
    print_table(("Rule", "Name", "Risk", "Status", "By", "Evidence"), rows, title)


def _print_next(job: Job, summary: Summary | None, prefix: str) -> None:
    if job.request and summary:
        commands = [command for choice in summary.choices for command in choice.commands(job.request)]
        say(f"Request {job.request.id} holds at {job.request.tier}. To answer it:\n")
        say("\n".join(f"  {prefix} {command}" for command in commands[:_MOST_LINES]))
        if summary.page:
            say(f"\nOr read it and answer at {summary.page}")
    elif offer := job.offer:
        say(f"Job {job.id} is approved. {Delivery.OFFERED(branch=offer.branch, live=offer.live)}")
        say(f"Open a pull request{f' at {offer.url}' if offer.url else ' for that branch.'}")
        say(f"After the merge: {prefix} resume {job.id}")
    elif job.has_expired:
        say(f"Its request expired. To ask again: {prefix} resume {job.id}")
