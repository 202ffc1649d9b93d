"""A proposal's life: opened with its diff and replay, then accepted or declined by a person."""

import re
from dataclasses import dataclass
from datetime import datetime

from gates.approval.people import may_answer
from rule_pool.facts import Refusal
from rule_pool.health.history import History
from rule_pool.ledger.events.evolution import Change, Kind, ProposalClosed, Proposed, Replay, RuleConfirmed
from rule_pool.ledger.store import Ledger
from rule_pool.rules.rule import Rule
from rule_pool.system.errors import InputError, RefusedError
from rule_pool.system.files import check_text, digest
from rule_pool.workspace import Workspace
from tasks.evolution.changes import Preview, file_digest, preview, write_edits
from tasks.evolution.versions import record_versions


@dataclass(frozen=True)
class Idea:
    kind: Kind
    topic: str
    """What it is about, such as a rule and its version. One kind is proposed once for each topic."""
    title: str
    evidence: tuple[str, ...]
    change: Change | None = None
    """Without one it is advice, which a person carries out."""
    replay: Replay | None = None


@dataclass(frozen=True)
class Proposal:
    opened: datetime
    event: Proposed
    closed: ProposalClosed | None

    @property
    def state(self) -> str:
        return self.closed.outcome if self.closed else "open"

    def is_about(self, rule: Rule) -> bool:
        change = self.event.change
        return bool(change and change.rule_id == rule.id) or rule.id in re.findall(
            r"[\w.-]+", self.event.topic
        )


def topic_of(rule: Rule) -> str:
    return f"{rule.id}@{rule.version}"


def new_rule(name: str, text: str, **fields: object) -> Change:
    """The change that adds a rule. `fields` are keys of its entry, such as `domain`."""
    return Change(rule_id=f"NEW-{digest(text)[:5].upper()}", name=name, text=text, fields=fields)


def rule_saying(text: str) -> Change:
    text = " ".join(text.split())
    return new_rule(text[:60].rstrip(".。 #"), text)


def proposals(ledger: Ledger) -> list[Proposal]:
    closed = {logged.event.id: logged.event for logged in ledger.read(ProposalClosed)}
    return [
        Proposal(logged.ts, logged.event, closed.get(logged.event.id)) for logged in ledger.read(Proposed)
    ]


def find_proposal(ledger: Ledger, proposal_id: str) -> Proposal:
    if found := next((one for one in proposals(ledger) if one.event.id == proposal_id.strip().lower()), None):
        return found
    raise InputError(f"There is no proposal {proposal_id!r}.", hint="`ruleproof proposals list` lists them.")


def standing_topics(ledger: Ledger) -> dict[tuple[Kind, str], Proposal]:
    """What is open, accepted or declined, and so is not proposed again."""
    return {(one.event.kind, one.event.topic): one for one in proposals(ledger) if one.state != "outdated"}


def open_proposal(
    workspace: Workspace, idea: Idea, now: datetime, history: History | None = None
) -> Proposed | None:
    """Nothing if it was proposed before. With `history`, the change is replayed, which may call models."""
    if (idea.kind, idea.topic) in standing_topics(workspace.ledger):
        return None
    shown = preview(workspace, idea.change) if idea.change else Preview({}, "")
    files = {path: file_digest(workspace, path) for path in shown.edits}
    replayed = idea.replay or Replay(note="It was not replayed.")
    if history and shown.after and not idea.replay:
        from tasks.evolution.replay import replay

        replayed = replay(workspace, history, shown.before, shown.after)
    with workspace.ledger.writing() as ledger:
        if (idea.kind, idea.topic) in standing_topics(ledger):
            return None
        event = Proposed(
            **vars(idea) | {"replay": replayed},
            id=f"p{len(ledger.keys(Proposed)) + 1}",
            rule_version=shown.before.version if shown.before else "",
            files=files,
            diff=shown.diff,
        )
        ledger.append(event, key=f"proposal/{event.id}", now=now)
    return event


def accept(
    workspace: Workspace, proposal_id: str, by: str, now: datetime, reason: str = "", wording: str = ""
) -> Preview:
    """Edit the files and record it, both inside the ledger's lock. `wording` is for a rule that has none yet."""
    check_text(wording, "the wording")
    with workspace.ledger.writing() as ledger:
        event = _answerable(workspace, ledger, proposal_id, by)
        if why := _outdated(workspace, ledger, event):
            hint = "If it is still needed, the next nightly run or `rules compile` proposes it afresh."
            raise RefusedError(f"{why} since {event.id} was proposed.", hint=hint)
        if (event.kind == "add" and not event.change) != bool(wording.strip()):
            what = "takes no wording" if wording.strip() else "needs the rule in your own words"
            raise InputError(f"Proposal {event.id} {what}.", where="--wording")
        change = rule_saying(wording) if wording.strip() else event.change
        shown = preview(workspace, change) if change else Preview({}, "")
        files = {path: (file_digest(workspace, path), digest(text)) for path, text in shown.edits.items()}
        record_versions(ledger, [rule for rule in (shown.before, shown.after) if rule], now)
        # The replay has just tried the examples on a new wording. It cannot tell whether detectors still fit.
        if shown.after and (event.kind == "compile" or (event.kind == "reword" and not shown.after.check)):
            ledger.append(RuleConfirmed(rule_id=shown.after.id, text=shown.after.text, by=by), now=now)
        _close(
            ledger, ProposalClosed(id=event.id, outcome="accepted", by=by, reason=reason, files=files), now
        )
        write_edits(workspace, shown.edits)
    return shown


def decline(workspace: Workspace, proposal_id: str, by: str, now: datetime, reason: str = "") -> None:
    with workspace.ledger.writing() as ledger:
        event = _answerable(workspace, ledger, proposal_id, by)
        _close(ledger, ProposalClosed(id=event.id, outcome="declined", by=by, reason=reason), now)


def close_outdated(workspace: Workspace, now: datetime) -> None:
    """Make way for fresh proposals where the open ones could no longer be accepted."""
    ledger = workspace.ledger
    for one in proposals(ledger):
        if not one.closed and (why := _outdated(workspace, ledger, one.event)):
            _close(ledger, ProposalClosed(id=one.event.id, outcome="outdated", reason=f"{why}."), now)


def require_approver(workspace: Workspace, by: str) -> None:
    if not may_answer(workspace.settings, by):
        raise RefusedError(Refusal.NOT_AN_APPROVER(by=by))


def _answerable(workspace: Workspace, ledger: Ledger, proposal_id: str, by: str) -> Proposed:
    proposal = find_proposal(ledger, proposal_id)
    require_approver(workspace, by)
    if proposal.closed:
        raise RefusedError(f"Proposal {proposal.event.id} is already {proposal.state}.")
    return proposal.event


def _outdated(workspace: Workspace, ledger: Ledger, event: Proposed) -> str:
    """What has changed. Other accepted proposals may have edited the same file, but not the same rule."""
    expected = {path: {known} for path, known in event.files.items()}
    for logged in ledger.read(ProposalClosed):
        for path, (before, after) in logged.event.files.items():
            if before in expected.get(path, ()):
                expected[path].add(after)
    for path, known in expected.items():
        if file_digest(workspace, path) not in known:
            return f"{path} has changed"
    if event.change and event.rule_version not in ("", *(rule.version for rule in workspace.rules)):
        return f"{event.change.rule_id} has changed"
    return ""


def _close(ledger: Ledger, event: ProposalClosed, now: datetime) -> None:
    ledger.append(event, key=f"proposal/{event.id}/closed", now=now)
