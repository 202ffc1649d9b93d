"""What stands under a document's name: its file, any edit by hand, and what approving a job would replace."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from rule_pool.detectors.base import Home
from rule_pool.facts import Fact, Note
from rule_pool.ledger.events.jobs import Submitted
from rule_pool.ledger.job import ENDED, Job
from rule_pool.ledger.versions import PublishedDocument, Version, find_document
from rule_pool.library.source import beyond
from rule_pool.text.language import NAMES
from rule_pool.text.line_endings import is_same_text
from rule_pool.workspace import Workspace

MISSING, EDITED = "file missing", "edited by hand"


def file_of(workspace: Workspace, order: Submitted) -> Path | None:
    """The file that the job would write or remove. A publish command keeps none that can be read."""
    if withdrawal := order.withdrawal:
        return None if withdrawal.by_command else workspace.live(workspace.root / withdrawal.location)
    return None if workspace.settings.publish.command else workspace.live(workspace.site / order.file_name)


def contract_for(workspace: Workspace, file: Path) -> Path:
    return workspace.live(workspace.settings.publish.contract_for(workspace.root, workspace.shown(file)))


def location_of(workspace: Workspace, file: Path) -> str:
    """Relative to the workspace if it is inside, so that the workspace can be moved."""
    file = workspace.shown(file)
    return str(file.relative_to(workspace.root) if file.is_relative_to(workspace.root) else file)


def files_of(workspace: Workspace, versions: Iterable[Version]) -> list[Path]:
    """The files that stand where these would go out today, or where they did: the folder may have changed."""
    places: list[Path | None] = []
    for version in versions:
        out = version.published
        then = None if out.by_command else workspace.live(workspace.root / out.location)
        places += file_of(workspace, version.order), then
    return [file for file in dict.fromkeys(places) if file and is_plain(file)]


def live_file(workspace: Workspace, version: Version) -> Path | None:
    """The file in which readers find this version."""
    return next(iter(files_of(workspace, [version])), None)


def edit_by_hand(file: Path | None, approved: str | None) -> str | None:
    """What the file holds, if that is not the approved text."""
    if not file or not is_plain(file):
        return None
    found = file.read_bytes().decode("utf-8-sig", errors="replace")
    return None if approved is not None and is_same_text(found, approved) else found


def has_byte_order_mark(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(len(BOM_UTF8)) == BOM_UTF8


def is_edited(workspace: Workspace, version: Version) -> bool:
    return edit_by_hand(live_file(workspace, version), version.text(workspace.ledger)) is not None


def live_text(workspace: Workspace, document: PublishedDocument) -> str:
    """What readers see or, once it is withdrawn, what they last saw."""
    approved = document.latest.text(workspace.ledger)
    file = live_file(workspace, document.live) if document.live else None
    return edit_by_hand(file, approved) or approved


def is_missing(workspace: Workspace, version: Version) -> bool:
    by_command = version.published.by_command or workspace.settings.publish.command
    return not by_command and not live_file(workspace, version)


def condition(workspace: Workspace, document: PublishedDocument) -> str:
    """As readers find it, which takes a look at the file."""
    if not (live := document.live):
        return "withdrawn"
    if is_missing(workspace, live):
        return MISSING
    return EDITED if is_edited(workspace, live) else "live"


def is_plain(file: Path) -> bool:
    """A link could lead to any file on the machine, so none is followed."""
    return file.is_file() and file.resolve() == file


def home_of(workspace: Workspace, order: Submitted, file: Path | None = None) -> Home:
    file = file or file_of(workspace, order)
    folder = file.parents[order.name.count("/")] if file else None
    return Home(workspace.live(workspace.root), file, order.name, folder)


@dataclass(frozen=True)
class Replaced:
    version: Version | None
    approved: str | None
    """That version's text."""
    found: str | None
    """What the destination holds, if that is another text."""
    is_gone: bool = False
    """That version's file is no longer there."""

    @classmethod
    def by(cls, workspace: Workspace, job: Job) -> Self:
        """For a job that has ended, what it did replace."""
        ledger = workspace.ledger
        document = find_document(ledger, job.order.name)
        if job.state in ENDED:
            version = document.replaced_by(job.id) if document else None
            return cls(version, version.text(ledger) if version else None, job.displaced)
        version = document.live if document else None
        approved = version.text(ledger) if version else None
        corrected = None if job.order.withdrawal else version
        file = live_file(workspace, corrected) if corrected else file_of(workspace, job.order)
        is_gone = bool(corrected and not file and not corrected.published.by_command)
        return cls(version, approved, edit_by_hand(file, approved), is_gone)

    @property
    def text(self) -> str | None:
        """What readers see."""
        return self.approved if self.found is None and not self.is_gone else self.found

    def notes(self, workspace: Workspace, job: Job) -> Iterator[Fact]:
        if edition := job.order.edition:
            yield Note.EDITION(language=NAMES[edition.language], original=edition.of)
        if job.order.is_raw and not job.order.withdrawal:
            yield Note.RAW(suffix=job.order.suffix)
        if job.order.restores:
            yield Note.RESTORES(version=job.order.restores)
        if not (version := self.version):
            if self.found is not None:
                yield Note.STRANGERS_FILE()
            return
        people = (workspace.settings.named(approval.by) for approval in version.job.approved_by)
        day = str(workspace.today(version.at))
        if version.order.adopted:
            yield Note.ADOPTED(version=version.number, day=day)
        else:
            yield Note.LIVE(version=version.number, people=people, day=day)
        if self.found is not None:
            yield Note.EDITED_BY_HAND()
        if self.is_gone:
            yield Note.REMOVED_BY_HAND()
        if version.order.task_type != job.order.task_type:
            yield Note.OTHER_TYPE(old=version.order.task_type, new=job.order.task_type)
        if beyond(version.order.audience, job.order.audience):
            yield Note.WIDER_AUDIENCE(old=version.order.audience, new=job.order.audience)
