"""Keeping what a text's sources say, so that a recheck can tell when they stop saying it."""

from rule_pool.ledger.events.rechecks import Cited
from rule_pool.ledger.journal import Journal
from rule_pool.system.files import digest
from tasks.evidence.form import Claims


def record_cited(journal: Journal, claims: Claims) -> None:
    library, scope, job = claims.library, claims.scope, claims.job
    sections = dict.fromkeys(
        (doc_id, library.best_section(doc_id, claim.text))
        for claim in claims.all
        for doc_id in claim.sources
        if doc_id in claims.holding
    )
    event = Cited(
        digests={doc_id: digest(library.text(doc_id)) for doc_id, _ in sections},
        excerpts=tuple(library.read(doc_id, scope, section) for doc_id, section in sections),
    )
    journal.append(event, f"cited/{job.id}/{journal.turn}")
