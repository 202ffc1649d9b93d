"""A stage's exit: its contract, its gate and perhaps a request, committed together or not at all."""

from collections.abc import Iterator, Sequence

from gates.approval.binding import bind
from gates.approval.people import groups_to_publish
from gates.approval.requests import next_request_id, open_request, waiting
from gates.decision.confidence import confidence
from gates.decision.job_rules import left_out
from gates.decision.tiers import decide
from rule_pool.ledger.events.jobs import Contracted, Gated
from rule_pool.records import Comment, Contract, Request, Row, Stage
from tasks.asking.meter import budget_spent
from tasks.check.fingerprint import detectors_fingerprint
from tasks.revise.mending import open_comments
from tasks.stages.notes import (
    beyond_the_critics,
    for_the_approver,
    on_the_last_instruction,
    unconfirmed_in,
    unseen_in,
    unsourced_in,
)
from tasks.stages.workbench import Workbench


def commit_gate(bench: Workbench, stage: Stage, revision: str, comments: Sequence[Comment] = ()) -> None:
    job, limits = bench.job, bench.settings.approval
    rows = bench.rows(revision, stage)
    round_ = job.round + 1 if job.step == "absorb" else job.round
    loop_ended = _why_the_loop_ends(bench, rows) if stage == "iterate" else ""
    decision = decide(stage, rows, loop_ended=bool(loop_ended))
    if decision.held and limits.backlog_relief and waiting(bench.ledger, limits, bench.now) > limits.backlog:
        decision = decide(stage, rows, loop_ended=bool(loop_ended), relief=True)
    notes = [f"The loop has ended: {loop_ended}."] if loop_ended and open_comments(rows) else []
    if stage == "absorb" and (unanswered := sum(comment.decision == "open" for comment in comments)):
        notes.append(f"Comments left open: {unanswered}.")
    gate = Gated(
        stage=stage,
        round=round_,
        revision=revision,
        reasons=(*decision.reasons, *notes),
        loop_ended=loop_ended,
        relieved=decision.relieved,
        overruled={
            row.rule_id: row.conflict for row in rows if row.conflict and row.status == "not_applicable"
        },
        tied={row.rule_id: row.conflict for row in rows if row.tied},
    )
    missing = left_out(bench.workspace, job, bench.standings)
    request = decision.tier and Request(
        id=next_request_id(job),
        stage=stage,
        tier=decision.tier,
        reasons=(
            *gate.reasons,
            *on_the_last_instruction(job, revision, rows, comments),
            *(_left_to_the_approver(bench, revision) if stage == "publish" else ()),
            *unseen_in(job.texts[revision]),
            *for_the_approver(bench.workspace, job, stage, missing),
        ),
        binding=bind(bench.workspace, job, job.texts[revision], bench.terms, rows),
        held=decision.held,
        needs_reason=bool(decision.held or (stage == "publish" and job.gaps)),
        groups=groups_to_publish(bench.workspace, job, bench.terms) if stage == "publish" else (),
        owners={
            row.rule_id: owner
            for row in rows
            if row.status in ("violated", "unknown") and (owner := bench.standings[row.rule_id].rule.owner)
        },
    )
    doubt = confidence(bench.standings, rows, job.gaps, missing)
    contract = Contract(stage=stage, round=round_, revision=revision, rules=rows, confidence=doubt)
    contracted = Contracted(contract=contract, comments=tuple(comments), detectors=detectors_fingerprint())
    with bench.ledger.writing() as ledger:
        job.catch_up(ledger)
        if job.state == "running" and ledger.append(
            gate, job=job.id, key=f"gate/{job.id}/{bench.turn}", now=bench.now
        ):
            ledger.append(contracted, job=job.id, now=bench.now)
            if request:
                open_request(ledger, job, request, bench.now)


def _left_to_the_approver(bench: Workbench, revision: str) -> Iterator[str]:
    document = bench.document(revision)
    yield from unconfirmed_in(document)
    yield from unsourced_in(bench.workspace, bench.job, document, bench.standings)
    yield from beyond_the_critics(bench.job, document)


def _why_the_loop_ends(bench: Workbench, rows: Sequence[Row]) -> str:
    job, rounds = bench.job, bench.settings.pipeline.rounds
    if not bench.comments(job.revision, rows):
        return (
            "nothing is left that the writer may mend" if open_comments(rows) else "nothing is left to mend"
        )
    if job.round - job.first_round + 1 >= rounds:
        return f"its {rounds} rounds are used" if rounds > 1 else "its one round is used"
    if any(gate.revision == job.revision and gate.round < job.round for gate in job.gates):
        return "the text has stopped changing"
    if not bench.writer:
        return "no writer is set"
    return budget_spent(bench.settings.budget, job)
