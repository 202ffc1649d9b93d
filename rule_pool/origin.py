"""A workspace that workers clone from git. What counts is on origin, and the service's own clone follows it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from rule_pool.system.errors import InputError, ServiceError
from rule_pool.system.git import AUTHOR, GitError, git
from rule_pool.workspace import Workspace

_MARK = "from-git"
_PUSHES = 3
_PUSH_SECONDS = 20
"""Nobody else writes to the ledger meanwhile."""


def mark_as_cloned(workspace: Workspace, is_cloned: bool) -> None:
    """It is a file, so that commands which are run in this clone know it too."""
    if is_cloned:
        (workspace.private_folder() / _MARK).touch()
    else:
        (workspace.state / _MARK).unlink(missing_ok=True)


def follow_origin(workspace: Workspace) -> None:
    with FileLock(workspace.private_folder() / "origin.lock"):
        git(workspace.root, "pull", "--ff-only", "--no-rebase", timeout=workspace.settings.publish.timeout)


def require_pushed(workspace: Workspace) -> None:
    """A new file counts only where it is read without being named. A log is no change."""
    if not (workspace.state / _MARK).exists():
        return
    edited = git(workspace.root, "diff", "-z", "--name-only", "--relative", "@{upstream}", "--").names
    new = git(workspace.root, "ls-files", "-z", "--others", "--exclude-standard", "library", "cases").names
    if names := edited + new:
        where = workspace.root / names[0]
        raise InputError("Workers lack the changes made here.", where=where, hint="Commit and push.")


@contextmanager
def changing(workspace: Workspace, subject: str) -> Iterator[Workspace]:
    """The workspace in which to change rules or cases. If workers clone it, the change is pushed or not made.

    It is made in a copy, so that no answer is held against rules which the workers lack.
    """
    if not (workspace.state / _MARK).exists():
        yield workspace
        return
    root = workspace.root
    follow_origin(workspace)
    with TemporaryDirectory() as folder, ExitStack() as stack:
        git(root, "worktree", "add", "--detach", folder, "@{upstream}")
        stack.callback(git, root, "worktree", "remove", "--force", folder)
        copy = Workspace(Path(folder, git(root, "rev-parse", "--show-prefix").line))
        with workspace.ledger.writing() as copy.ledger:
            yield copy
            _push(copy.root, git(root, "symbolic-ref", "HEAD").line, subject)
    with suppress(GitError):  # the change stands, and the service tries again
        follow_origin(workspace)


def _push(folder: Path, branch: str, subject: str) -> None:
    git(folder, "add", "--all", ".")
    if not git(folder, "diff", "--cached", "--name-only").data:
        return
    try:
        git(folder, *AUTHOR, "commit", "--message", subject)
        for tries_left in reversed(range(_PUSHES)):  # workers publish to the same branch
            git(folder, *AUTHOR, "pull", "--rebase", "origin", branch, timeout=_PUSH_SECONDS)
            with suppress(GitError) if tries_left else nullcontext():
                git(folder, "push", "origin", f"HEAD:{branch}", timeout=_PUSH_SECONDS)
                return
    except GitError as error:
        hint = "Try again. If the branch is protected, make the change in a pull request."
        what = "It could not be pushed, so nothing has changed."
        raise ServiceError(f"{what} {error.what}", hint=hint) from None
