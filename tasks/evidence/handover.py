"""The sources that a writer is handed when it revises, and a critic when it reads."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rule_pool.ledger.events.evidence import Researched
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.ledger.journal import Journal
from rule_pool.library.claims import Claim
from rule_pool.library.library import Library
from rule_pool.library.source import Scope
from rule_pool.system.files import digest
from tasks.evidence.form import Claims
from tasks.evidence.memory import judgements_in
from tasks.evidence.research import handing
from tasks.evidence.shelf import is_correction, is_small, whole_library
from tasks.evidence.verdicts import lead_over_rival


def sources_at_hand(claims: Claims) -> list[Excerpt]:
    """As they read today, and the cited first. A correction or an edition needs only what was read for it."""
    library, scope, job, still = claims.library, claims.scope, claims.job, claims.holding
    if is_correction(job) or job.order.edition:
        return [one for one in claims.read if one.doc_id in still and one.text in library.text(one.doc_id)]
    read = (
        library.read(one.doc_id, scope, min(one.section, still[one.doc_id].sections))
        for one in claims.read
        if one.doc_id in still
    )
    has_task = job.order.brief or job.instructions
    rest = whole_library(library, scope, claims.mask, claims.limits) if has_task else None
    valid = (replace(claim, sources=tuple(one.id for one in claims.valid(claim))) for claim in claims.all)
    return list(dict.fromkeys([*cited_sections(valid, library, scope), *read, *(rest or ())]))


def cited_sections(claims: Iterable[Claim], library: Library, scope: Scope) -> list[Excerpt]:
    """Each cited source whole, while there is room. Of the others, the sections nearest to their claims."""
    citing: dict[str, list[str]] = {}
    for claim in claims:
        for doc_id in claim.sources:
            citing.setdefault(doc_id, []).append(claim.text)
    found: list[Excerpt] = []
    for doc_id, texts in citing.items():
        if (source := library.sources.get(doc_id)) and scope.admits(source):
            sections = library.whole(doc_id, scope)
            if not is_small([*found, *sections]):
                nearest = {library.best_section(doc_id, text) for text in texts}
                sections = [one for one in sections if one.section in nearest]
            found += sections
    return found


def hand_over(journal: Journal, claims: Claims) -> list[Excerpt]:
    """Also what a check of a claim turned up. It all goes on record as read, so that the writer may cite it."""
    sources = list(dict.fromkeys([*sources_at_hand(claims), *_turned_up(claims)]))
    if moves := tuple(handing(one) for one in sources if one not in claims.read):
        event = Researched(moves=moves)
        journal.append(event, f"handed/{claims.job.id}/{digest(event.model_dump_json())[:24]}")
    return sources


def _turned_up(claims: Claims) -> Iterator[Excerpt]:
    """The passages that were quoted against a claim of this text."""
    library, statements = claims.library, {claim.text for claim in claims.all}
    judged = judgements_in(claims.workspace.ledger, claims.job.id)
    for verdict in (one.verdict for one in judged if one.claim in statements):
        is_outranked = (lead_over_rival(verdict, claims.sources) or 0) < 0
        against = [(verdict.rival, verdict.rival_quote)] if is_outranked else []
        if verdict.status != "supported":
            against.append((verdict.source, verdict.quote))
        for doc_id, quote in against:
            if doc_id in claims.holding:
                yield library.read(doc_id, claims.scope, library.best_section(doc_id, quote))
