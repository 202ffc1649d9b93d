"""Publishing through a real bare remote."""

import json
import os
import signal
import time
from datetime import UTC, datetime
from itertools import count

import pytest

from gates.approval.answers import Ruling, answer
from rule_pool.ledger.events.jobs import Published
from rule_pool.origin import mark_as_cloned
from rule_pool.site import checkout
from rule_pool.system.errors import InputError, RefusedError
from tasks.stages.loop import follow_pull_requests
from tests.support.office import forbid
from tests.support.site import FEES, PAGES, commit, git, write

NEW = FEES.replace("50", "80")
BRANCHES = 'branch = "ruleproof/{name}"\nlive = "main"'
BRANCH, PUBLISHED = "ruleproof/en/fees", "Publish en/fees, version 2"
RETRACTED = "ruleproof/_retracted"


def their_things(site):
    """The user's working tree, index, branches and records of the remote."""
    refs = git(site.root, "for-each-ref", "refs/heads", "refs/remotes", "refs/tags", "refs/stash")
    return (
        refs,
        (site.root / ".git/index").read_bytes(),
        git(site.root, "--no-optional-locks", "diff", "HEAD"),
    )


def approved(site, text=NEW, name="en/fees"):
    """And not yet delivered."""
    job = site.run(text, name)
    return answer(site.office.workspace, job.request.id, Ruling("approve", "cli:editor"), datetime.now(UTC))


def test_each_approval_is_one_commit_and_the_users_clone_is_left_alone(site):
    site.with_git()
    write(site.root, {"docs/en/fees.md": "Half-done work.\n", "docs/staged.md": "Staged.\n"})
    git(site.root, "add", "docs/staged.md")
    before = their_things(site)

    job = site.run(NEW, "en/fees")
    assert "pushed as docs/en/fees.md to main at origin" in site.shown(job)
    assert "by hand" not in site.shown(job)
    assert (
        site.approve(job, "Private reason.").published.commit == git(site.remote, "rev-parse", "main").strip()
    )
    assert git(site.remote, "show", "--format=", "--name-only").split() == [
        "approvals/en/fees.contract.json",
        "docs/en/fees.md",
    ]
    assert site.on("main", "docs/en/fees.md") == NEW
    assert not any(word in git(site.remote, "show", "--format=fuller") for word in ("editor", "Private"))

    site.withdraw("en/fees")
    assert "docs/en/fees.md" not in git(site.remote, "ls-tree", "-r", "main")
    site.approve(site.command("restore", "en/fees", "--version", 1), "It was right.")
    assert site.on("main", "docs/en/fees.md") == FEES
    assert site.log() == ["Publish en/fees, version 3", "Withdraw en/fees, version 2", PUBLISHED, "Edit"]
    assert their_things(site) == before


def test_a_change_to_the_page_voids_the_request_and_the_recheck_sees_it(site):
    job = site.with_git().run(NEW, "en/fees")
    site.they_push({"docs/en/fees.md": f"{FEES}\nIt is guaranteed.\n", "docs/added.md": "Added.\n"})
    rechecked = json.loads(site.cli("recheck", "--json").stdout)
    assert "en/fees" in [one["name"] for one in rechecked["documents"] if one["edited_by_hand"]]
    assert rechecked["not_adopted"] == ["added.md"]
    site.voided(job, "destination")
    assert PUBLISHED not in site.log()
    assert site.adopt()["adopted"] == ["added"]


@pytest.mark.parametrize(("page", "state"), [("about", "published"), ("fees", "waiting")])
def test_a_persons_push_that_wins_the_race_is_kept(site, page, state):
    job = approved(site.with_git())
    commit(site.theirs, {f"docs/en/{page}.md": "Theirs.\n"})
    hook = site.root / ".git/hooks/pre-push"
    hook.write_text(f'#!/bin/sh\nrm "$0"; unset GIT_DIR; git -C {site.theirs} push origin main\n')
    hook.chmod(0o755)
    assert site.office.work(job).state == state
    assert site.on("main", f"docs/en/{page}.md") == "Theirs.\n"
    assert site.log().count(PUBLISHED) == (state == "published")


