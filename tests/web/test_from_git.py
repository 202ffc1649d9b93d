"""The page of a workspace that workers clone: what it changes reaches them, or is not changed."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from rule_pool.ledger.events.evolution import Change
from rule_pool.origin import mark_as_cloned
from tasks.evolution.proposals import Idea, open_proposal, proposals
from tests.support.office import forbid, rule
from tests.support.site import commit, git, with_origin, write
from tests.web.team import propose_a_word


@pytest.fixture
def origin(team, tmp_path_factory):
    team.rules(forbid("HYPE", "revolutionary"), rule("KIND"))
    with_origin(team, remote := tmp_path_factory.mktemp("origin"))
    mark_as_cloned(team.workspace, True)
    return remote


def hook(folder, name, script):
    (file := folder / "hooks" / name).write_text(f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)


def assert_level_with(origin, team):
    assert git(team.root, "status", "--porcelain") == ""
    assert git(team.root, "rev-parse", "HEAD") == git(origin, "rev-parse", "main")
    assert len(git(team.root, "worktree", "list").splitlines()) == 1


def test_each_change_is_pushed_and_names_nobody(team, origin, visitor):
    mei, shown = visitor(), {"version": team.workspace.rules[1].version}
    git(team.root, "worktree", "add", "--lock", "--detach", ".ruleproof/change")  # as a kill leaves it
    git(team.root, "config", "commit.gpgSign", "true")
    hook(team.root.parent / ".git", "pre-commit", "exit 1")
    propose_a_word(team, "HYPE", "kettle")
    mei.post("/proposals/p1", data={"answer": "accept"})
    mei.post("/rules/KIND/teach", data=shown | {"sentence": "You fool.", "label": "breaks"})
    assert "is saved" in mei.post("/rules/KIND/confirm", data=shown | {"answer": "yes"}).text
    assert git(origin, "log", "-2", "--format=%an: %s").splitlines() == [
        "Ruleproof: Add cases of rule KIND",
        "Ruleproof: Accept proposal p1",
    ]
    assert "kettle" in (team.root / "rules.yaml").read_text()
    assert "You fool." in (team.root / "cases/KIND.jsonl").read_text()
    assert_level_with(origin, team)


def teach(client, team, sentence):
    form = {"version": team.workspace.rules[1].version, "sentence": sentence, "label": "breaks"}
    return client.post("/rules/KIND/teach", data=form).text


def test_two_people_teach_at_once(team, origin, visitor):
    hook(origin, "pre-receive", "sleep 0.3")
    with ThreadPoolExecutor() as pool:
        list(pool.map(teach, [visitor("mei"), visitor("tom")], [team] * 2, ["You fool.", "You oaf."]))
    assert len((team.root / "cases/KIND.jsonl").read_text().splitlines()) == 2
    assert_level_with(origin, team)


def test_cases_that_git_ignores_are_not_said_to_be_saved(team, origin, visitor):
    commit(team.root, {".gitignore": "cases/\n"})
    git(team.root, "push")
    said = teach(visitor(), team, "You fool.")
    assert "Git ignores this file" in said and "You fool." in said


def test_a_rulebook_beside_the_workspace_is_pushed_too(team, origin, visitor):
    manifest = "rules: [{id: KIND, source: ../style.md#kind}]"
    commit(team.root, {"../style.md": "## Kind\n\nBe kind.\n", "rules.yaml": manifest})
    git(team.root, "push")
    idea = Idea("reword", "KIND", "Reword", (), Change(rule_id="KIND", text="Insult nobody."))
    open_proposal(team.workspace, idea, datetime.now(UTC))
    visitor().post("/proposals/p1", data={"answer": "accept"})
    assert "Insult nobody." in git(origin, "show", "main:style.md")


def test_a_commit_that_gets_there_first_is_kept(team, origin, visitor, tmp_path_factory):
    git(worker := tmp_path_factory.mktemp("worker"), "clone", origin, ".")
    commit(worker, {"page.md": "Published meanwhile."})
    hook(team.root.parent / ".git", "pre-push", f"unset GIT_DIR; git -C {worker} push --quiet; rm $0")
    propose_a_word(team, "HYPE", "kettle")
    visitor().post("/proposals/p1", data={"answer": "accept"})
    assert git(origin, "log", "-2", "--format=%s").splitlines() == ["Accept proposal p1", "Edit"]
    assert (team.root.parent / "page.md").exists()
    assert_level_with(origin, team)


def test_a_protected_branch_leaves_the_rules_and_the_proposal_as_they_were(team, origin, visitor):
    hook(origin, "pre-receive", "echo Protected branch; exit 1")
    propose_a_word(team, "HYPE", "kettle")
    said = (mei := visitor()).post("/proposals/p1", data={"answer": "accept"}).text
    assert "nothing has changed" in said and "Protected branch" in said
    assert [one.state for one in proposals(team.workspace.ledger)] == ["open"]
    assert "kettle" not in (team.root / "rules.yaml").read_text()
    assert_level_with(origin, team)

    hook(origin, "pre-receive", "true")
    mei.post("/proposals/p1", data={"answer": "accept"})
    assert "kettle" in (team.root / "rules.yaml").read_text()


@pytest.mark.parametrize("name", ["rules.yaml", "library/new.md"])
def test_an_edit_that_workers_lack_voids_no_request(team, origin, visitor, name):
    job = team.run(draft="It works.")
    write(team.root, {"library/new.md": "A source.", "web.log": ""})
    team.rules(forbid("HYPE", "kettle"))
    if name != "rules.yaml":
        git(team.root, "commit", "--all", "-m", "Edit")
        git(team.root, "push")
    form = {"request": job.request.id, "answer": "reject", "reason": "No."}
    said = (mei := visitor()).post(f"/jobs/{job.id}/answer", data=form).text
    assert "Workers lack" in said and name in said and team.work(job).request == job.request
    assert "It works." in mei.get(f"/jobs/{job.id}").text

    git(team.root, "add", "library")
    git(team.root, "commit", "--all", "-m", "Edit")
    git(team.root, "push")
    assert "Workers lack" not in mei.post(f"/jobs/{job.id}/answer", data=form).text
    assert team.work(job).request != job.request
