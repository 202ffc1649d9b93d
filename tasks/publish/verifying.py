"""Whether a file is a text that was approved and published."""

import hashlib
import json
from pathlib import Path

from gates.approval.replacing import files_of
from rule_pool.ledger.chain import verify_chain
from rule_pool.ledger.events.jobs import Published
from rule_pool.ledger.job import load_job
from rule_pool.ledger.store import Ledger, Logged
from rule_pool.ledger.versions import PublishedDocument, Version, find_document, list_documents
from rule_pool.system.errors import RefusedError
from rule_pool.system.files import read_bytes
from rule_pool.workspace import Workspace
from tasks.publish.destinations import contract_beside, contract_digest


def publications_of(
    workspace: Workspace, file: Path, *, live: bool = False
) -> list[tuple[PublishedDocument, Version]]:
    """Those of exactly this text. A contract that stands beside the file must be the one that went out."""
    ledger, revision = workspace.ledger, hashlib.sha256(read_bytes(file)).hexdigest()
    verify_chain(ledger.links())
    found = list(ledger.where(Published, "revision", revision))
    if not found:
        raise RefusedError(
            "No approved publication has exactly this text, line endings included.", where=file
        )
    contract = contract_beside(file)
    if contract.exists() and _digest_of(contract) not in (_went_out(ledger, one) for one in found):
        raise RefusedError(
            "The text was approved, but this is not the contract that was published with it.",
            where=contract,
            hint=f"`ruleproof show {found[-1].job}` has the true one.",
        )
    names = dict.fromkeys(load_job(ledger, one.job).order.name for one in found)
    documents = filter(None, (find_document(ledger, name) for name in names))
    versions = [(d, one) for d in documents for one in d.versions if one.published.revision == revision]
    if live and not any(one is document.live for document, one in versions):
        document, last = versions[-1]
        raise RefusedError(f"The text is not live. {document.describe(last)}", where=file)
    owners = _documents_at(workspace, file) if live else []
    if owners and not any(one.live and one.live.published.revision == revision for one in owners):
        raise RefusedError(f"This is not the live text of {owners[0].name}, whose file it is.", where=file)
    return versions


def _documents_at(workspace: Workspace, file: Path) -> list[PublishedDocument]:
    place, documents = file.parent.resolve() / file.name, list_documents(workspace.ledger)
    alike = (one for name, one in documents.items() if place.as_posix().endswith(f"/{name}.md"))
    return [one for one in alike if place in files_of(workspace, one.versions)]


def _digest_of(contract: Path) -> str:
    try:
        return contract_digest(json.loads(contract.read_bytes()))
    except (ValueError, RecursionError):
        return ""


def _went_out(ledger: Ledger, published: Logged[Published]) -> str:
    if published.event.contract:
        return published.event.contract
    # The first release kept no digest. Its file held just the fields that it stored.
    job = load_job(ledger, published.job)
    answer = next(one.event for one in job.answers if one.event.request == published.event.request)
    approval = answer.model_dump(
        mode="json", include={"request", "by", "reason", "covers"}, exclude_unset=True
    )
    rows = job.contract.model_dump(mode="json", exclude_unset=True)
    return contract_digest({"job": job.id, "approval": approval, **rows})
