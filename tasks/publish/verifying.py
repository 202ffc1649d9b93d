"""Whether a file is a text that was approved and published."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from gates.approval.replacing import files_of
from rule_pool.ledger.chain import verify_chain
from rule_pool.ledger.versions import PublishedDocument, Version, list_documents
from rule_pool.system.errors import RefusedError
from rule_pool.system.files import read_bytes
from rule_pool.workspace import Workspace
from tasks.publish.public_contract import is_contract_of


def publications_of(
    workspace: Workspace, file: Path, *, live: bool = False
) -> list[tuple[PublishedDocument, Version]]:
    """Those of exactly this text. A contract that stands beside the file must be the one that went out."""
    ledger, revision = workspace.ledger, hashlib.sha256(read_bytes(file)).hexdigest()
    verify_chain(ledger.links())
    documents = list_documents(ledger)
    versions = [(d, one) for d in documents.values() for one in d.versions if one.digest(ledger) == revision]
    versions.sort(key=lambda found: found[1].at)
    if not (versions := [found for found in versions if not found[1].order.adopted]):
        raise RefusedError(
            "No approved publication has exactly this text, line endings included.", where=file
        )
    contract = workspace.settings.publish.contract_for(workspace.root, file.parent.resolve() / file.name)
    # In a folder of contracts stands the page's latest, whatever copy of the text is at hand.
    theirs = [
        one
        for document, own in versions
        for one in (document.versions if workspace.settings.publish.contracts else [own])
    ]
    if contract.exists() and not is_contract_of(ledger, theirs, contract):
        raise RefusedError(
            "The text was approved, but this is not the contract that was published with it.",
            where=contract,
            hint="`ruleproof contracts` writes the true one, once this is out of the way.",
        )
    if live and not any(one is document.live for document, one in versions):
        document, last = versions[-1]
        raise RefusedError(f"The text is not live. {document.describe(last)}", where=file)
    owners = _documents_at(workspace, documents.values(), file) if live else []
    if owners and not any(one.live and one.live.digest(ledger) == revision for one in owners):
        raise RefusedError(f"This is not the live text of {owners[0].name}, whose file it is.", where=file)
    return versions


def _documents_at(
    workspace: Workspace, documents: Iterable[PublishedDocument], file: Path
) -> list[PublishedDocument]:
    place = file.parent.resolve() / file.name
    alike = (
        one
        for one in documents
        if place.as_posix().endswith(tuple(f"/{each.order.file_name}" for each in one.versions))
    )
    return [one for one in alike if workspace.live(place) in files_of(workspace, one.versions)]
