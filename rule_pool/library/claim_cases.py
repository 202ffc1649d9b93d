"""A claim, with the passages that it is judged by."""

from collections.abc import Sequence
from dataclasses import dataclass

from rule_pool.ledger.excerpts import Excerpt
from rule_pool.library.claims import Claim
from rule_pool.library.library import Library
from rule_pool.library.source import Scope
from rule_pool.system.files import digest

OTHERS = 3
"""Passages that search adds to each case, so that a source that disagrees is seen though nobody cited it."""
BRIEF = "(the brief)"


@dataclass(frozen=True)
class Case:
    claim: Claim
    passages: tuple[Excerpt, ...]
    """What must support it."""
    rivals: tuple[Excerpt, ...] = ()
    """What may say otherwise."""

    @property
    def key(self) -> str:
        claim = self.claim
        texts = (f"{one.doc_id} {one.text}" for one in (*self.passages, *self.rivals))
        return digest(
            claim.under + claim.after + claim.head + claim.text,
            claim.grade,
            str(claim.marked),
            str(len(self.passages)),
            *texts,
        )[:24]


def case_for(claim: Claim, library: Library, scope: Scope, read: Sequence[Excerpt], brief: str) -> Case:
    """A cited source is shown as it stands now: the sections that were read, and the one nearest the claim."""
    passages: dict[tuple[str, int], Excerpt] = {}
    for doc_id in claim.sources:
        if (source := library.sources.get(doc_id)) and scope.admits(source):
            sections = [library.best_section(doc_id, claim.text)]
            sections += [
                one.section for one in read if one.doc_id == doc_id and one.section <= source.sections
            ]
            passages |= {(doc_id, n): library.read(doc_id, scope, n) for n in sections[:OTHERS]}
    nearby = library.passages(claim.text, scope, OTHERS + len(passages))
    others = tuple(one for one in nearby if (one.doc_id, one.section) not in passages)[:OTHERS]
    asked = (Excerpt(doc_id=BRIEF, title="The brief", text=brief),) if brief and not claim.marked else ()
    if not claim.sources:
        return Case(claim, (*others, *asked))
    return Case(claim, (*passages.values(), *asked), others)