def test_a_refused_push_says_why_and_loses_nothing(site):
    site.with_git().hook("pre-receive", "echo This branch is protected.; exit 1")
    job = site.approve(site.run(NEW, "en/fees"))
    assert (job.state, "This branch is protected." in job.error) == ("failed", True)
    assert site.documents()["en/fees"]["version"] == 1
    site.hook("pre-receive", None)
    assert site.command("resume", job.id).state == site.command("resume", job.id).state == "published"
    assert site.log() == [PUBLISHED, "Edit"]


def test_a_remote_that_is_down_takes_the_answer_and_publishes_later(site):
    job = site.with_git().run(NEW, "en/fees")
    away = site.remote.rename(site.remote.with_name("away"))
    assert site.approve(job).state == "failed"
    away.rename(site.remote)
    assert site.command("resume", job.id).state == "published"


def test_a_remote_that_would_ask_for_a_password_is_not_waited_for(site, monkeypatch):
    job = approved(site.with_git())
    git(site.root, "remote", "set-url", "origin", "ssh://127.0.0.1/site")
    monkeypatch.setenv("GIT_SSH_COMMAND", "read password < /dev/tty; exit 1; :")
    job = site.office.work(job)
    assert (job.state, "without asking for a password" in job.error) == ("failed", True)


def killed_at(moment, site, job):
    """Deliver it in a child that dies before or after a git command that changes something. Whether it did."""
    if not (child := os.fork()):
        real, moments = checkout.git, count()

        def perhaps_die(words, *commands):
            if set(commands) & set(words) and next(moments) == moment:
                os.kill(os.getpid(), signal.SIGKILL)

        def mortal(*words, **given):
            perhaps_die(words, "fetch", "read-tree", "update-index", "commit-tree", "push")
            output = real(*words, **given)
            perhaps_die(words, "push", "--reset")
            return output

        checkout.git = mortal
        try:
            site.office.work(job)
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] == signal.SIGKILL


@pytest.mark.server
@pytest.mark.parametrize("settings", ["", BRANCHES])
def test_a_kill_at_each_step_publishes_once(site, settings):
    site.with_git(settings)
    for moment in count():
        job = approved(site, f"Text {moment}.\n", f"page{moment}")
        was_killed = killed_at(moment, site, job)
        job = site.office.work(job)
        if settings:
            git(site.remote, "update-ref", "refs/heads/main", job.offer.branch)
            job = site.command("resume", job.id)
        assert (job.state, site.on("main", f"docs/page{moment}.md")) == ("published", f"Text {moment}.\n")
        assert len(site.log()) - 1 == len(site.office.events(Published)) == moment + 1
        if not was_killed:
            break
    assert moment >= 7


def test_a_push_that_outlives_its_process_is_found_even_after_a_later_edit(site):
    job = approved(site.with_git())
    site.hook("pre-receive", f"kill -9 $(cat {site.root}/pid); sleep 0.2")
    if not (child := os.fork()):
        (site.root / "pid").write_text(str(os.getpid()))
        site.office.work(job)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
    while PUBLISHED not in site.log():
        time.sleep(0.05)
    site.hook("pre-receive", None)
    site.they_push({"docs/en/fees.md": "Theirs.\n"})
    assert site.office.work(job).state == "published"
    assert (site.log().count(PUBLISHED), site.on("main", "docs/en/fees.md")) == (1, "Theirs.\n")


def squash(site, branch=BRANCH):
    git(site.theirs, "pull", "--rebase")
    git(site.theirs, "merge", "--squash", f"origin/{branch}")
    commit(site.theirs)
    git(site.theirs, "push", "origin", "main")


