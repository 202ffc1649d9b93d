import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from gates.approval.answers import Ruling, answer
from gates.approval.requests import cancel, reopen
from rule_pool.ledger.events.jobs import Published, Publishing
from rule_pool.system.errors import InputError, RefusedError
from tasks.publish import destinations
from tests.support.office import forbid

COPY = ["sh", "-c", 'echo run >> runs; cp "$0" "live.md"', "{file}"]
COPY_THEN_FAIL = ["sh", "-c", 'echo run >> runs; cp "$0" "live.md"; exit 4', "{file}"]
FAIL = ["sh", "-c", 'echo run >> runs; echo "denied: $DEPLOY_TOKEN"; exit 4']
VERIFY = ["cmp", "{file}", "live.md"]


def waiting(office, command=(), verify=(), more="", **order):
    office.settings(f"[publish]\ncommand = {json.dumps(command)}\nverify = {json.dumps(verify)}\n{more}")
    return office.rules(forbid("A", "x")).run(**{"draft": "你好，world.\r\n", "name": "note"} | order)


def runs(office):
    return len((office.root / "runs").read_text().split())


def test_a_folder_gets_exactly_the_text_with_its_contract_beside_it(office):
    job = office.answer(waiting(office, name="年报 v1.2.md"))
    folder = office.root / "published"
    assert sorted(file.name for file in folder.iterdir()) == ["年报 v1.2.contract.json", "年报 v1.2.md"]
    assert (folder / "年报 v1.2.md").read_bytes() == "你好，world.\r\n".encode()
    contract = json.loads((folder / "年报 v1.2.contract.json").read_text())
    assert (contract["revision"], contract["name"]) == (job.revision, "年报 v1.2")


def test_the_approver_is_told_when_a_file_would_be_replaced(office):
    office.answer(waiting(office))
    assert "It will replace published/note.md." in waiting(office).request.reasons


def test_a_link_cannot_lead_out_of_the_folder(office, tmp_path):
    job = waiting(office)
    (office.root / "published").mkdir()
    (office.root / "published/note.md").symlink_to(tmp_path / "elsewhere")
    assert office.answer(job).state == "failed"
    assert not (tmp_path / "elsewhere").exists()


def test_a_name_reaches_a_command_as_one_argument(office):
    record = [sys.executable, "-c", "import sys; open('said', 'w').write(repr(sys.argv[1:]))", "{name}"]
    assert office.answer(waiting(office, record, name="a; touch b $(c) {file}")).state == "published"
    assert (office.root / "said").read_text() == "['a; touch b $(c) {file}']"


def test_a_missing_program_is_found_before_any_work(office):
    with pytest.raises(InputError, match="no program 'rsync -a'"):
        waiting(office, ["rsync -a", "{file}"])


@pytest.mark.parametrize("command", [COPY, COPY_THEN_FAIL])
def test_the_verify_command_settles_whether_it_went_out(office, command):
    assert (office.answer(waiting(office, command, VERIFY)).state, runs(office)) == ("published", 1)


@pytest.mark.parametrize(("command", "verify"), [(FAIL, VERIFY), (COPY_THEN_FAIL, []), (COPY, ["false"])])
def test_an_unknown_result_is_put_to_a_person_and_never_repeated(office, monkeypatch, command, verify):
    monkeypatch.setenv("DEPLOY_TOKEN", "hunter2-hunter2")
    job = office.answer(waiting(office, command, verify))
    assert (job.state, job.request.kind) == ("waiting", "delivery")
    assert "hunter2" not in job.request.reasons[0]
    job = office.work(reopen(office.workspace, job.id, datetime.now(UTC)))
    with pytest.raises(RefusedError, match="may have been published"):
        cancel(office.workspace, job.id, "cli:editor", datetime.now(UTC))

    job = office.answer(job, reason="I see it on the site.", by="cli:other")
    assert (job.state, job.published.approved_by, runs(office)) == ("published", "cli:editor", 1)


