"""The form of any text's claims: what code can check without a model, in a job or outside one."""

from collections.abc import Iterable, Iterator

from rule_pool.documents import Document
from rule_pool.library.claims import Claim, claims_of
from rule_pool.library.independence import Independence
from rule_pool.library.library import Library
from rule_pool.library.source import Scope, Source
from rule_pool.records import Evidence, Observation
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule


class Citations:
    """A text's claims, beside the library as it may see it. Its author is taken to have read what it cites."""

    def __init__(
        self, document: Document, library: Library, scope: Scope, problems: Iterable[str] = ()
    ) -> None:
        self.document, self.library, self.scope, self.problems = document, library, scope, list(problems)
        # A source outside the audience is treated as absent, so that no note gives it away.
        self.sources = {id: source for id, source in library.sources.items() if scope.may_see(source)}
        self.holding = {id: source for id, source in self.sources.items() if scope.admits(source)}
        self.all = claims_of(document, self.sources)

    def evidence(self, claim: Claim, note: str = "") -> Evidence:
        return self.document.evidence(claim.start, claim.end, note)

    def observed(self, rule: Rule, faults: Iterable[Evidence]) -> Observation:
        if found := list(faults):
            return observation(rule, "violated", "", found)
        return observation(rule, "applied" if any(c.sources for c in self.all) else "not_applicable", "")

    def valid(self, claim: Claim) -> list[Source]:
        return [self.sources[id] for id in claim.sources if not self._fault(id)]

    def faults(self) -> Iterator[Evidence]:
        for claim in self.all:
            notes = [fault for id in claim.sources if (fault := self._fault(id))] if claim.marked else []
            if (
                not claim.sources
                and claim.grade != "unconfirmed"
                and (claim.marked or self._is_new_figure(claim))
            ):
                notes.append("It cites no source. Add [source: id], or leave it out.")
            if notes:
                yield self.evidence(claim, " ".join(notes))

    def origins(self) -> list[tuple[Evidence, int]]:
        """An uncited or unconfirmed claim has none. It is not exempt, since a text cannot waive a rule."""
        independence = Independence(self.library.text)
        return [(self.evidence(claim), independence.count(self.valid(claim))) for claim in self.all]

    def _fault(self, doc_id: str) -> str:
        if not (source := self.sources.get(doc_id)):
            return f"The library has no source {doc_id} for this audience."
        if lapse := self.scope.lapse(source):
            newer = [id for day, id in source.successors if day <= self.scope.as_of and id in self.sources]
            if newer:
                return f"{doc_id} {lapse}, and the date is {self.scope.as_of}. See {', '.join(newer)}."
            return f"{doc_id} {lapse}, and the date is {self.scope.as_of}."
        return ""

    def _is_new_figure(self, claim: Claim) -> bool:
        return False
