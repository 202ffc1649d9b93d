"""The answers that a request can take, and why one of them cannot be given."""

from dataclasses import dataclass

from gates.approval.people import Quorum, may_answer
from gates.decision.contracts import views_of
from rule_pool.facts import Fact, Refusal
from rule_pool.ledger.events.jobs import Answer, Answered, RulingScope
from rule_pool.ledger.job import Job
from rule_pool.ledger.rulings import Rulings, findings
from rule_pool.records import Request, Row
from rule_pool.settings import Settings

# For each kind of request, its answers: the label of the button, and of what it did.
_ANSWERS: dict[str, dict[Answer, tuple[str, str]]] = {
    "gate": {
        "approve": ("Approve", "Approved"),
        "revise": ("Request changes", "Changes requested"),
        "reject": ("Reject", "Rejected"),
        "dismiss": ("Dismiss a finding", "Finding dismissed"),
        "flag": ("Flag a miss", "Miss flagged"),
    },
    "withdrawal": {
        "approve": ("Withdraw", "Withdrawal approved"),
        "reject": ("Keep it live", "Withdrawal rejected"),
    },
    "delivery": {
        "approve": ("It went out", "Confirmed as live"),
        "revise": ("It did not go out", "Reported as not live"),
        "reject": ("Give up", "Given up"),
    },
    "removal": {
        "approve": ("It is gone", "Confirmed as gone"),
        "revise": ("It is still live", "Reported as still live"),
        "reject": ("Give up", "Given up"),
    },
}
_NOT_AN_ANSWER = {
    "withdrawal": Refusal.NOT_FOR_WITHDRAWAL,
    "delivery": Refusal.NOT_FOR_DELIVERY,
    "removal": Refusal.NOT_FOR_REMOVAL,
}
_QUESTIONS: dict[Answer, str] = {
    "approve": "Why may it go on as it is?",
    "revise": "What should change?",
    "reject": "Why should the job end?",
    "dismiss": "Why is the finding mistaken?",
    "flag": "Why do the words break the rule?",
}


@dataclass(frozen=True)
class Choice:
    answer: Answer
    label: str
    question: str
    """What the reason should answer."""
    needs_reason: bool
    rows: tuple[Row, ...] = ()
    """For `dismiss` and `flag`, the rules to choose from, the most serious first."""

    def commands(self, request: Request) -> list[str]:
        """How to give it on the command line, after the program's name."""
        start, reason = f"{self.answer} {request.id}", ' --reason "…"' if self.needs_reason else ""
        if self.answer == "dismiss":
            return [f"{start} {row.rule_id}{reason}" for row in self.rows]
        return [f'{start} RULE --quote "…"{reason}' if self.answer == "flag" else f"{start}{reason}"]


def outcome_of(job: Job, given: Answered) -> str:
    _, outcome = _ANSWERS[_kind(job, job.request_with(given.request))][given.answer]
    return outcome


def _kind(job: Job, request: Request) -> str:
    return "removal" if request.kind == "delivery" and job.order.withdrawal else request.kind


def choices(settings: Settings, job: Job, by: str = "") -> list[Choice]:
    """The answers to the open request that will work: for this person or, with none named, for someone."""
    if not (request := job.request) or (by and not may_answer(settings, by)):
        return []
    offered = []
    for answer, (label, _) in _ANSWERS[_kind(job, request)].items():
        rows = _rows_for(job, answer)
        if answer == "dismiss" and by:
            rows = [row for row in rows if not cannot_dismiss(settings, job, request, row, by)]
        if (answer in ("dismiss", "flag") and not rows) or refusal(settings, job, request, answer, by):
            continue
        question = _QUESTIONS[answer] if request.kind != "delivery" else "What did you find?"
        rows.sort(key=lambda row: row.risk, reverse=True)
        offered.append(
            Choice(answer, label, question, answer != "approve" or request.needs_reason, tuple(rows))
        )
    return offered


def refusal(settings: Settings, job: Job, request: Request, answer: Answer, by: str) -> Fact | None:
    """Why an approver cannot give this kind of answer, whatever the reason."""
    if answer not in _ANSWERS[kind := _kind(job, request)]:
        return _NOT_AN_ANSWER[kind]()
    if answer != "approve" or request.kind == "delivery":
        return None
    if barred := red_lines(job):
        return Refusal.RED_LINES(rules=barred)
    return Quorum.of(settings, job, request).obstacle(by) if by else None


def cannot_dismiss(settings: Settings, job: Job, request: Request, row: Row, by: str) -> Fact | None:
    """A flag is a person's word and not a model's, so only they or the rule's owner may take it back."""
    person = settings.person(by)
    if owner := request.owners.get(row.rule_id):
        return None if owner in settings.groups(person) else Refusal.OWNED(rule=row.rule_id, owner=owner)
    flags = (one for _, one in job.rulings() if one.kind == "flagged" and one.rule_id == row.rule_id)
    flaggers = {flag.quote: flag.by for flag in flags}
    for flagger in filter(None, (flaggers.get(evidence.quote) for evidence in row.evidence)):
        if may_answer(settings, flagger) and (other := settings.person(flagger)) != person:
            return Refusal.FLAGGED(person=other, rule=row.rule_id)
    return None


def red_lines(job: Job) -> list[str]:
    """The violated rules that nobody may waive."""
    return [row.rule_id for row in job.contract.rules if row.status == "violated" and not row.overridable]


def approving_over(job: Job, request: Request) -> list[str]:
    """The rules and the missing knowledge that an approval excuses."""
    return [*request.held, *(job.gaps if request.stage == "publish" else ())]


def opinions(job: Job) -> dict[str, list[RulingScope]]:
    """By rule, the findings that can be dismissed: those that stand, and are not a detector's."""
    views, rulings = views_of(job.observed, job.revision), Rulings.of(job)
    found = {}
    for row in (row for row in job.contract.rules if row.status == "violated"):
        quotes = dict.fromkeys(
            evidence.quote
            for observer, seen in views.get((row.rule_id, row.version), {}).items()
            for evidence in findings(seen)
            if observer != "detector" and not rulings.on_finding(job.revision, observer, seen, evidence)
        )
        if quotes:
            found[row.rule_id] = [
                RulingScope(kind="dismissed", rule_id=row.rule_id, version=row.version, quote=quote)
                for quote in quotes
            ]
    return found


def can_be_flagged(row: Row) -> bool:
    """Not a rule that is masked, out of scope or overruled: no finding under it would count."""
    return row.status != "not_applicable" or (row.observer is not None and not row.conflict)


def _rows_for(job: Job, answer: Answer) -> list[Row]:
    if answer == "dismiss":
        standing = opinions(job)
        return [row for row in job.contract.rules if row.rule_id in standing]
    return [row for row in job.contract.rules if answer == "flag" and can_be_flagged(row)]