def test_another_attempt_needs_another_approval(office):
    job = office.answer(office.answer(waiting(office, FAIL)), "revise", "It is not on the site.")
    assert (job.request.kind, runs(office)) == ("gate", 1)
    office.answer(job)
    assert (len(office.events(Publishing)), office.events(Published), runs(office)) == (2, [], 2)


def test_a_command_that_hangs_is_stopped_and_put_to_a_person(office):
    job = office.answer(waiting(office, ["sleep", "60"], more="timeout = 0.1"))
    assert "did not end in 0.1 s" in job.request.reasons[0]


def test_a_token_among_the_arguments_is_not_repeated(office):
    job = office.answer(waiting(office, ["sh", "-c", 'echo "bad $0"; exit 1', "--token=abcdef123456"]))
    assert "bad --token=[secret]" in job.request.reasons[0]
    with pytest.raises(InputError) as raised:
        office.settings('[publish]\ncommand = "deploy --token abcdef123456"').workspace.validated()
    assert "abcdef" not in str(raised.value)


@pytest.mark.parametrize("command", [(), COPY])
def test_of_two_approved_jobs_of_one_name_the_later_is_asked_about_anew(
    office, database, monkeypatch, command
):
    jobs = [waiting(office, command, draft=text) for text in ("One.", "Two.")]
    for job in jobs:
        answer(office.workspace, job.request.id, Ruling("approve", "cli:editor"), datetime.now(UTC))
    write = destinations.write_bytes
    monkeypatch.setattr(
        destinations, "write_bytes", lambda *given, **options: (time.sleep(0.03), write(*given, **options))
    )
    with ThreadPoolExecutor() as threads:
        first, second = sorted(threads.map(office.work, jobs), key=lambda job: job.state)
    assert (first.state, second.state, second.request.kind) == ("published", "waiting", "gate")
    assert (office.root / ("live.md" if command else "published/note.md")).read_text() == first.text


def test_nothing_is_published_over_an_attempt_of_unknown_result(office):
    in_doubt = office.answer(waiting(office, COPY_THEN_FAIL))
    job = office.answer(waiting(office, COPY_THEN_FAIL, draft="Newer."))
    assert (job.state, runs(office)) == ("failed", 1)
    assert f"ruleproof resume {in_doubt.id}" in job.error


@pytest.mark.parametrize("replaces", [True, False])
def test_a_failed_write_leaves_the_folder_as_it_was(office, monkeypatch, replaces):
    def files():
        return {file.name: file.read_bytes() for file in office.root.glob("published/*")}

    def fail_on_the_text(path, data, **options):
        if path.suffix == ".md":
            raise OSError("No space left on device")
        write(path, data, **options)

    if replaces:
        office.answer(waiting(office))
    before, write = files(), destinations.write_bytes
    with monkeypatch.context() as patch:
        patch.setattr(destinations, "write_bytes", fail_on_the_text)
        job = office.answer(waiting(office, draft="Newer."))
    assert (job.state, files()) == ("failed", before)
    assert office.work(reopen(office.workspace, job.id, datetime.now(UTC))).state == "published"
    assert sorted(files()) == ["note.contract.json", "note.md"]


def test_verify_refuses_an_edited_contract_but_not_a_reformatted_or_absent_one(office, cli):
    office.answer(waiting(office))
    contract = office.root / "published/note.contract.json"
    true = json.dumps(json.loads(contract.read_text()), indent=4).replace("\n", "\r\n")
    for edited in (true.replace("note", "memo"), true.replace("applied", "waived"), "", "[]"):
        contract.write_text(edited)
        with pytest.raises(RefusedError, match="not the contract that was published"):
            cli("verify", "published/note.md")
    contract.write_text(true)
    assert cli("verify", "published/note.md").exit_code == 0
    contract.unlink()
    assert cli("verify", "published/note.md").exit_code == 0
