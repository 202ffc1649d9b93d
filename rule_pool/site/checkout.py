"""Our own copy of the site's live branch. It stands in for the user's working tree, which we never touch."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from rule_pool.settings.publish import Git
from rule_pool.system.errors import InputError
from rule_pool.system.files import digest, write_text
from rule_pool.system.git import GitError, Output, git, top_of

_SETTINGS = ("core.sparseCheckout", "core.splitIndex", "core.fsmonitor", "submodule.recurse")
"""Turned off. They describe the user's working tree, and not ours."""
_OWN_NAME = "ruleproof-site"


class Checkout:
    """It shares the objects and settings of the user's repository, and so their credentials."""

    def __init__(self, site: Path, state: Path, settings: Git, timeout: float) -> None:
        self.settings, self._site, self._timeout = settings, site, timeout
        self._home = state / "git" / digest(str(site), settings.remote, settings.live_branch)[:8]
        self.folder = self._home / "live"
        self._refs = f"refs/ruleproof/{digest(str(self._home))[:8]}"

    @cached_property
    def top(self) -> Path:
        try:
            return top_of(self._site)
        except GitError as error:
            hint = "With [publish.git], the folder must be in a clone of the site's repository."
            raise InputError(error.what, where=self._site, hint=hint) from None

    @property
    def tip(self) -> str:
        """The commit that the copy holds."""
        return (self._home / "tip").read_text() if (self._home / "tip").exists() else self.refresh()

    def copy_of(self, path: Path) -> Path:
        """A path outside the repository stands for itself."""
        if path.is_relative_to(self._home) or not path.is_relative_to(self.top):
            return path
        _ = self.tip
        return self.folder / path.relative_to(self.top)

    def original_of(self, copy: Path) -> Path:
        return self.top / copy.relative_to(self.folder) if copy.is_relative_to(self.folder) else copy

    def refresh(self) -> str:
        with self._alone():
            tip, known = self.fetch(self.settings.live_branch), self._home / "tip"
            if not (known.exists() and known.read_text() == tip and self.folder.is_dir()):
                known.unlink(missing_ok=True)
                self.folder.mkdir(exist_ok=True)
                self.in_copy("read-tree", "--reset", "-u", tip, index=self._home / "index")
                write_text(known, tip)
        return tip

    def fetch(self, branch: str) -> str:
        """Its last commit. The user's own record of the remote stays, since their next forced push relies on it."""
        ref = f"{self._refs}/{'live' if branch == self.settings.live_branch else 'other'}"
        quietly = "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-maintenance"
        with self._alone():
            (self.top / self.run("rev-parse", "--git-path", f"{ref}.lock").line).unlink(missing_ok=True)
            self.remote("fetch", *quietly, "--refmap=", self.settings.remote, f"+refs/heads/{branch}:{ref}")
            return self.run("rev-parse", ref).line

    def deepen(self) -> None:
        """A worker's clone has only the last commit, which seems to have added every page."""
        if self.run("rev-parse", "--is-shallow-repository").line == "true":
            options = "--unshallow", "--no-tags", "--refmap="
            self.remote("fetch", *options, self.settings.remote, self.settings.live_branch)

    def branches(self) -> dict[str, str]:
        """The last commit of each that the remote has."""
        lines = self.remote("ls-remote", "--heads", self.settings.remote).line
        return {name: commit for commit, name in re.findall(r"(\w+)\trefs/heads/(.+)", lines)}

    def push(self, branch: str, old: str, new: str) -> str:
        """Only if the branch is still at `old`. An empty commit is no branch. Returns what the server said.

        A remote of our own name keeps git from moving the user's record of the branch.
        """
        ref, env = f"refs/heads/{branch}", {"RULEPROOF_PUSH_URL": self.url}
        own = f"--config-env=remote.{_OWN_NAME}.url=RULEPROOF_PUSH_URL"
        only = "--no-follow-tags", "--recurse-submodules=no", f"--force-with-lease={ref}:{old}"
        return self.remote(own, "push", *only, _OWN_NAME, f"{new}:{ref}", env=env).said

    @cached_property
    def url(self) -> str:
        return self.run("remote", "get-url", "--push", "--", self.settings.remote).line

    def remote(self, *arguments: str, env: Mapping[str, str] = {}) -> Output:
        try:
            return git(self.top, *arguments, env=env, timeout=self._timeout)
        except GitError as error:
            hint = "Check [publish.git], and that git can fetch and push here without asking for a password."
            raise GitError(error.what, where=self.settings.remote, hint=hint) from None

    def run(self, *arguments: str, given: bytes = b"") -> Output:
        return git(self.top, "--literal-pathspecs", *arguments, given=given)

    def in_copy(self, *arguments: str, index: Path, given: bytes = b"") -> Output:
        """With the copy as its working tree, so that the live branch's attributes hold."""
        env = {
            "GIT_DIR": self._git_folder,
            "GIT_WORK_TREE": str(self.folder),
            "GIT_INDEX_FILE": str(index),
            "GIT_LFS_SKIP_SMUDGE": "1",
        }
        options = (word for setting in _SETTINGS for word in ("-c", f"{setting}=false"))
        return git(
            self.folder, *options, "-c", f"core.hooksPath={os.devnull}", *arguments, given=given, env=env
        )

    @cached_property
    def _git_folder(self) -> str:
        return self.run("rev-parse", "--absolute-git-dir").line

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Our lock dies with its process, and git's would not."""
        self._home.mkdir(parents=True, exist_ok=True)
        with FileLock(self._home / "lock", is_singleton=True) as lock:
            if lock.lock_counter == 1:
                (self._home / "index.lock").unlink(missing_ok=True)
            yield
