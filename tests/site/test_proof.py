"""`verify --since` in a clone that has no ledger and no key."""

import json
import shutil

import pytest

from rule_pool.system.errors import InputError, RefusedError
from tests.support.action import run_check
from tests.support.office import forbid, rule
from tests.support.site import FEES, commit, git, write

PAGE, CONTRACT = "docs/en/fees.md", "approvals/en/fees.contract.json"
SECOND, THIRD = (FEES.replace("50", price) for price in ("80", "90"))


@pytest.fixture
def site(site):
    site.with_git().publish(SECOND, "en/fees")
    git(site.theirs, "pull")
    return site


def faults(site, files=None, ref="origin/main"):
    """Of a pull request with these files, which is then thrown away."""
    commit(site.theirs, files)
    done = site.cli("--workspace", site.theirs, "verify", "--since", ref, "--json")
    git(site.theirs, "reset", "--hard", "origin/main")
    found = [page["note"] for page in json.loads(done.stdout)["pages"] if not page["approved"]]
    assert done.exit_code == bool(found)
    return " ".join(found)


def test_approved_changes_pass_and_no_others(site):
    contract = site.on("main", CONTRACT)
    assert (
        site.office.cli("--workspace", site.theirs, "verify", "--since", "HEAD~").stdout.count("Approved.")
        == 1
    )
    assert not (site.theirs / ".ruleproof").exists()
    assert faults(site, {"README.md": "Not a page.\n", "docs/en/chart.png": "Another picture."}) == ""
    assert "not the text" in faults(site, {PAGE: THIRD})
    assert "has no contract" in faults(site, {"docs/en/about.md": "Edited.\n"})
    assert "has no contract" in faults(site, {"docs/new page.html": "<p>Added.</p>"})
    assert "has no contract" in faults(site, {"docs/en/about.md": None})
    assert "not withdrawn" in faults(site, {PAGE: None})
    assert "has no contract" in faults(site, {CONTRACT: None})
    assert "another page's" in faults(
        site, {"docs/copy.md": SECOND, "approvals/copy.contract.json": contract}
    )
    renamed = contract.replace("en/fees", "copy")
    assert "not signed" in faults(site, {"docs/copy.md": SECOND, "approvals/copy.contract.json": renamed})
    assert "not signed" in faults(site, {"docs/en/fees.mdx": SECOND})
    assert "has no contract" in faults(site, {PAGE: THIRD, CONTRACT: "[1"})
    assert "has no contract" in faults(site, {"docs/new.mdown": "Added.\n"})
    for rendered in ("docs/node_modules/new.md", "docs/~$new.md"):
        assert "may make a page of it" in faults(site, {rendered: "Added.\n"})
    (site.theirs / "docs/more").symlink_to("../rules")
    assert "link" in faults(site)
    write(site.theirs, {CONTRACT: None, "copy.json": contract})
    (site.theirs / CONTRACT).symlink_to("../../copy.json")
    assert "has no contract" in faults(site)


def test_the_way_to_the_folder_cannot_be_led_elsewhere(site):
    settings = (site.theirs / "ruleproof.toml").read_text().replace('"docs"', '"web/en"')
    (site.theirs / "web").symlink_to("docs")
    commit(site.theirs, {"ruleproof.toml": settings, "drafts/en/fees.md": THIRD})
    git(site.theirs, "push")
    (site.theirs / "web").unlink()
    (site.theirs / "web").symlink_to("drafts")
    assert "link" in faults(site)


def test_a_draft_with_mixed_line_endings_passes_once_git_has_evened_them(site):
    site.they_push({".gitattributes": "* text=auto\n"})
    site.publish("One.\r\n\r\nTwo.\n", "new")
    git(site.theirs, "pull")
    assert faults(site, ref="origin/main~") == ""


def test_an_older_contract_is_not_replayed_over_a_correction_or_a_withdrawal(site):
    second = {PAGE: SECOND, CONTRACT: site.on("main", CONTRACT)}
    site.publish(THIRD, "en/fees")
    third = {PAGE: THIRD, CONTRACT: site.on("main", CONTRACT)}
    git(site.theirs, "pull")
    assert "older" in faults(site, second)

    site.withdraw("en/fees")
    withdrawn = {PAGE: None, CONTRACT: site.on("main", CONTRACT)}
    git(site.theirs, "pull")
    assert faults(site, ref="origin/main~") == ""
    assert "older" in faults(site, third)
    assert "withdrawn" in faults(site, {PAGE: THIRD})
    assert "contract was changed or removed" in faults(site, {CONTRACT: None})

    site.approve(site.command("restore", "en/fees", "--version", 3), "It was right.")
    git(site.theirs, "pull")
    assert faults(site, ref="origin/main~") == ""
    assert "older" in faults(site, withdrawn)


