"""The sources that a writer is handed when it revises, and a critic when it reads."""

from collections.abc import Iterable, Iterator

from rule_pool.ledger.events.evidence import ClaimsJudged, Move, Researched
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.ledger.journal import Journal
from rule_pool.ledger.store import Ledger
from rule_pool.library.claims import Claim
from rule_pool.library.library import Library
from rule_pool.library.source import Scope
from rule_pool.system.files import digest
from tasks.evidence.form import Claims


def sources_at_hand(claims: Claims) -> list[Excerpt]:
    """What the job has read and may still rely on, as it reads today, and what a person's text cites."""
    library, scope = claims.library, claims.scope
    sections = dict.fromkeys(
        (one.doc_id, min(one.section, source.sections))
        for one in claims.read
        if (source := claims.sources.get(one.doc_id)) and scope.admits(source)
    )
    read = [library.read(doc_id, scope, section) for doc_id, section in sections]
    valid = {source.id for claim in claims.all for source in claims.valid(claim)}
    unread = valid - {one.doc_id for one in read}
    cited = cited_sections(claims.all, library, scope) if unread else []
    return [*read, *(one for one in cited if one.doc_id in unread)]


def cited_sections(claims: Iterable[Claim], library: Library, scope: Scope) -> list[Excerpt]:
    sections = dict.fromkeys(
        (doc_id, library.best_section(doc_id, claim.text))
        for claim in claims
        for doc_id in claim.sources
        if (source := library.sources.get(doc_id)) and scope.admits(source)
    )
    return [library.read(doc_id, scope, section) for doc_id, section in sections]


def hand_over(journal: Journal, claims: Claims) -> list[Excerpt]:
    """Also what a check of a claim turned up. That goes on record as read, so that the writer may cite it."""
    sources = sources_at_hand(claims)
    for excerpt in _turned_up(journal.ledger, claims):
        if excerpt not in sources:
            sources.append(excerpt)
            move = Move(action="read", text=excerpt.address, by="runtime", excerpt=excerpt)
            key = f"handed/{claims.job.id}/{digest(excerpt.address, excerpt.text)[:24]}"
            journal.append(Researched(moves=(move,)), key)
    return sources


def _turned_up(ledger: Ledger, claims: Claims) -> Iterator[Excerpt]:
    """The passages that were quoted against a claim of this text."""
    statements = {claim.text for claim in claims.all}
    for logged in ledger.read(ClaimsJudged, job=claims.job.id):
        for verdict in (one.verdict for one in logged.event.judgements if one.claim in statements):
            against = [(verdict.rival, verdict.rival_quote)]
            if verdict.status != "supported":
                against.append((verdict.source, verdict.quote))
            for doc_id, quote in against:
                if (source := claims.sources.get(doc_id)) and claims.scope.admits(source):
                    yield claims.library.read(
                        doc_id, claims.scope, claims.library.best_section(doc_id, quote)
                    )
