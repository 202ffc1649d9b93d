"""What an approver should know that the last contract does not show."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from gates.approval.replacing import Replaced
from gates.decision.admission import admission_notes
from gates.decision.pool import PoolEntry
from rule_pool.documents import Document, parse
from rule_pool.ledger.events.evidence import ClaimsJudged
from rule_pool.ledger.events.jobs import Answered
from rule_pool.ledger.job import Job
from rule_pool.library.claim_cases import BRIEF
from rule_pool.library.claims import claims_of, without_marks
from rule_pool.records import Comment, Row, Stage
from rule_pool.rules.selection import BUILT_IN, EDITOR
from rule_pool.text.shorten import clipped, some_of
from rule_pool.workspace import Workspace
from tasks.evidence.job import passages_read
from tasks.evidence.unsourced import unsourced
from tasks.publish.destinations import publisher_for

# Controls, spaces without width, changes of direction, and the tags in which whole sentences can be hidden.
_UNSEEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e01ef]"
)
_MOST_LINES = 10


def for_the_approver(
    workspace: Workspace, job: Job, stage: Stage, left_out: Mapping[str, str]
) -> Iterator[str]:
    if (converted := job.conversions.get(job.revision)) and converted.saved_as:
        yield from (
            f"In converting the file: {lost[0].lower()}{lost[1:]}" for lost in converted.saved_as.lost
        )
    if stage == "publish":
        for why in dict.fromkeys(left_out.values()):
            yield f"Left out: {', '.join(rule_id for rule_id in left_out if left_out[rule_id] == why)} ({why})."
        for gap in job.gaps.values():
            yield f"No rules or sources cover {gap.domain}. Add rules for it, or approve with a reason."
        yield from _earlier_in_the_job(workspace, job)
        yield from Replaced.by(workspace, job).notes(job)
        yield publisher_for(workspace, job.order.name).describe()
    if not workspace.settings.approval.self_approval and not job.order.by:
        yield "Who submitted this job is not known, so nothing keeps them from approving it."
    if any(event.observer == "reviewer" and event.agent for event in job.observed):
        yield from admission_notes(workspace, job.order.task_type)


def on_the_last_instruction(
    job: Job, revision: str, rows: Sequence[Row], comments: Sequence[Comment]
) -> Iterator[str]:
    """Whether the editor's last request for changes was met. The text may otherwise look ready."""
    made = [*(comment for event in job.contracts for comment in event.comments), *comments]
    wishes = [at for at, comment in enumerate(made) if not comment.rule_id]
    if not wishes or job.instructions[-1].revision:
        return
    answer = [one for one in made[wishes[-1] :] if one.rule_id in ("", EDITOR)][-1]
    row = next((row for row in rows if row.rule_id == EDITOR), None)
    change = f"The change that was asked for, “{job.instructions[-1].reason}”,"
    if answer.decision != "accepted":
        yield f"{change} was not made: {answer.reason.rstrip('.')}."
    elif revision == _shown_for(job, job.instructions[-1]):
        yield f"{change} was not made: later edits have brought the text back to what it was."
    elif row and row.status in ("violated", "waived"):
        yield f"{change} was not made in full, though the writer tried. See {EDITOR}."
    elif row and row.status in ("applied", "corrected") and row.observer == "reviewer":
        yield f"{change} was made, says the reviewer."
    else:
        yield f"{change} was made, says the writer. No reviewer has confirmed it."


def beyond_the_critics(job: Job, document: Document) -> Iterator[str]:
    """A critic reads in full only once, and may be too easily satisfied afterwards."""
    for one in job.thread.exchanges:
        if one.look.said == "met" and document.find(quote := one.remark.evidence.quote):
            yield f"{one.critic} found point {one.number} met, but its words are still in the text: “{quote}”"
    sentences = [without_marks(sentence) for sentence in document.sentences()] if job.thread.read else []
    for revision in dict.fromkeys(job.thread.read.values()):
        read = set(map(without_marks, parse(job.texts[revision], job.formats[revision]).sentences()))
        if new := sum(sentence not in read for sentence in sentences):
            critics = ", ".join(critic for critic, own in job.thread.read.items() if own == revision)
            yield f"{new} of {len(sentences)} sentences are new since {critics} read the text for flaws."


