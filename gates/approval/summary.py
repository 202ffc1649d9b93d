"""What a person needs to know to answer a request. Every front door draws this one summary, and adds nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from gates.approval import discussion
from gates.approval.choices import Choice, choices, red_lines
from gates.approval.page_address import job_url
from gates.approval.people import Quorum
from gates.approval.repeats import rows_to_show
from gates.approval.replacing import Replaced
from gates.decision.contracts import Views, views_of
from rule_pool.facts import Fact, Note, Phrase, Reason, Shown, Story, Translator, as_it_is, translator
from rule_pool.job_secrets import secrets_of
from rule_pool.ledger.job import Job
from rule_pool.ledger.rule_versions import words_of
from rule_pool.records import Observation, Request, Row, rule_words
from rule_pool.rules.selection import EDITION
from rule_pool.settings import Settings
from rule_pool.text.changes import Change, changes, marked
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace

Side = tuple[str | Fact, str | Fact]
"""A label and its text."""
FEW = 10
"""As many quotes or changes as a person takes in at once."""
_SMALL_EDIT = 1000
"""In characters that went or came."""


@dataclass(frozen=True)
class Point:
    """A string in it is the product's own, to be translated. Other people's words are facts."""

    title: str | Fact
    lines: tuple[str | Fact, ...] = ()
    pairs: tuple[tuple[Side, Side], ...] = ()
    """To be read side by side."""
    changes: tuple[Change, ...] = ()
    folded: bool = False
    """It is shown on demand. Nothing is approved over in it, and no word changes only in it."""

    def plain_lines(self, _: Translator) -> tuple[str, ...]:
        """The lines and the changes, for a place that cannot strike words through."""
        return (*map(_, self.lines), *map(marked, self.changes))


@dataclass(frozen=True)
class Summary:
    title: str
    topics: dict[str, list[Point]]
    """The most pressing first."""
    choices: list[Choice]
    page: str
    """The job's address on the review page, if that is served."""
    is_a_small_edit: bool = False
    """A few changes to the live text say it all, so the text itself need not be shown."""

    @property
    def unfolded(self) -> dict[str, list[Point]]:
        return {name: [one for one in points if not one.folded] for name, points in self.topics.items()}

    def as_text(self, language: str = "en") -> str:
        return "\n".join(as_text(point, language) for points in self.topics.values() for point in points)


def summarise(workspace: Workspace, job: Job, viewer: str = "") -> Summary:
    """Of the open request or, if there is none, of the last gate. `viewer` narrows the choices to their own."""
    return _summary(workspace, job, Replaced.by(workspace, job), choices(workspace.settings, job, viewer))


def masked_summary(workspace: Workspace, job: Job) -> Summary:
    """For outside the workspace. The texts are masked first, as a diff would cut a secret into pieces."""
    replaced = Replaced.by(workspace, job)
    secrets = secrets_of(workspace, job).sought_in((replaced.approved, replaced.found))
    return secrets(_summary(workspace, secrets(job), secrets(replaced), choices(workspace.settings, job)))


def _summary(workspace: Workspace, job: Job, replaced: Replaced, offered: list[Choice]) -> Summary:
    request, settings, page = job.request, workspace.settings, job_url(workspace, job.id)
    if request and request.kind == "delivery":
        return Summary(title_of(job), {"reasons": [Point("Why you are asked", request.facts)]}, offered, page)
    held = request.held if request else ()
    rows = sorted(rows_to_show(job), key=lambda row: (row.rule_id in held, row.risk), reverse=True)
    views = views_of(job.observed, job.revision)
    still_open = [r for r in rows if r.status == "violated" or (r.status == "unknown" and r.rule_id in held)]
    excused = [row for row in rows if row.status == "waived" or row.vouched]
    if job.order.edition:  # its findings have a topic of their own
        still_open, excused = ([_without_differences(row) for row in some] for some in (still_open, excused))
    effects = tuple(effect for choice in offered for effect in choice.effects)
    notes = tuple(note for note in (request.notes if request else ()) if note not in effects)
    live = None if replaced.text is None or job.order.withdrawal else tuple(changes(replaced.text, job.text))
    topics = {
        "effects": [Point("If you approve", effects)] if effects else [],
        "reasons": list(_reasons(job)),
        "notes": [Point("Before you answer", notes)] if notes else [],
        "approvals": list(_approvals(settings, job, request)) if request else [],
        "findings": [_finding(row, words_of(workspace.ledger, row)) for row in still_open],
        "differences from the original": list(_from_original(job)),
        "changes from the live text": list(_from_live(replaced, live)),
        "disagreements": [
            _disagreement(row, views.get((row.rule_id, row.version), {})) for row in rows if row.disputed
        ],
        "conflicts": list(_conflicts(rows)),
        "waivers": [_finding(row, words_of(workspace.ledger, row)) for row in excused],
        "critics' points": [
            Point(discussion.heading(one, job.revision), discussion.thread_of(one))
            for one in discussion.by_urgency(job.thread, job.revision)
        ],
        "earlier rulings": list(_earlier_rulings(settings, job)),
        "knowledge requests": [
            Point(f"Missing knowledge: {gap.domain}", (*gap.questions, f"Wanted: {gap.wanted}"))
            for gap in job.gaps.values()
        ],
        "confidence": [
            Point(f"Confidence {confidence.score} of 5", confidence.deductions)
            for confidence in filter(None, [job.contract.confidence])
        ],
        "changes": list(_changes(job, live or ())),
        "judge's record": list(_records(rows)),
        "passes": list(_passes(rows)),
    }
    edited = sum(len(text) for change in live or () for kind, text in change if kind != "kept")
    return Summary(title_of(job), topics, offered, page, 0 < edited <= _SMALL_EDIT and len(live or ()) <= FEW)


