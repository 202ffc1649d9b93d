"""Who may answer, and whose approval a request still needs."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from gates.decision.pool import PoolEntry
from rule_pool.facts import Fact, Phrase, Refusal
from rule_pool.ledger.job import Job
from rule_pool.ledger.versions import find_document
from rule_pool.records import Request
from rule_pool.settings import Settings
from rule_pool.workspace import Workspace

PREFECT = "prefect"
"""Whoever presses Cancel in Prefect's UI, which names nobody. Its password admits them."""


def may_answer(settings: Settings, identity: str) -> bool:
    return identity in settings.approvers if settings.approvers else identity.startswith("cli:")


def may_cancel(settings: Settings, job: Job, identity: str) -> bool:
    submitted = settings.person(identity) == settings.person(job.order.by)
    return submitted or identity == PREFECT or may_answer(settings, identity)


def authors(settings: Settings, job: Job) -> set[str]:
    """The people who submitted the job or supplied a text for it."""
    supplied = (answer.event.by for answer in job.answers if answer.event.revision)
    return {settings.person(identity) for identity in (job.order.by, *supplied) if identity}


def editing_leaves_nobody(settings: Settings, job: Job, identity: str) -> bool:
    """As its author they could not approve the text, and the others are too few."""
    if settings.approval.self_approval or not settings.approvers or not job.request:
        return False
    groups = job.request.groups or settings.approval.groups_to_publish(job.order.task_type)
    before = Quorum.of(settings, job, job.request.model_copy(update={"groups": groups, "held": ()}))
    after = replace(before, barred={*before.barred, settings.person(identity)})
    return before.can_be_met and not after.can_be_met


def groups_to_publish(workspace: Workspace, job: Job, rules: Mapping[str, PoolEntry]) -> tuple[str, ...]:
    """The submitter chooses the type and the mask, so neither may be a way round someone's approval."""
    approval = workspace.settings.approval
    seats = Counter(approval.groups_to_publish(job.order.task_type))
    if approval.publish and (document := find_document(workspace.ledger, job.order.name)):
        seats |= Counter(approval.groups_to_publish(document.latest.order.task_type))
        if (withdrawal := document.latest.withdrawal) and not withdrawal.order.adopted:
            withdrew = withdrawal.request_with(withdrawal.delivered.event.request).groups
            seats |= Counter(filter(workspace.settings.members, withdrew))
    edition = job.order.edition
    if approval.publish and edition and (original := find_document(workspace.ledger, edition.of)):
        seats |= Counter(approval.groups_to_publish(original.latest.order.task_type))
    for rule in (entry.rule for entry in rules.values() if entry.masked):
        if rule.owner and rule.risk != "L1" and rule.domain in job.order.mask:
            seats |= Counter([rule.owner])
    return tuple(seats.elements())


def is_still_approved(settings: Settings, job: Job) -> bool:
    """Whether the approval to publish would be enough with today's people and groups."""
    assert job.approval
    by, quorum = job.approval.by, Quorum.of(settings, job, job.request_with(job.approval.request))
    return may_answer(settings, by) and settings.person(by) not in quorum.barred and quorum.including(by).met


@dataclass(frozen=True)
class Quorum:
    """The approvals that a request has, weighed by the people and groups of today's settings."""

    settings: Settings
    request: Request
    approved: tuple[str, ...]
    barred: Collection[str]
    """The authors, where they may not approve their own work."""

    @classmethod
    def of(cls, settings: Settings, job: Job, request: Request) -> Self:
        if request.kind == "delivery":  # a question of fact, which any approver may settle
            return cls(settings, request, (), ())
        barred = set() if settings.approval.self_approval else authors(settings, job)
        people = (
            settings.person(one.event.by) for one in job.approvals if may_answer(settings, one.event.by)
        )
        return cls(settings, request, tuple(dict.fromkeys(p for p in people if p not in barred)), barred)

    @property
    def met(self) -> bool:
        return not self._empty_seats() and not self._missing_owners()

    @property
    def can_be_met(self) -> bool:
        people = set(map(self.settings.person, self.settings.approvers))
        return bool(people.difference(self.barred)) and not self.out_of_reach()

    def including(self, identity: str) -> Self:
        return replace(self, approved=tuple(dict.fromkeys([*self.approved, self.settings.person(identity)])))

    def obstacle(self, identity: str) -> Fact | None:
        """Why this approver's approval would not count, if it would not."""
        person, after = self.settings.person(identity), self.including(identity)
        if person in self.barred:
            return Refusal.OWN_WORK(person=self.settings.named(person))
        if after.met or after._empty_seats() < self._empty_seats():
            return None
        if after._missing_owners() != self._missing_owners():
            return None
        kind = Refusal.APPROVED_BEFORE if person in self.approved else Refusal.WRONG_GROUP
        return kind(person=self.settings.named(person), needed=self.needed())

    def needed(self) -> list[str | Fact]:
        """The groups, then the owners of the rules that approving would waive."""
        needs: list[str | Fact] = []
        if empty := self._empty_seats():
            groups = [g for g in dict.fromkeys(self.request.groups) if self._empty_seats({g}) < empty]
            if len(groups) == empty:
                needs += groups
            else:  # someone in two groups has approved, and can stand for either
                needs.append(Phrase.MORE_FROM(count=empty, groups=groups))
        return needs + [
            Phrase.OWNER(group=group, rule=rule) for rule, group in self._missing_owners().items()
        ]

    def out_of_reach(self) -> list[str | Fact]:
        """What would still be needed if everyone who may approve did."""
        people = dict.fromkeys(map(self.settings.person, self.settings.approvers))
        return replace(self, approved=tuple(one for one in people if one not in self.barred)).needed()

    def awaited(self) -> list[str]:
        """The identities of everyone whose approval would count."""
        return [identity for identity in self.settings.approvers if not self.obstacle(identity)]

    def _missing_owners(self) -> dict[str, str]:
        present = {group for person in self.approved for group in self.settings.groups(person)}
        owners = self.request.owners.items()
        return {rule: group for rule, group in owners if rule in self.request.held and group not in present}

    def _empty_seats(self, *newcomers: set[str]) -> int:
        members = [*map(self.settings.groups, self.approved), *newcomers]
        return len(self.request.groups) - _most_seated(self.request.groups, members)


def _most_seated(seats: Sequence[str], members: Sequence[set[str]]) -> int:
    """How many seats can be filled, each by a different member of its group: a bipartite matching."""
    holders: dict[int, set[str]] = {}

    def seat(member: set[str], tried: set[int]) -> bool:
        for number, group in enumerate(seats):
            if group in member and number not in tried:
                tried.add(number)
                if number not in holders or seat(holders[number], tried):
                    holders[number] = member
                    return True
        return False

    return sum(seat(member, set()) for member in members)