def unseen_in(text: str) -> Iterator[str]:
    """No screen shows these, and each treats them in its own way."""
    lines = enumerate(text.removeprefix("\ufeff").split("\n"), start=1)
    found = [
        f"U+{ord(first[0]):04X} in line {number}"
        for number, line in lines
        if (first := _UNSEEN.search(html.unescape(line)))
    ]
    if found:
        yield f"Invisible characters, which can hide or reorder words: {some_of(found, _MOST_LINES)}."


def unconfirmed_in(document: Document) -> Iterator[str]:
    """These pass the check of claims, so nothing else would bring them up."""
    found = [
        f"“{clipped(claim.text, 80)}” (line {document.evidence(claim.start, claim.end).line})"
        for claim in claims_of(document, ())
        if claim.grade == "unconfirmed"
    ]
    if found:
        yield f"Marked unconfirmed: {some_of(found, _MOST_LINES)}."


def unsourced_in(
    workspace: Workspace, job: Job, document: Document, rules: Mapping[str, PoolEntry]
) -> Iterator[str]:
    """What the writer may have invented, whether or not there is a library to check it by."""
    order, revisions = job.order, list(job.texts)
    if "writer" not in job.authors.values() or order.edition:
        return
    given = [order.brief, job.texts.get(order.revision, ""), job.texts.get(order.base, "")]
    given += (entry.rule.text for entry in rules.values() if entry.rule.source != BUILT_IN)
    judged_by = (
        one for logged in workspace.ledger.read(ClaimsJudged, job=job.id) for one in logged.event.excerpts
    )
    sources = [one for one in (*passages_read(workspace.ledger, job), *judged_by) if one.doc_id != BRIEF]
    given += (f"{source.title}\n{source.standing}\n{source.text}" for source in sources)

    def missing_from(texts: Iterable[str]) -> tuple[list[str], list[str]]:
        return unsourced(document, texts, {source.doc_id for source in sources})

    found, editors_own = missing_from(given), set[str]()
    # To ask where a figure is from, or to leave it standing, is not to give it.
    for instruction in job.instructions:
        seen = revisions[: revisions.index(_shown_for(job, instruction)) + 1]
        new = missing_from(job.texts[one] for one in seen if job.authors[one] == "writer")
        unsaid = missing_from([instruction.reason, job.texts.get(instruction.revision, "")])
        editors_own |= set(chain(*new)) - set(chain(*unsaid))
    for kind, each in zip(("Links", "Figures"), found, strict=True):
        if listed := ", ".join(one for one in each if one not in editors_own):
            yield f"{kind} from the writer that are not in the brief, a supplied draft or a source: {listed}."


def _shown_for(job: Job, answer: Answered) -> str:
    """The revision that a person had before them."""
    requests = (logged.event.request for logged in job.requests)
    return next(request.binding.text for request in requests if request.id == answer.request)


def _earlier_in_the_job(workspace: Workspace, job: Job) -> Iterator[str]:
    if relieved := sorted({rule_id for gate in job.gates for rule_id in gate.relieved}):
        yield f"{', '.join(relieved)} would have held earlier, but too many requests were waiting."
    contracts = [event.contract for event in job.contracts]
    disputed = {
        row.rule_id for one in contracts if one.revision != job.revision for row in one.rules if row.disputed
    }
    if disputed:
        yield f"The writer and the reviewer disagreed on {', '.join(sorted(disputed))} in an earlier revision."
    today = {rule.id: rule.version for rule in workspace.rules}
    serious = (row for one in contracts for row in one.rules if row.risk != "L1")
    if edited := {row.rule_id for row in serious if today.get(row.rule_id, row.version) != row.version}:
        yield f"Edited during this job: {', '.join(sorted(edited))}."
    for answer in (logged.event for logged in job.answers):
        ruled: dict[tuple[str, str], set[str]] = {}
        for cover in answer.covers:
            word = cover.by or answer.by, cover.reason or answer.reason
            ruled.setdefault(word, set()).add(f"{cover.rule_id} {cover.kind}")
        for (by, reason), rules in ruled.items():
            yield f"Earlier, by {by}: {', '.join(sorted(rules))} ({reason})."
