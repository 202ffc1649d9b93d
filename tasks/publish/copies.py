"""Keeping a copy of each file that a job replaces or removes, unless the ledger holds the same bytes."""

from collections.abc import Iterator
from pathlib import Path

from gates.approval.replacing import contract_for, file_of, is_plain
from rule_pool.facts import Fact, Note
from rule_pool.ledger.job import Job
from rule_pool.ledger.versions import find_document
from rule_pool.system.files import digest_of_file, write_bytes
from rule_pool.workspace import Workspace
from tasks.publish.public_contract import is_contract_of


def _strangers_files(workspace: Workspace, job: Job) -> list[Path]:
    """The text and the contract at the job's destination, where Ruleproof did not write them so."""
    if not (file := file_of(workspace, job.order)) or workspace.shown(file) != file:  # git keeps its own
        return []
    document = find_document(workspace.ledger, job.order.name)
    versions, contract, found = document.versions if document else [], contract_for(workspace, file), []
    if is_plain(file) and digest_of_file(file) not in (one.digest(workspace.ledger) for one in versions):
        found.append(file)
    if is_plain(contract) and not is_contract_of(workspace.ledger, versions, contract):
        found.append(contract)
    return found


def _folder_for_copies(workspace: Workspace, job: Job) -> Path:
    return workspace.state / "replaced" / job.id


def copies_to_be_kept(workspace: Workspace, job: Job) -> Iterator[Fact]:
    if files := _strangers_files(workspace, job):
        folder = _folder_for_copies(workspace, job).relative_to(workspace.root)
        yield Note.COPIES_KEPT(files=(file.name for file in files), folder=str(folder))


def keep_copies(workspace: Workspace, job: Job) -> None:
    """A job may try several times, and find other bytes each time, so a copy is filed under its digest."""
    for file in _strangers_files(workspace, job):
        write_bytes(
            _folder_for_copies(workspace, job) / digest_of_file(file)[:12] / file.name, file.read_bytes()
        )