def test_a_pull_request_counts_once_it_is_merged_and_no_history_is_rewritten(site):
    site.with_git(BRANCHES).hook("post-receive", "echo Visit https://example.org/site/pull/new/fees")
    job = site.approve(site.run(NEW, "en/fees"))
    assert (
        "Open a pull request at https://example.org/site/pull/new/fees" in site.cli("resume", job.id).stdout
    )
    assert (site.on(BRANCH, "docs/en/fees.md"), site.documents()["en/fees"]["version"]) == (NEW, 1)
    assert "expired" not in site.cli("inbox").stdout
    with pytest.raises(RefusedError, match="can still be merged"):
        site.cli("cancel", job.id)

    squash(site)
    assert site.documents()["en/fees"]["job"] == job.id
    job = site.approve(site.command("withdraw", "en/fees", "--reason", "It misled."))
    assert PUBLISHED in site.log(BRANCH)
    squash(site)
    assert site.command("resume", job.id).state == "withdrawn"


@pytest.mark.parametrize("change", ["closed", "rule", "page", "altered"])
def test_a_pull_request_that_no_longer_stands_is_taken_back_and_asked_anew(site, change):
    job = site.approve(site.with_git(BRANCHES).run(NEW, "en/fees"))
    offered = git(site.remote, "rev-parse", BRANCH).strip()
    git(site.theirs, "fetch")
    if change == "closed":
        git(site.remote, "branch", "-D", BRANCH)
    elif change == "rule":
        site.office.rules(forbid("A", "certain", risk="L2"))
    else:
        contract = {"approvals/en/fees.contract.json": site.on(BRANCH, "approvals/en/fees.contract.json")}
        site.they_push({"docs/en/fees.md": "Theirs.\n"} | (contract if change == "altered" else {}))
    assert site.documents()["en/fees"]["version"] == 1
    assert site.command("resume", job.id).request.id == f"{job.id}-2"
    assert git(site.remote, "branch", "--format=%(refname:short)").split() == ["main", RETRACTED]

    def verified(commit):
        git(site.theirs, "fetch")
        git(site.theirs, "switch", "--detach", commit)
        return site.cli("--workspace", site.theirs, "verify", "--since", "origin/main")

    assert "approval lapsed" in verified(offered).stdout
    site.approve(site.job(job.id), "It still holds.")
    assert verified(f"origin/{BRANCH}").exit_code == 0


@pytest.mark.parametrize("part", ["--single-branch", "--depth=2"])
def test_a_partial_clone_passes_no_lapsed_approval(site, tmp_path_factory, part):
    def verified():
        return site.cli("--workspace", clone, "verify", "--since", "HEAD~").stdout

    job = site.approve(site.with_git(BRANCHES).run(NEW, "en/fees"))
    git(site.remote, "branch", "--move", BRANCH, "again")
    git(clone := tmp_path_factory.mktemp("ci"), "clone", part, "--branch=again", site.remote.as_uri(), ".")
    assert "Approved." in verified()
    site.command("resume", job.id)
    assert "approval lapsed" in verified()
    git(clone, "remote", "set-url", "origin", clone / "nowhere")
    with pytest.raises(InputError, match="lacks the list"):
        verified()


def test_a_rule_that_the_workers_lack_costs_no_pull_request_its_branch(site):
    job = site.approve(site.with_git(BRANCHES).run(NEW, "en/fees"))
    git(site.root, "branch", "--set-upstream-to", "origin/main")
    mark_as_cloned(site.office.workspace, True)
    site.office.rules(forbid("A", "certain", risk="L2"))
    with pytest.raises(InputError, match="Workers lack"):
        follow_pull_requests(site.office.workspace)
    assert (site.on(BRANCH, "docs/en/fees.md"), site.job(job.id).offer) == (NEW, job.offer)

    commit(site.root)
    git(site.root, "push")
    follow_pull_requests(site.office.workspace)
    assert BRANCH not in git(site.remote, "branch")


