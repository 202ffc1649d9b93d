"""A workspace that workers clone from git. What counts is on origin, and the service's own clone follows it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

from rule_pool.system.errors import InputError, ServiceError
from rule_pool.system.git import AUTHOR, GitError, git, top_of
from rule_pool.system.layout import STATE_FOLDER
from rule_pool.workspace import Workspace

_MARK = "from-git"
_PUSHES = 3
_PUSH_SECONDS = 20
"""Nobody else writes to the ledger meanwhile."""
_PLAINLY = (*AUTHOR, "-c", "commit.gpgSign=false", "-c", f"core.hooksPath={os.devnull}")
"""As a page is published: unsigned, and with no hook but the push's."""


def mark_as_cloned(workspace: Workspace, is_cloned: bool) -> None:
    """It is a file, so that commands which are run in this clone know it too."""
    if is_cloned:
        (workspace.private_folder() / _MARK).touch()
    else:
        (workspace.state / _MARK).unlink(missing_ok=True)


def follow_origin(workspace: Workspace) -> None:
    with _alone(workspace):
        git(workspace.root, "pull", "--ff-only", "--no-rebase", timeout=workspace.settings.publish.timeout)


def require_pushed(workspace: Workspace) -> None:
    """A new file counts only where it is read without being named. A log is no change."""
    if not (workspace.state / _MARK).exists():
        return
    top, folders = top_of(workspace.root), ("library", "cases")
    edited = git(top, "diff", "-z", "--name-only", "@{upstream}", "--").names
    new = git(workspace.root, "ls-files", "-z", "--full-name", "--others", "--exclude-standard", *folders)
    if names := edited + new.names:
        raise InputError("Workers lack the changes made here.", where=top / names[0], hint="Commit and push.")


@contextmanager
def changing(workspace: Workspace, subject: str) -> Iterator[Workspace]:
    """The workspace in which to change rules or cases. If workers clone it, the change is pushed or not made.

    It is made in a copy, so that no answer is held against rules which the workers lack.
    """
    if not (workspace.state / _MARK).exists():
        yield workspace
        return
    root, folder = workspace.root, workspace.state / "change"
    with _alone(workspace), ExitStack() as stack:  # so that each change builds on the last
        follow_origin(workspace)
        shutil.rmtree(folder, ignore_errors=True)  # a killed process leaves it
        git(root, *_PLAINLY, "worktree", "add", "--force", "--force", "--detach", str(folder), "@{upstream}")
        stack.callback(git, root, "worktree", "remove", "--force", str(folder))
        copy = Workspace(folder / git(root, "rev-parse", "--show-prefix").line)
        with workspace.ledger.writing() as copy.ledger:
            yield copy
            _push(folder, git(root, "symbolic-ref", "HEAD").line, subject)
        with suppress(GitError):  # the change stands, and the service tries again
            follow_origin(workspace)


def _alone(workspace: Workspace) -> BaseFileLock:
    return FileLock(workspace.private_folder() / "origin.lock", is_singleton=True)


def _push(folder: Path, branch: str, subject: str) -> None:
    git(folder, "add", "--all")
    for name in git(folder, "ls-files", "-z", "--others").names:
        if STATE_FOLDER not in Path(name).parts:
            what = "Git ignores this file, so workers would lack it. Nothing has changed."
            raise InputError(what, where=name, hint="Take it out of .gitignore.")
    if not git(folder, "diff", "--cached", "--name-only").data:
        return
    try:
        git(folder, *_PLAINLY, "commit", "--message", subject)
        for tries_left in reversed(range(_PUSHES)):  # workers publish to the same branch
            git(folder, *_PLAINLY, "pull", "--rebase", "origin", branch, timeout=_PUSH_SECONDS)
            with suppress(GitError) if tries_left else nullcontext():
                git(folder, "push", "origin", f"HEAD:{branch}", timeout=_PUSH_SECONDS)
                return
    except GitError as error:
        hint = "Try again. If the branch is protected, make the change in a pull request."
        what = "It could not be pushed, so nothing has changed."
        raise ServiceError(f"{what} {error.what}", hint=hint) from None
