"""What stands under a job's name, which approving would replace or take down."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from rule_pool.detectors.base import Home
from rule_pool.ledger.events.jobs import Displaced, Submitted
from rule_pool.ledger.job import ENDED, Job
from rule_pool.ledger.versions import Version, find_document
from rule_pool.text.language import NAMES
from rule_pool.workspace import Workspace


def file_of(workspace: Workspace, order: Submitted) -> Path | None:
    """The file that the job would write or remove. A publish command keeps none that can be read."""
    if withdrawal := order.withdrawal:
        return None if withdrawal.by_command else workspace.root / withdrawal.location
    publish = workspace.settings.publish
    return None if publish.command else publish.file(workspace.root, order.name)


def files_of(workspace: Workspace, versions: Iterable[Version]) -> list[Path]:
    """The files that stand where these would go out today, or where they did: the folder may have changed."""
    places: list[Path | None] = []
    for version in versions:
        out = version.published
        places += file_of(workspace, version.order), None if out.by_command else workspace.root / out.location
    return [file for file in dict.fromkeys(places) if file and file.is_file() and not file.is_symlink()]


def home_of(workspace: Workspace, order: Submitted, file: Path | None = None) -> Home:
    file = file or file_of(workspace, order)
    folder = file.parents[order.name.count("/")] if file else None
    return Home(workspace.root, file, order.name, folder)


@dataclass(frozen=True)
class Replaced:
    version: Version | None
    approved: str | None
    """That version's text."""
    found: str | None
    """What the destination holds, if that is another text."""

    @classmethod
    def by(cls, workspace: Workspace, job: Job) -> Self:
        """For a job that has ended, what it did replace."""
        ledger = workspace.ledger
        document = find_document(ledger, job.order.name)
        version, found = document.live if document else None, None
        if job.state in ENDED:
            numbers = [one.number for one in document.versions if one.job == job.id] if document else []
            follows = document and numbers and numbers[0] > 1 and numbers[0] - 1 not in document.withdrawals
            version = document.versions[numbers[0] - 2] if document and follows else None
            found = next((one.event.text for one in ledger.read(Displaced, job=job.id)), None)
        elif (file := file_of(workspace, job.order)) and file.is_file() and file.resolve() == file:
            found = file.read_bytes().decode(errors="replace")
        approved = version.text(ledger) if version else None
        return cls(version, approved, None if found == approved else found)

    @property
    def text(self) -> str | None:
        """What readers see."""
        return self.approved if self.found is None else self.found

    def notes(self, job: Job) -> Iterator[str]:
        if edition := job.order.edition:
            yield f"It is the {NAMES[edition.language]} edition of {edition.of}."
        if not (version := self.version):
            if self.found is not None:
                yield "The file that is there now is no approved version. The ledger will keep its text."
            return
        people = " and ".join(approval.by for approval in version.approvals)
        yield f"Version {version.number} is live. It was approved by {people}, and published on {version.at:%Y-%m-%d}."
        if self.found is not None:
            yield "The live text has been edited by hand since. The ledger will keep that text."
        if version.order.task_type != job.order.task_type:
            yield f"Its task type was “{version.order.task_type}”, and this job's is “{job.order.task_type}”."
