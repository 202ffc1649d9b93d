"""Putting the public contract in place of one that is missing, or that says more than the public may read."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from gates.approval.replacing import contract_for, files_of, is_plain
from rule_pool.ledger.versions import PublishedDocument, find_document, list_documents
from rule_pool.settings.publish import contract_beside
from rule_pool.system.errors import InputError
from rule_pool.system.files import digest_of_file, write_bytes
from rule_pool.workspace import Workspace
from tasks.publish.delivery import destination_lock
from tasks.publish.public_contract import contract_digest, contract_of, is_contract_of
from tasks.publish.signing import signed, signing_key


class Rewritten(NamedTuple):
    file: Path
    outcome: Literal["written", "to_upload", "not_ours"]


def rewrite_contracts(workspace: Workspace) -> Iterator[Rewritten]:
    """Only those that are not as they should be."""
    if workspace.checkout:
        hint = "To mend those in your working tree, run this without [publish.git], and commit them."
        raise InputError("Under [publish.git], a contract is written only with an approval.", hint=hint)
    approved = (one.name for one in list_documents(workspace.ledger).values() if not one.latest.order.adopted)
    for name in approved:
        with destination_lock(workspace.ledger, name):
            if document := find_document(workspace.ledger, name):
                yield from _rewrite(workspace, document)


def _rewrite(workspace: Workspace, document: PublishedDocument) -> Iterator[Rewritten]:
    ledger, key = workspace.ledger, signing_key(workspace)
    versions = [one for one in document.versions if not one.order.adopted]
    if (live := document.live) and live.published.by_command:
        contract = contract_of(ledger, live)
        if contract_digest(contract) != live.published.contract:
            file = contract_beside(workspace.state / "contracts" / live.order.file_name)
            write_bytes(file, signed(contract, live.order.file_name, key).encode())
            yield Rewritten(file, "to_upload")
    for text in files_of(workspace, versions):  # an earlier folder may still hold an earlier version
        file, beside, found = contract_for(workspace, text), contract_beside(text), digest_of_file(text)
        version = next((one for one in reversed(versions) if one.digest(ledger) == found), None)
        if file != beside and is_plain(beside) and is_contract_of(ledger, versions, beside):
            beside.unlink()
        if file.is_symlink() or (
            file.exists() and not (is_plain(file) and is_contract_of(ledger, versions, file))
        ):
            yield Rewritten(file, "not_ours")
        elif file.exists() or version:
            version = version or document.latest
            contract = signed(contract_of(ledger, version), version.order.file_name, key)
            if not file.exists() or json.loads(file.read_bytes()) != json.loads(contract):
                write_bytes(file, contract.encode(), staging=workspace.state)
                yield Rewritten(file, "written")