def title_of(job: Job) -> str:
    return question_of(job).format(job.order.name)


def question_of(job: Job) -> str:
    """With `{}` for the job's name."""
    if not job.request:
        return "{}"
    if job.request.kind == "delivery":
        return "Is {} gone?" if job.order.withdrawal else "Did {} go out?"
    if job.order.withdrawal:
        return "Withdraw {}?"
    return "Publish {}?" if job.request.stage == "publish" else "Held: {}"


def as_text(point: Point, language: str = "en") -> str:
    _ = translator(language)
    sides = (f"{_(label)}: {_(text)}" for pair in point.pairs for label, text in pair if text)
    lines = (part for line in (*point.plain_lines(_), *sides) for part in line.splitlines())
    return "\n  ".join([_(point.title), *lines]) + "\n"


def _reasons(job: Job) -> Iterator[Point]:
    if job.order.adopted:
        yield Point("How it came to be on record", (Note.FOUND_LIVE(),))
    elif not (request := job.request):
        yield Point("What the gate found", job.gates[-1].facts)
    else:
        noted = tuple(
            fact
            for fact in request.facts
            if fact.kind == Reason.RELIEVED.key or fact.values.get("rule") not in (None, *request.held)
        )
        holding = (fact for fact in request.facts if fact not in noted)
        yield Point("Why it holds", (*(Reason.RED_LINE(rule=one) for one in red_lines(job)), *holding))
        if noted:
            yield Point("Also noted, which does not hold it", noted)


def _approvals(settings: Settings, job: Job, request: Request) -> Iterator[Point]:
    quorum = Quorum.of(settings, job, request)
    lines: list[str | Fact] = [
        discussion.saying(Shown.APPROVED(by=settings.named(one.event.by)), one.event.reason)
        for one in job.approvals
        if settings.person(one.event.by) in quorum.approved
    ]
    if needed := quorum.needed():
        lines.append(Shown.NEEDED(needed=needed))
    if quorum.barred:
        barred = ", ".join(map(settings.named, sorted(quorum.barred)))
        lines.append(f"Not from {barred}: nobody may approve their own work")
    if lacking := quorum.out_of_reach():
        lines.append(Shown.OUT_OF_REACH(groups=lacking))
    if lines:
        yield Point("Approvals", tuple(lines))


def _own(words: str) -> str | Fact:
    """An empty side is left out."""
    return words and as_it_is(words)


def _named(row: Row) -> Fact:
    return Shown.RULE(rule=row.rule_id, risk=row.risk, name=row.title)


def _finding(row: Row, words: str) -> Point:
    beside = "Source passage" if row.rule_id == "CLAIMS" else "Note"
    pairs = tuple(
        (
            (f"Line {e.line}", _own(f"“{e.quote}”"))
            if e.quote
            else ("No quote", "It concerns the whole text."),
            (beside, "" if e.note in ("", row.note, clipped(words)) else e.said),
        )
        for e in row.evidence
    )
    state = "could not be checked" if row.status == "unknown" else row.outcome
    title = Shown.FINDING(rule=_named(row), state=state)
    if row.observer and row.observer != "person" and row.status != "unknown":
        title = Shown.FINDING_BY(rule=_named(row), state=state, observer=row.observer)
    rule = words and Shown.WORDS(words=rule_words(row.rule_id, " ".join(words.split())))
    record = f"Its record: {row.judge_record}." if row.judge_record and row.observer == "reviewer" else ""
    return Point(title, tuple(filter(None, (rule, row.note, record))), pairs)


