"""The sources on which a job's text stands, and whether they have changed since a request was made."""

from collections.abc import Iterable
from datetime import date

from rule_pool.documents import parse
from rule_pool.ledger.events.evidence import ClaimsJudged
from rule_pool.ledger.job import Job
from rule_pool.ledger.store import Ledger
from rule_pool.library.claims import claims_of
from rule_pool.library.library import Library
from rule_pool.library.snapshot import Snapshot
from rule_pool.library.source import Scope
from rule_pool.records import Binding
from rule_pool.workspace import Workspace


def sources_of(ledger: Ledger, job: Job, revision: str, library: Snapshot) -> dict[str, str]:
    """The state of each source that the text cites, or that was quoted for or against one of its claims."""
    scope = Scope(job.order.as_of, job.order.audience)
    visible = {id for id, source in library.sources.items() if scope.may_see(source)}
    claims = claims_of(parse(job.texts[revision], job.formats[revision]), visible)
    statements = {claim.text for claim in claims}
    verdicts = {
        (logged.event.agent, one.claim): one.verdict
        for logged in ledger.read(ClaimsJudged, job=job.id)
        for one in logged.event.judgements
        if one.claim in statements
    }
    quoted = {id for verdict in verdicts.values() for id in (verdict.source, verdict.rival)}
    cited = {id for claim in claims for id in claim.sources}
    return {id: library.state_of(id, scope) for id in sorted(cited | (quoted & library.sources.keys()))}


def sources_changed(workspace: Workspace, job: Job, bindings: Iterable[Binding], today: date) -> bool:
    """A request that kept no record of its sources counts as changed if it has any."""
    if not (bindings := [one for one in bindings if one.sources or one.sources is None]):
        return False
    library, scope = Library(workspace).snapshot(), scope_today(workspace, job, today)
    return any(
        sources_of(workspace.ledger, job, one.text, library)
        if one.sources is None
        else any(library.state_of(id, scope) != state for id, state in one.sources.items())
        for one in bindings
    )


def scope_today(workspace: Workspace, job: Job, today: date) -> Scope:
    """A text that was written as of an earlier day is about that day, and does not age."""
    order = job.order
    is_dated = order.as_of < workspace.today(job.submitted)
    return Scope(order.as_of if is_dated else max(order.as_of, today), order.audience)