def test_the_changes_own_settings_are_not_trusted(site):
    settings = (site.theirs / "ruleproof.toml").read_text()
    assert faults(site, {PAGE: THIRD, "ruleproof.toml": settings.replace('"docs"', '"rules"')})
    assert faults(site, {PAGE: THIRD, "rules.yaml": f"rules: [{{id: X, source: {PAGE}}}]"})
    write(site.theirs, {PAGE: THIRD})
    (site.theirs / "library").symlink_to("docs/en")
    assert faults(site)
    shutil.rmtree(site.theirs / "docs")
    (site.theirs / "docs").symlink_to("rules")
    assert faults(site)

    site.they_push({"ruleproof.toml": '[publish]\nfolder = "docs"\n'})
    assert faults(site, {PAGE: THIRD, "ruleproof.toml": settings.replace('"docs"', '"rules"')})


@pytest.mark.door("new-key")
def test_a_new_key_counts_once_it_is_on_the_live_branch(site, monkeypatch):
    (old,) = site.office.workspace.settings.publish.public_keys
    assert site.office.cli("new-key").returncode == 0
    both = (site.root / "ruleproof.toml").read_text()
    write(site.root, {"ruleproof.toml": both.replace(f'"{old}", ', "")})
    site.publish(THIRD, "en/fees")
    git(site.theirs, "pull")
    assert "not signed" in faults(site, {"ruleproof.toml": both}, ref="origin/main~")

    site.they_push({"ruleproof.toml": both})
    keys = site.root / ".ruleproof/signing-keys"
    private = keys.read_text().split()
    assert keys.stat().st_mode & 0o077 == 0
    keys.unlink()
    job = site.approve(site.run(SECOND, "en/fees"))
    assert (job.state, "RULEPROOF_SIGNING_KEY" in job.error) == ("failed", True)
    monkeypatch.setenv("RULEPROOF_SIGNING_KEY", private[-1])
    site.command("resume", job.id)
    git(site.theirs, "pull")
    assert faults(site, ref="origin/main~") == ""
    assert not any(key in git(site.remote, "log", "-p") for key in private)


def test_an_unknown_commit_is_an_error_and_no_pass(site):
    with pytest.raises(InputError, match="fetch-depth"):
        site.cli("verify", "--since", "nowhere")


@pytest.mark.parametrize(("file", "code"), [("README.md", 0), (PAGE, 1)])
def test_the_action_verifies_a_pull_request_and_not_what_others_merged(site, tmp_path, file, code):
    lagging = git(site.theirs, "rev-parse", "HEAD").strip()
    site.they_push({"docs/en/about.md": "Forced in by an administrator.\n"})
    git(site.theirs, "switch", "--detach", lagging)
    commit(site.theirs, {file: THIRD})
    tip = git(site.theirs, "rev-parse", "HEAD").strip()
    git(site.theirs, "switch", "--detach", "main")
    git(site.theirs, "merge", "--no-ff", "-m", "Merge", tip)

    done = run_check(site.theirs, tmp_path, PATHS="docs", VERIFY="true", SINCE=lagging, BASE=lagging, TIP=tip)
    assert (done.returncode, f"Without approval: {code}." in done.stdout) == (code, True)


def test_a_page_keeps_its_byte_order_mark_and_the_contract_covers_that(site):
    site.they_push({PAGE: f"\ufeff{SECOND}"})
    site.publish(THIRD, "en/fees")
    git(site.theirs, "pull")
    assert (site.on("main", PAGE), faults(site, ref="origin/main~")) == (f"\ufeff{THIRD}", "")
    assert "not the text" in faults(site, {PAGE: THIRD})


def test_a_notebook_is_checked_and_approved_as_it_is(site):
    def saved(words):
        cells = [{"cell_type": "markdown", "source": ["# The fee\n", words]}]
        write(site.root, {"sums.ipynb": (text := json.dumps({"cells": cells}, indent=1))})
        return text

    site.office.rules(
        forbid("A", "guaranteed", risk="L2"), rule("R", check=[{"replace": {"fee": 'a "fee"'}}])
    )
    text = saved("It is guaranteed.")
    job = site.command("run", "--draft", "sums.ipynb", "--name", "sums")
    assert (job.request.held, job.text) == (("A",), text)
    with pytest.raises(RefusedError, match="Supply the whole file"):
        site.cli("revise", job.request.id, "--reason", "Mend it.")
    text = saved("It is likely.")
    job = site.command("revise", job.request.id, "--reason", "Mended.", "--file", "sums.ipynb")
    assert "checked as plain text" in site.shown(job)
    site.approve(job)
    git(site.theirs, "pull")
    assert (site.on("main", "docs/sums.ipynb"), faults(site, ref="origin/main~")) == (text, "")
    assert "not the text" in faults(site, {"docs/sums.ipynb": saved("It is certain.")})
    assert site.command("run", "--name", "sums").text == text
    with pytest.raises(InputError, match="another format"):
        site.cli("run", "--draft", "sums.ipynb", "--name", "en/fees")

    site.withdraw("sums")
    git(site.theirs, "pull")
    assert faults(site, ref="origin/main~") == ""