def _records(rows: list[Row]) -> Iterator[Point]:
    """How far the reviewer's passes can be believed."""
    passed = [row for row in rows if row.observer == "reviewer" and row.status in ("applied", "corrected")]
    untested = [row.rule_id for row in passed if row.untested]
    lines = [
        Shown.FINDING(rule=r.rule_id, state=str(r.judge_record))
        for r in passed
        if r.judge_record and not r.untested
    ]
    if untested:
        yield Point(f"The reviewer is untested on {', '.join(untested)}")
    if lines:
        yield Point("The reviewer's record on the rules that it passed", tuple(lines), folded=True)


def _passes(rows: list[Row]) -> Iterator[Point]:
    checked = (row for row in rows if row.observer != "writer" and not row.vouched)
    passed = sum(row.status in ("applied", "not_applicable") for row in checked)
    corrected = ", ".join(row.rule_id for row in rows if row.status == "corrected")
    if corrected:
        yield Point(f"Rules that passed or do not apply: {passed}. Corrected: {corrected}")
    elif passed:
        yield Point(f"Rules that passed or do not apply: {passed}")


def _verdict(seen: Observation | None) -> str | Fact:
    if not seen:
        return "no verdict"
    said: list[str | Fact] = [f"“{evidence.quote}”" for evidence in seen.evidence if evidence.quote]
    said += [Phrase.SENTENCE(text=seen.note)] if seen.note else []
    status = seen.status.replace("_", " ")
    return (
        Shown.VERDICT(status=status, said=said)
        if said
        else Story.WITHOUT_REASON(done=Phrase.SENTENCE(text=status))
    )


def _disagreement(row: Row, views: Views) -> Point:
    sides = ("Writer", _verdict(views.get("writer"))), ("Reviewer", _verdict(views.get("reviewer")))
    return Point(Shown.DISAGREEMENT(rule=_named(row)), pairs=(sides,))


def _conflicts(rows: list[Row]) -> Iterator[Point]:
    by_id, shown = {row.rule_id: row for row in rows}, set()
    for row in rows:
        if (other := by_id.get(row.conflict)) and (other.rule_id, row.rule_id) not in shown:
            shown.add((row.rule_id, other.rule_id))
            title = "A tie between opposite rules: you decide" if row.tied else "Opposite rules"
            yield Point(title, pairs=(((_named(row), _verdict(row)), (_named(other), _verdict(other))),))


def _without_differences(row: Row) -> Row:
    return row.model_copy(update={"evidence": ()}) if row.rule_id == EDITION else row


def _from_original(job: Job) -> Iterator[Point]:
    for row in (row for row in job.contract.rules if job.order.edition and row.rule_id == EDITION):
        for finding in row.evidence:
            pair = (
                ("The original", _own(finding.original)),
                (f"The edition, line {finding.line}", _own(finding.quote)),
            )
            sides = (pair,) if finding.original or finding.quote else ()
            yield Point(finding.difference or finding.note, pairs=sides)


def _from_live(replaced: Replaced, live: tuple[Change, ...] | None) -> Iterator[Point]:
    if replaced.approved is not None and replaced.found is not None:
        edits = changes(replaced.approved, replaced.found)
        is_adopted = replaced.version and replaced.version.order.adopted
        title = (
            "Edited by hand since it was adopted" if is_adopted else "Edited by hand since it was approved"
        )
        yield Point(title, changes=tuple(edits))
    if live is not None:
        yield Point("What changes in the live text" if live else "The live text stays as it is", changes=live)


def _earlier_rulings(settings: Settings, job: Job) -> Iterator[Point]:
    text = " ".join(job.text.split())
    for kept in (kept for kept in job.order.rulings if kept.sentence in text):
        title = (
            f"{kept.rule_id} was {kept.kind} in version {kept.made_in}, on a sentence that has not changed"
        )
        sides = (
            ("The sentence", _own(kept.sentence)),
            (f"Ruling by {settings.named(kept.by)}", _own(kept.reason)),
        )
        yield Point(title, pairs=(sides,))


def _changes(job: Job, live: tuple[Change, ...]) -> Iterator[Point]:
    """Against the text that a person last saw, or else the first one. `live` are shown already."""
    earlier = [
        asked.event.request.binding.text for asked in job.requests if asked.event.request != job.request
    ]
    if job.request and earlier:
        before, title = earlier[-1], "What changed since the last request"
    else:
        before, title = job.first_draft, "What changed since the first draft"
        if before == job.order.base:  # the change from the live text says it all
            return
    if before != job.revision:
        found = tuple(changes(job.texts[before], job.text))
        if not live or found != live:
            yield Point(title, changes=found, folded=set(found) <= set(live))
    elif job.request and earlier:
        yield Point("The text is the same as at the last request")
    supplied = job.instructions[-1].revision if job.instructions else ""
    if supplied not in ("", job.revision):
        undone = tuple(changes(job.texts[supplied], job.text))
        yield Point("What changed in the text that was supplied", changes=undone)
