"""Whether the sources of a live text still say what they said, and still hold."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache, cached_property

from gates.approval.cited_sources import scope_today
from rule_pool.detectors.base import Origins
from rule_pool.documents import Document, fold
from rule_pool.ledger.events.evidence import ClaimsJudged, Judgement
from rule_pool.ledger.events.rechecks import Cited
from rule_pool.ledger.excerpts import Excerpt
from rule_pool.ledger.versions import Version
from rule_pool.library.claim_cases import CaseMaker
from rule_pool.library.claims import Claim, claims_of
from rule_pool.library.library import Library
from rule_pool.library.source import Scope, Source
from rule_pool.library.terms import stems
from rule_pool.records import Evidence
from rule_pool.system.errors import InputError, ServiceError
from rule_pool.system.files import digest
from rule_pool.text.quantities import figures_in
from rule_pool.text.sentences import split_sentences
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace
from tasks.evidence.citations import Citations
from tasks.evidence.job import passages_shown
from tasks.evidence.library import open_library
from tasks.evidence.verdicts import lead_over_rival, weigh
from tasks.models.model import Model
from tasks.publish.recheck.breaches import LiveText
from tasks.review.support import judge_claims

_QUOTED = 200


class SourceWatch:
    """One for a whole recheck, so that each source is read once."""

    def __init__(self, workspace: Workspace, today: date) -> None:
        self._workspace, self._ledger, self._today = workspace, workspace.ledger, today
        self._text = cache(lambda doc_id: self._library.text(doc_id))
        self._digest = cache(lambda doc_id: digest(self._text(doc_id)))
        self._folded = cache(lambda doc_id: fold(self._text(doc_id)))
        self._figures = cache(lambda doc_id: _values(self._text(doc_id)))

    def findings(self, version: Version, live: LiveText, reviewer: Model | None) -> Iterator[Evidence]:
        scope, cited = self._scope(version), self._cited.get(version.job.id)
        if cited and all(self._is_as_it_was(doc_id, cited, scope) for doc_id in cited.digests):
            return
        document = live.document
        excerpts = cited.excerpts if cited else passages_shown(self._ledger, version.job)
        known = {*self._sources, *(one.doc_id for one in excerpts)}
        for claim in claims_of(document, known):
            # A source that did not hold when the text was approved is no news.
            watched = [doc_id for doc_id in claim.sources if not cited or doc_id in cited.digests]
            if lapses := [lapse for doc_id in watched if (lapse := self._lapse(doc_id, scope))]:
                yield document.evidence(claim.start, claim.end, " ".join(lapses))
                continue
            changed = [
                doc_id for doc_id in watched if not (cited and self._is_as_it_was(doc_id, cited, scope))
            ]
            notes = [note for doc_id in changed if (note := self._change(claim, doc_id, excerpts, scope))]
            if notes and not self._still_supported(claim, excerpts, scope, reviewer):
                yield document.evidence(claim.start, claim.end, " ".join(notes))

    def origins(self, version: Version, document: Document) -> Origins:
        """Each claim, with the number of its independent sources that still hold."""
        return Citations(document, self._library, self._scope(version)).origins()

    def _scope(self, version: Version) -> Scope:
        return scope_today(self._workspace, version.job, self._today)

    @cached_property
    def _library(self) -> Library:
        return open_library(self._workspace)

    @cached_property
    def _sources(self) -> dict[str, Source]:
        return dict(self._library.sources)

    @cached_property
    def _cited(self) -> dict[str, Cited]:
        return {logged.job: logged.event for logged in self._ledger.last_of_each_job(Cited)}

    def _is_as_it_was(self, doc_id: str, cited: Cited, scope: Scope) -> bool:
        return not self._lapse(doc_id, scope) and self._digest(doc_id) == cited.digests[doc_id]

    def _lapse(self, doc_id: str, scope: Scope) -> str:
        source = self._sources.get(doc_id)
        if not source or not scope.may_see(source):
            return f"The library no longer has {doc_id} for this audience."
        if not (lapse := scope.lapse(source)):
            return ""
        newer = [
            id for day, id in source.successors if day <= scope.as_of and scope.may_see(self._sources[id])
        ]
        return f"{doc_id} {lapse}. See {', '.join(newer)}." if newer else f"{doc_id} {lapse}."

    def _change(self, claim: Claim, doc_id: str, excerpts: Sequence[Excerpt], scope: Scope) -> str:
        """How the sentences that bear on the claim have changed. The rest of the source may change freely."""
        then = "\n\n".join(one.text for one in excerpts if one.doc_id == doc_id)
        if not then:
            lacking = claim.grade == "stated" and claim.marked and self._lacking(claim)
            return f"{doc_id} does not give this figure today." if lacking else ""
        section = self._library.best_section(doc_id, claim.text)
        now, folded = self._library.read(doc_id, scope, section).text, fold(then)
        went = [one for one in _bearing_on(claim, then) if fold(one) not in self._folded(doc_id)]
        came = [one for one in _bearing_on(claim, now) if fold(one) not in folded]
        if not went and not came:
            return ""
        sides = {"It said “{}”": went, "It now says “{}”": came}
        said = (side.format(clipped(" ".join(words), _QUOTED)) for side, words in sides.items() if words)
        return " ".join([f"{doc_id} has changed.", *said])

    def _lacking(self, claim: Claim) -> set[object]:
        """The claim's figures that none of its sources gives today."""
        present = (self._figures(doc_id) for doc_id in claim.sources if doc_id in self._sources)
        return _values(claim.text, in_digits=True).difference(*present)

    def _still_supported(
        self, claim: Claim, excerpts: Sequence[Excerpt], scope: Scope, reviewer: Model | None
    ) -> bool:
        """Only the reviewer can clear a change, and it is paid once for each. A figure that went needs no model."""
        then = "\n\n".join(one.text for one in excerpts if one.doc_id in claim.sources)
        if not reviewer or self._lacking(claim) & _values(then or claim.text):
            return False
        case = CaseMaker(self._library, scope, reviewer.agent.context_characters // 4).of(claim).whole
        key = f"rejudged/{digest(reviewer.agent.identity, case.key)}"
        if stored := self._ledger.get(ClaimsJudged, key):
            verdict = stored.event.judgements[0].verdict
        else:
            try:
                (verdict,) = judge_claims(reviewer, [case])
            except (InputError, ServiceError):  # so the change is reported as code found it
                return False
            if verdict.status != "unknown":
                judged = (Judgement(claim=claim.text, case=case.key, verdict=verdict),)
                event = ClaimsJudged(agent=reviewer.agent.identity, judgements=judged, excerpts=case.passages)
                self._ledger.append(event, key=key)
        is_disputed = lead_over_rival(verdict, self._sources) == 0
        return weigh(claim, verdict, self._sources, False)[0] == "applied" and not is_disputed


def _values(text: str, *, in_digits: bool = False) -> set[object]:
    found = figures_in(text)
    if in_digits:
        return {max(figure.values) for figure in found if figure.in_digits}
    return {value for figure in found if figure.in_digits or figure.is_count for value in figure.values}


def _bearing_on(claim: Claim, text: str) -> list[str]:
    """The sentences that share a figure or the most words with it; or all, if nothing tells them apart."""
    sentences = split_sentences(text)
    words, figures = stems(claim.text), _values(claim.text, in_digits=True)
    shared = [len(words & stems(sentence)) for sentence in sentences]
    enough = max(1, min(max(shared, default=0), len(words) / 2))

    def has_its_figure(sentence: str) -> bool:
        own = _values(sentence)  # any figure may be one that a derived claim was worked out from
        return bool(own if claim.grade == "derived" else own & figures)

    near = [
        one for one, count in zip(sentences, shared, strict=True) if count >= enough or has_its_figure(one)
    ]
    return near or sentences