@pytest.mark.parametrize("said", ["revise", "reject"])
def test_a_pull_request_under_earlier_settings_blocks_nothing_once_it_is_answered_for(site, said):
    job = site.approve(site.with_git(BRANCHES).run(NEW, "en/fees"))
    settings = site.root / "ruleproof.toml"
    settings.write_text(settings.read_text().replace(BRANCHES, ""))
    job = site.command(said, site.command("resume", job.id).request.id, "--reason", "It was not merged.")
    assert site.adopt()["left"] == []
    assert git(site.remote, "branch", "--format=%(refname:short)").split() == ["main", RETRACTED]
    assert site.log() == ["Edit"]
    assert site.approve(job if job.request else site.run(NEW, "en/fees")).state == "published"


def test_a_branch_whose_commit_a_person_has_amended_is_not_deleted(site):
    job = site.approve(site.with_git(BRANCHES).run(NEW, "en/fees"))
    git(site.theirs, "fetch")
    git(site.theirs, "switch", BRANCH)
    write(site.theirs, {"docs/en/chart.png": "A new picture."})
    git(site.theirs, "commit", "--all", "--amend", "--no-edit")
    git(site.theirs, "push", "--force")
    site.office.rules(forbid("A", "certain", risk="L2"))
    assert "Someone else has committed" in site.approve(site.command("resume", job.id)).error
    assert site.on(BRANCH, "docs/en/chart.png") == "A new picture."


def test_a_merge_that_drops_the_change_publishes_nothing(site):
    site.approve(site.with_git(BRANCHES).run(NEW, "en/fees"))
    git(site.theirs, "fetch")
    git(site.theirs, "merge", "--strategy=ours", "-m", "Merge", f"origin/{BRANCH}")
    git(site.theirs, "push")
    assert site.documents()["en/fees"]["version"] == 1


def test_inside_a_git_hook_the_page_still_goes_to_its_folder(site, monkeypatch):
    site.with_git()
    with monkeypatch.context() as hook:
        hook.setenv("GIT_DIR", str(site.root / ".git"))
        site.publish(NEW, "en/fees")
    assert site.on("main", "docs/en/fees.md") == NEW


def test_a_page_that_others_removed_or_renamed_does_not_come_back_unsaid(site):
    site.with_git(pages=PAGES | {"docs/old.md": "It is old.\n"})
    site.they_push({"docs/old.md": None, "docs/en/fees.md": None, "docs/en/fees.mdx": FEES})
    shown = site.shown(site.command("run", "--name", "old"))
    assert "Approving puts it back" in shown and "stays as it is" not in shown
    with pytest.raises(InputError, match=r"has this page as fees\.mdx"):
        site.run(NEW, "en/fees")


def test_any_name_gets_a_branch(site):
    git(site.with_git(BRANCHES).remote, "branch", "修改\u3000费用")
    names = "guide", "guide/start", "two words", "费用.lock", "_retracted"
    branches = {site.approve(site.run("A text.\n", name)).offer.branch for name in names}
    assert len(branches - {RETRACTED}) == len(names)


def test_the_repositorys_attributes_and_modes_are_kept(site):
    crlf = FEES.replace("\n", "\r\n")
    site.with_git(pages=PAGES | {".gitattributes": "*.md text eol=crlf\n", "docs/en/fees.md": crlf})
    (site.theirs / "docs/en/fees.md").chmod(0o755)
    commit(site.theirs)
    site.they_push()
    site.publish(NEW, "en/fees")
    git(site.theirs, "pull")
    assert (site.on("main", "docs/en/fees.md"), git(site.theirs, "status", "--short")) == (NEW, "")
    assert git(site.remote, "ls-tree", "main", "docs/en/fees.md").startswith("100755")
    assert site.cli("--workspace", site.theirs, "verify", "--since", "HEAD~").exit_code == 0


def test_a_link_on_the_live_branch_is_not_written_through(site):
    site.with_git()
    (site.theirs / "docs/out").symlink_to("..")
    site.they_push()
    with pytest.raises(InputError, match="is a link"):
        site.run("A text.\n", "out/README")
