"""A site's repository with a bare remote, whose clone is also the workspace, and a colleague's clone."""

import json
import os
import subprocess

from tests.support.desk import Desk
from tests.support.office import forbid

FEES = "---\ntitle: Fees\n---\n\n# Fees\n\nThe fee is $50.\n\n![A chart](chart.png)\n"
PAGES = {
    "docs/en/fees.md": FEES,
    "docs/en/chart.png": "A picture.",
    "docs/en/about.md": "We opened in 2019. Profit is guaranteed.\n",
    "docs/zh/about.md": "我们于2018年开业。\n",
}
_PERSON = {f"GIT_{role}_{key}": "mei" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}


def git(folder, *words):
    done = subprocess.run(
        ["git", *map(str, words)], cwd=folder, env=os.environ | _PERSON, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def write(folder, files):
    """None removes a file."""
    for name, text in files.items():
        (file := folder / name).parent.mkdir(parents=True, exist_ok=True)
        file.unlink() if text is None else file.write_bytes(text.encode())


def commit(folder, files=None):
    write(folder, files or {})
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "-m", "Edit")


class Site(Desk):
    def __init__(self, office, cli, monkeypatch):
        super().__init__(
            office.settings(models=False).rules(forbid("A", "guaranteed", risk="L2")), cli, monkeypatch
        )
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        self.root, self.remote, self.theirs = (
            office.root.with_name(one) for one in ("office", "remote", "theirs")
        )

    def adopt(self, *options, pages=None):
        write(self.root, pages or {})
        return json.loads(self.cli("adopt", "docs", *options, "--json").stdout)

    def set(self, toml):
        with (self.root / "ruleproof.toml").open("a") as settings:
            settings.write(f"\n{toml}\n")

    def with_git(self, settings="", pages=PAGES):
        self.adopt(pages=pages)
        self.set(f"[publish.git]\n{settings}")
        git(self.root, "init", "--bare", "-b", "main", self.remote)
        git(self.root, "init", "-b", "main")
        git(self.root, "remote", "add", "origin", self.remote)
        commit(self.root, {".gitignore": "draft.md\n"})
        git(self.root, "push", "origin", "main")
        git(self.root, "clone", self.remote, self.theirs)
        return self

    def they_push(self, files=None):
        git(self.theirs, "pull", "--rebase")
        commit(self.theirs, files)
        git(self.theirs, "push", "origin", "main")

    def on(self, branch, file):
        return git(self.remote, "show", f"{branch}:{file}")

    def log(self, branch="main"):
        return git(self.remote, "log", "--format=%s", branch).splitlines()

    def hook(self, name, script):
        """One of the remote's. With no script, it is taken away."""
        write(self.remote, {f"hooks/{name}": script and f"#!/bin/sh\n{script}\n"})
        if script:
            (self.remote / "hooks" / name).chmod(0o755)


def with_origin(office, remote):
    """The workspace is a folder in its repository."""
    top = office.root.parent
    git(top, "init", "--bare", "--initial-branch=main", remote)
    git(top, "init", "--initial-branch=main")
    git(top, "remote", "add", "origin", remote.as_uri())
    commit(top)
    git(top, "push", "--set-upstream", "origin", "main")
