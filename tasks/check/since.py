"""The documents of a Git repository as they were when this branch left another."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from rule_pool.documents import Document, read_document
from rule_pool.system.errors import InputError


class Since:
    def __init__(self, ref: str, folder: Path) -> None:
        self._top = folder
        self._top = Path(os.fsdecode(self._git("rev-parse", "--show-toplevel").rstrip(b"\n"))).resolve()
        try:
            self._commit = self._git("merge-base", "--end-of-options", ref, "HEAD").decode().strip()
        except InputError:
            hint = "Check its name. A shallow clone lacks history: on GitHub, check out with fetch-depth: 0."
            raise InputError(f"Git finds no commit that {ref} shares with HEAD.", hint=hint) from None
        self._earlier = {name: name for name in self._list("ls-tree", "-r", "--name-only")}
        self._changed: set[str] = set()
        changes = iter(self._list("diff", "--name-status", "--find-renames"))
        for status in changes:
            self._changed.add(name := next(changes))
            if status.startswith("R"):
                self._changed.add(renamed := next(changes))
                self._earlier[renamed] = name

    def is_unchanged(self, file: Path) -> bool:
        return (name := self._name(file)) in self._earlier and name not in self._changed

    def earlier_path(self, file: Path) -> Path:
        return self._top / self._earlier[self._name(file)]

    def earlier(self, file: Path, encoding: str | None) -> Document | None:
        """`None` for a file that is new, or could not be read then."""
        if not (name := self._earlier.get(self._name(file))):
            return None
        with TemporaryDirectory() as folder:
            copy = Path(folder, Path(name).name)
            copy.write_bytes(self._git("cat-file", "--filters", f"{self._commit}:{name}"))
            try:
                return read_document(copy, encoding)
            except InputError:
                return None

    def _name(self, file: Path) -> str:
        return Path(os.path.relpath(file.resolve(), self._top)).as_posix()

    def _list(self, *command: str) -> list[str]:
        return os.fsdecode(self._git(*command, "-z", self._commit, "--")).split("\0")[:-1]

    def _git(self, *arguments: str) -> bytes:
        try:
            done = subprocess.run(["git", *arguments], cwd=self._top, capture_output=True, check=False)
        except OSError as error:
            raise InputError(f"Cannot run Git: {error.strerror}.", hint="--since needs it.") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ").partition("\n")[0]
            raise InputError(f"Git says: {said}.", where=self._top, hint="Outside Git, use --baseline.")
        return done.stdout
