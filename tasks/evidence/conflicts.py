"""Where a text's sources disagree and nothing settles it. That is for the approver, and never for the writer."""

from collections.abc import Iterator

from rule_pool.documents import Document
from rule_pool.facts import Fact, Note
from rule_pool.ledger.job import Job
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace
from tasks.evidence.form import Claims
from tasks.evidence.memory import judgements_in
from tasks.evidence.verdicts import lead_over_rival


def conflicts_in(workspace: Workspace, job: Job, document: Document) -> Iterator[Fact]:
    latest = {one.claim: one.verdict for one in judgements_in(workspace.ledger, job.id)}
    if not any(verdict.rival for verdict in latest.values()):
        return
    claims = Claims(workspace, job, document)
    for claim in claims.all:
        if (verdict := latest.get(claim.text)) and lead_over_rival(verdict, claims.sources) == 0:
            yield Note.SOURCES_DISAGREE(
                claim=clipped(claim.text, 160),
                line=claims.evidence(claim).line,
                source=verdict.rival,
                quote=clipped(verdict.rival_quote, 160),
            )
