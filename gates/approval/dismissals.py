"""The findings that a person may dismiss, and which of them an answer chooses."""

from dataclasses import dataclass

from gates.approval.people import Quorum, may_answer
from gates.decision.contracts import views_of
from rule_pool.documents import fold
from rule_pool.facts import Fact, Refusal
from rule_pool.ledger.events.jobs import RulingScope
from rule_pool.ledger.job import Job
from rule_pool.ledger.rulings import Rulings, findings
from rule_pool.records import Request, Row
from rule_pool.settings import Settings


@dataclass(frozen=True)
class Opinion:
    """A finding that stands, and is not a detector's."""

    number: int
    """Its place among those that stand."""
    row: Row
    quote: str
    is_a_models: bool
    flagger: str
    """Who flagged these words, if anyone did."""

    @property
    def dismissed(self) -> RulingScope:
        return RulingScope(
            kind="dismissed", rule_id=self.row.rule_id, version=self.row.version, quote=self.quote
        )


def opinions(job: Job) -> list[Opinion]:
    views, rulings, document = views_of(job.observed, job.revision), Rulings.of(job), job.document()
    flaggers = {
        (flag.rule_id, words.quote): flag.by
        for _, flag in job.rulings()
        if flag.kind == "flagged" and (words := document.find(flag.quote))
    }
    found: list[Opinion] = []
    for row in (row for row in job.contract.rules if row.status == "violated"):
        observers: dict[str, set[str]] = {}
        for observer, seen in views.get((row.rule_id, row.version), {}).items():
            for evidence in findings(seen) if observer != "detector" else ():
                if not rulings.on_finding(job.revision, observer, seen, evidence):
                    observers.setdefault(evidence.quote, set()).add(observer)
        found += [
            Opinion(number, row, quote, who != {"person"}, flaggers.get((row.rule_id, quote), ""))
            for number, (quote, who) in enumerate(observers.items(), start=len(found) + 1)
        ]
    return found


def chosen(job: Job, rule_id: str, quote: str) -> list[Opinion] | Fact:
    """One finding by its words, or else all of the models'. A flag goes only by being named."""
    if not (standing := [one for one in opinions(job) if one.row.rule_id == rule_id]):
        return Refusal.NO_OPINION(rule=rule_id)
    if not (words := fold(quote)):
        return [one for one in standing if not one.flagger] or Refusal.NAME_THE_FLAG(rule=rule_id)
    quoted = [one for one in standing if one.quote]
    named = (
        [one for one in quoted if one.quote == quote]
        or [one for one in quoted if fold(one.quote) == words]
        or [one for one in quoted if words in fold(one.quote) or fold(one.quote) in words]
    )
    return named if len(named) == 1 else Refusal.NOT_ONE_FINDING(rule=rule_id)


def cannot_dismiss(settings: Settings, job: Job, request: Request, one: Opinion, by: str) -> Fact | None:
    """A flag is a person's word and not a model's, so only they or the rule's owner may take it back."""
    person, rule = settings.person(by), one.row.rule_id
    flagger = settings.person(one.flagger) if one.flagger else ""
    if person in Quorum.of(settings, job, request).barred and (one.is_a_models or flagger != person):
        return Refusal.OWN_FINDINGS(person=person)
    if owner := request.owners.get(rule):
        return None if owner in settings.groups(person) else Refusal.OWNED(rule=rule, owner=owner)
    if flagger and flagger != person and may_answer(settings, one.flagger):
        return Refusal.FLAGGED(person=flagger, rule=rule)
    return None
