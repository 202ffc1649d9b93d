"""What each release stored opens whole in this one. The folders in released/ are never regenerated."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest

from gates.approval.answers import Ruling, answer
from gates.approval.audit import audit
from rule_pool.documents import parse
from rule_pool.ledger import events
from rule_pool.ledger.events.jobs import Published
from rule_pool.ledger.job import Board, load_job
from rule_pool.ledger.rulings import Rulings
from rule_pool.rules.detection import detect
from rule_pool.workspace import Workspace
from tasks.publish.recheck.documents import recheck_documents
from tasks.stages.loop import work

RELEASED = Path(__file__).with_name("released")
STATES = {
    "format-1": "published rejected cancelled waiting",
    "format-1-documents": "published rejected published published published rejected withdrawn published waiting",
}


@pytest.fixture(params=sorted(folder.name for folder in RELEASED.iterdir()))
def release(request):
    return request.param


@pytest.fixture
def workspace(release, tmp_path):
    workspace = Workspace(shutil.copytree(RELEASED / release, tmp_path / "released"))
    with closing(sqlite3.connect(workspace.private_folder() / "ledger.db")) as database:
        database.executescript((RELEASED / release / "ledger.sql").read_text())
    return workspace


def event_types():
    for module in iter_modules(events.__path__):
        import_module(f"{events.__name__}.{module.name}")
    return events.EVENT_TYPES


def keeps(stored, read):
    """Whether everything stored is still there. A later release may add fields."""
    if isinstance(stored, dict):
        return all(key in read and keeps(value, read[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(read) and all(map(keeps, stored, read))
    return stored == read


def test_every_kind_of_event_is_in_a_stored_ledger():
    stored = "".join(file.read_text() for file in RELEASED.glob("*/ledger.sql"))
    assert [name for name in event_types() if f",'{name}'," not in stored] == []


def test_its_events_read_back_whole(workspace):
    links = list(workspace.ledger.links())
    assert len(links) > 100
    for link, logged in zip(links, workspace.ledger.read(*event_types().values()), strict=True):
        assert keeps(json.loads(link.payload), logged.event.model_dump(mode="json")), link.type


def test_its_jobs_stand_as_they_did_and_its_publication_verifies(release, workspace, cli):
    jobs = json.loads(cli("--workspace", workspace.root, "jobs", "--json").stdout)["jobs"]
    assert sorted(job["state"] for job in jobs) == sorted(STATES[release].split())
    letter = workspace.root / "published/letter.md"
    assert cli("--workspace", workspace.root, "verify", "--live", letter).exit_code == 0


def test_a_request_that_it_left_open_can_be_approved(workspace):
    job = load_job(workspace.ledger, Board().catch_up(workspace.ledger)[-1].id)
    answer(workspace, job.request.id, Ruling("approve", "cli:editor"), job.updated)
    assert work(workspace, job.id).state == "published"
    assert (workspace.root / "published/waiting.md").read_text() == "We use 中文 too.\n"


@pytest.mark.parametrize("release", ["format-1-documents"])
def test_its_documents_keep_their_versions(workspace, cli):
    listed = json.loads(cli("--workspace", workspace.root, "documents", "--json").stdout)["documents"]
    assert {one["name"]: [version["state"] for version in one["versions"]] for one in listed} == {
        "letter": ["superseded", "live"],
        "pilot": ["live"],
        "report": ["withdrawn"],
        "zh/letter": ["live"],
    }


@pytest.mark.parametrize("release", ["format-1"])
def test_its_rulings_cover_the_sentences_on_which_they_were_made(workspace):
    job = load_job(workspace.ledger, Board().catch_up(workspace.ledger)[0].id)
    (waived,) = (row for row in job.contract.rules if row.status == "waived")
    job.formats["later"] = "markdown"
    job.texts["later"] = later = f"Profit is {waived.evidence[0].quote}.\n\n{job.text}"
    (seen,) = detect(parse(later), [rule for rule in workspace.rules if rule.id == waived.rule_id])
    rulings = Rulings.of(job)
    assert [bool(rulings.on_finding("later", "detector", seen, one)) for one in seen.evidence] == [
        False,
        True,
    ]


@pytest.mark.parametrize("release", ["format-1"])
def test_what_was_published_is_a_document_that_can_be_audited_and_rechecked(workspace):
    published = [logged.job for logged in workspace.ledger.read(Published)]
    assert [one.job for one in audit(workspace.ledger) if one.approvers] == published != []
    results = recheck_documents(workspace, datetime.now(UTC), review=False)
    assert results
    assert [result.rules for result in results if result.rules] == []
