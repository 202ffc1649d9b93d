"""Where an approved text goes without git: a folder, or the team's own command."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from gates.approval.replacing import contract_for, location_of
from rule_pool.facts import Delivery, Fact
from rule_pool.settings.publish import Publish, contract_beside
from rule_pool.site.pages import is_page
from rule_pool.system.errors import InputError, ServiceError
from rule_pool.system.files import digest, scratch_for, write_bytes
from rule_pool.system.secrets import given_to, redact
from rule_pool.system.validation import fold_name
from rule_pool.workspace import Workspace


@dataclass(frozen=True)
class Publication:
    text: str
    contract: str

    def write(self, file: Path, contract: Path, staging: Path | None = None) -> None:
        """The contract first, so that the text never stands without it."""
        write_bytes(contract, self.contract.encode(), staging=staging)
        write_bytes(file, self.text.encode(), staging=staging)


def check_place(file: Path) -> None:
    if not _nearest_above(file).is_dir():
        raise InputError(
            "Not a folder.", where=_nearest_above(file), hint="Move it, or set another under [publish]."
        )
    if file.parent.resolve() != file.parent:
        hint = "A name cannot lead out of the destination. Choose another."
        raise InputError("A folder in this name is a link.", where=file.parent, hint=hint)
    if file.is_symlink() or file.is_dir():
        raise InputError("A link or a folder has this name.", where=file, hint="Choose another name.")


def check_no_twin(file: Path) -> None:
    """Two such pages would share an address and a contract, or be one file on a Mac."""
    others = () if file.exists() or not file.parent.is_dir() else sorted(file.parent.iterdir())
    for other in others:
        if fold_name(other.stem) == fold_name(file.stem) and is_page(Path(other.name)):
            hint = "Run `ruleproof adopt` again, or choose another name."
            raise InputError(f"The site has this page as {other.name}, and not as {file.name}.", hint=hint)


def _nearest_above(file: Path) -> Path:
    return next(folder for folder in file.parents if folder.exists())


def remove_leftovers(file: Path, contract: Path) -> None:
    """What an attempt to publish this file leaves beside it, if its process is killed."""
    for leftover in (scratch_for(file), scratch_for(contract), _old_contract(file, contract)):
        leftover.unlink(missing_ok=True)


def _old_contract(file: Path, contract: Path) -> Path:
    return contract.with_name(f".{digest(file.name)[:12]}.old")


class Publisher(Protocol):
    """`publish` and `recover` return why the result is in doubt, or nothing once the text is known to be out.

    `roll_back` says whether it certainly is not out, and then leaves all as it was. Otherwise `recover` follows.
    """

    location: str

    def describe(self) -> Fact: ...
    def check(self) -> None: ...
    def publish(self, publication: Publication) -> Fact | None: ...
    def roll_back(self, publication: Publication) -> bool: ...
    def recover(self, publication: Publication) -> Fact | None: ...


class Folder:
    def __init__(self, workspace: Workspace, file: Path) -> None:
        self._file, self._contract = file, contract_for(workspace, file)
        self._old_contract, self._staging = _old_contract(file, self._contract), workspace.state
        self.location = location_of(workspace, file)
        self._is_a_site = bool(workspace.settings.publish.public_keys)

    def describe(self) -> Fact:
        kind = Delivery.WILL_REPLACE if self._file.exists() else Delivery.WILL_PUBLISH
        return kind(location=self.location)

    def check(self) -> None:
        for file in (self._file, self._contract):
            check_place(file)
            try:
                tempfile.TemporaryFile(dir=(nearest := _nearest_above(file))).close()
            except OSError as error:
                hint = "Allow it, or set another folder under [publish]."
                raise InputError(f"Cannot write here: {error.strerror}.", where=nearest, hint=hint) from None
        if self._is_a_site:
            check_no_twin(self._file)

    def publish(self, publication: Publication) -> Fact | None:
        """Two files cannot be replaced in one step, so the old contract is kept until the text is out."""
        remove_leftovers(self._file, self._contract)
        if self._contract.exists():
            shutil.copy2(self._contract, self._old_contract)
        publication.write(self._file, self._contract, self._staging)
        if not self._reads_back(publication):
            raise ServiceError("The file does not read back as it was written.", where=self._file)
        return self.recover(publication)

    def roll_back(self, publication: Publication) -> bool:
        """Renaming needs no free space, so this works on a full disk."""
        if self._reads_back(publication):
            return False
        if _holds(self._contract, publication.contract):
            if self._old_contract.exists():
                self._old_contract.replace(self._contract)
            else:
                self._contract.unlink()
        remove_leftovers(self._file, self._contract)
        return True

    def recover(self, publication: Publication) -> Fact | None:
        remove_leftovers(self._file, self._contract)
        return None

    def _reads_back(self, publication: Publication) -> bool:
        """Writes are atomic, so this settles it either way."""
        return _holds(self._file, publication.text) and _holds(self._contract, publication.contract)


def _holds(file: Path, text: str) -> bool:
    return file.is_file() and file.read_bytes() == text.encode()


class Command:
    def __init__(self, root: Path, settings: Publish, file_name: str) -> None:
        self._root, self._settings, self.location = root, settings, file_name

    def describe(self) -> Fact:
        # Its arguments may hold a token, so only the program is named.
        return Delivery.WILL_RUN(location=self.location, program=shlex.quote(self._settings.command[0]))

    def check(self) -> None:
        settings = self._settings
        for program, *_ in filter(None, (settings.command, settings.verify, settings.withdraw)):
            if not shutil.which(self._root / program if os.sep in program else program):
                hint = "Mend [publish] in ruleproof.toml. Each argument is its own item of the list."
                raise InputError(f"There is no program {program!r} to run.", hint=hint)

    def publish(self, publication: Publication) -> Fact | None:
        failure = self._run(self._settings.command, publication)
        doubt = Delivery.COMMAND(command="publish", result=failure or Delivery.ENDED_WELL())
        return self._read_back(publication, doubt) if failure or self._settings.verify else None

    def roll_back(self, publication: Publication) -> bool:
        """Never: a deploy may be half done, or not visible yet."""
        return False

    def recover(self, publication: Publication) -> Fact | None:
        return self._read_back(publication, Delivery.INTERRUPTED())

    def _read_back(self, publication: Publication, doubt: Fact) -> Fact | None:
        if not self._settings.verify:
            return Delivery.UNVERIFIED(doubt=doubt)
        failure = self._run(self._settings.verify, publication)
        return failure and Delivery.VERIFY_FAILED(doubt=doubt, result=failure)

    def _run(self, template: Sequence[str], publication: Publication) -> Fact | None:
        """How the command failed, or nothing."""
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
            file = Path(folder, self.location)
            publication.write(file, contract := contract_beside(file))
            values = {"file": file, "contract": contract, "name": self.location.removesuffix(file.suffix)}
            arguments = [
                re.sub(r"\{(file|contract|name)\}", lambda m: str(values[m[1]]), a) for a in template
            ]
            try:
                process = subprocess.Popen(
                    arguments,
                    cwd=self._root,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
                code = process.wait(self._settings.timeout)
            except OSError as error:
                return Delivery.DID_NOT_START(error=str(error.strerror))
            except subprocess.TimeoutExpired:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
                return Delivery.TIMED_OUT(seconds=f"{self._settings.timeout:g}")
            output.seek(0)
            said = " ".join(redact(output.read().decode(errors="replace"), *given_to(template)).split())
        if not code:
            return None
        return Delivery.EXITED_SAYING(code=code, output=said[-300:]) if said else Delivery.EXITED(code=code)
