"""Running the git program, which is never left waiting for a person."""

import os
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from rule_pool.system.errors import InputError, ServiceError
from rule_pool.system.secrets import redact

_NO_PROMPT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
AUTHOR = tuple(
    word
    for role in ("author", "committer")
    for word in ("-c", f"{role}.name=Ruleproof", "-c", f"{role}.email=ruleproof@ruleproof.invalid")
)
"""Options for a commit. The account that pushes is often the approver's, and a commit is public."""


class GitError(ServiceError):
    """Git could not be run, or said no."""


class Output(NamedTuple):
    data: bytes
    said: str
    """On standard error."""

    @property
    def line(self) -> str:
        return os.fsdecode(self.data).removesuffix("\n")

    @property
    def names(self) -> list[str]:
        """Of a command that was given `-z`."""
        return os.fsdecode(self.data).split("\0")[:-1]


def git(
    folder: Path,
    *arguments: str,
    given: bytes = b"",
    env: Mapping[str, str] = {},
    timeout: float | None = None,
) -> Output:
    """In a session of its own, so that ssh finds no terminal to ask at. A pipe would wait for ssh's daemons."""
    inherited = dict(os.environ)
    # As in a hook, where git would take `folder` for the repository's top.
    if "GIT_WORK_TREE" not in inherited:
        inherited.pop("GIT_DIR", None)
    with TemporaryFile() as out, TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                ["git", *arguments],
                cwd=folder,
                env={**inherited, **_NO_PROMPT, **env},
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=errors,
                start_new_session=True,
            )
        except OSError as error:
            raise GitError(f"Cannot run Git: {error.strerror}.", where=folder) from None
        try:
            process.communicate(given, timeout)
        except subprocess.TimeoutExpired:
            raise GitError(f"Git did not end in {timeout:g} s.", where=folder) from None
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        out.seek(0)
        errors.seek(0)
        data, said = out.read(), redact(errors.read().decode(errors="replace"))
    if process.returncode:
        lines = (line.removeprefix("fatal: ") for line in said.splitlines() if not line.startswith("hint:"))
        raise GitError(f"Git says: {' '.join(' '.join(lines).split())[:500].rstrip('.')}.", where=folder)
    return Output(data, said)


def top_of(path: Path) -> Path:
    """The repository that holds a path, which need not exist."""
    nearest = next(folder for folder in (path, *path.parents) if folder.is_dir())
    return Path(git(nearest, "rev-parse", "--show-toplevel").line).resolve()


def merge_base(top: Path, ref: str, *heads: str) -> str:
    try:
        return git(top, "merge-base", "--end-of-options", ref, *heads).line
    except GitError:
        hint = "Check its name. A shallow clone lacks history: on GitHub, check out with fetch-depth: 0."
        raise InputError(f"Git finds no commit that {ref} shares with HEAD.", hint=hint) from None


def blob(top: Path, commit: str, path: Path) -> bytes | None:
    """A file as a commit has it, if it does."""
    name = path.relative_to(top).as_posix()
    entry = git(top, "--literal-pathspecs", "ls-tree", commit, "--", name).line.split()
    return git(top, "cat-file", "blob", entry[2]).data if entry[1:2] == ["blob"] else None
