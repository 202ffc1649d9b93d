"""Where an approved text goes: a folder, or the team's own command."""

import json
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
from typing import Protocol, Self

from rule_pool.facts import Delivery, Fact
from rule_pool.ledger.chain import canonical
from rule_pool.ledger.job import Job
from rule_pool.settings.pipeline import Publish
from rule_pool.system.errors import InputError, ServiceError
from rule_pool.system.files import digest, write_text
from rule_pool.system.secrets import given_to, redact
from rule_pool.workspace import Workspace


@dataclass(frozen=True)
class Publication:
    text: str
    contract: str

    @classmethod
    def of(cls, job: Job) -> Self:
        assert job.approval
        approval = job.approval.model_dump(mode="json", include={"request", "by", "reason", "covers"})
        contract = {"job": job.id, "approval": approval, **job.contract.model_dump(mode="json")}
        if job.approvals:
            contract["other_approvals"] = [
                one.event.model_dump(include={"by", "reason"}) for one in job.approvals
            ]
        return cls(job.text, json.dumps(contract, ensure_ascii=False, indent=2) + "\n")

    def write(self, file: Path) -> None:
        """The contract first, so that the text never stands without it."""
        write_text(contract_beside(file), self.contract)
        write_text(file, self.text)


def location_of(root: Path, file: Path) -> str:
    """Relative to the workspace if it is inside, so that the workspace can be moved."""
    return str(file.relative_to(root) if file.is_relative_to(root) else file)


def contract_beside(file: Path) -> Path:
    return file.with_suffix(".contract.json")


def contract_digest(contract: object) -> str:
    """Of what it says, so that reformatting the JSON changes nothing."""
    return digest(canonical(contract))


class Publisher(Protocol):
    """`publish` and `recover` return why the result is in doubt, or nothing once the text is known to be out."""

    @property
    def location(self) -> str: ...
    def describe(self) -> Fact: ...
    def check(self) -> None: ...
    def publish(self, publication: Publication) -> Fact | None: ...
    def certainly_lacks(self, publication: Publication) -> bool: ...
    def roll_back(self, publication: Publication) -> None: ...
    def recover(self, publication: Publication) -> Fact | None: ...


def publisher_for(workspace: Workspace, name: str) -> Publisher:
    settings, root = workspace.settings.publish, workspace.root
    return Command(root, settings, name) if settings.command else Folder(root, settings.file(root, name))


class Folder:
    def __init__(self, root: Path, file: Path) -> None:
        self._folder, self._file, self._contract = file.parent, file, contract_beside(file)
        self._old_contract = file.with_name(f".{digest(file.name)[:12]}.old")
        self.location = location_of(root, file)

    def describe(self) -> Fact:
        return (Delivery.WILL_REPLACE if self._file.exists() else Delivery.WILL_PUBLISH)(
            location=self.location
        )

    def check(self) -> None:
        nearest = next(folder for folder in (self._folder, *self._folder.parents) if folder.exists())
        if not nearest.is_dir():
            raise InputError("Not a folder.", where=nearest, hint="Move it, or set another under [publish].")
        if self._folder.resolve() != self._folder:
            hint = "A name cannot lead out of the destination. Choose another."
            raise InputError("A folder in this name is a link.", where=self._folder, hint=hint)
        for file in (self._file, self._contract):
            if file.is_symlink() or file.is_dir():
                raise InputError("A link or a folder has this name.", where=file, hint="Choose another name.")
        try:
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            hint = "Allow it, or set another folder under [publish]."
            raise InputError(f"Cannot write here: {error.strerror}.", where=nearest, hint=hint) from None

    def publish(self, publication: Publication) -> Fact | None:
        """Two files cannot be replaced in one step, so the old contract is kept until the text is out."""
        self._old_contract.unlink(missing_ok=True)
        if self._contract.exists():
            shutil.copy2(self._contract, self._old_contract)
        publication.write(self._file)
        if self.certainly_lacks(publication):
            raise ServiceError("The file does not read back as it was written.", where=self._file)
        self._old_contract.unlink(missing_ok=True)
        return None

    def certainly_lacks(self, publication: Publication) -> bool:
        """Writes are atomic, so reading back settles it either way."""
        return not (_holds(self._file, publication.text) and _holds(self._contract, publication.contract))

    def roll_back(self, publication: Publication) -> None:
        """Renaming needs no free space, so this works on a full disk."""
        if _holds(self._contract, publication.contract):
            if self._old_contract.exists():
                self._old_contract.replace(self._contract)
            else:
                self._contract.unlink()
        self._old_contract.unlink(missing_ok=True)

    def recover(self, publication: Publication) -> Fact | None:
        self._old_contract.unlink(missing_ok=True)
        return Delivery.NOT_IN_FOLDER() if self.certainly_lacks(publication) else None


def _holds(file: Path, text: str) -> bool:
    return file.is_file() and file.read_bytes() == text.encode()


class Command:
    def __init__(self, root: Path, settings: Publish, name: str) -> None:
        self._root, self._settings, self._name = root, settings, name
        self.location = f"{name}.md"

    def describe(self) -> Fact:
        # Its arguments may hold a token, so only the program is named.
        return Delivery.WILL_RUN(location=self.location, program=shlex.quote(self._settings.command[0]))

    def check(self) -> None:
        for program, *_ in filter(
            None, (self._settings.command, self._settings.verify, self._settings.withdraw)
        ):
            if not shutil.which(self._root / program if os.sep in program else program):
                hint = "Mend [publish] in ruleproof.toml. Each argument is its own item of the list."
                raise InputError(f"There is no program {program!r} to run.", hint=hint)

    def publish(self, publication: Publication) -> Fact | None:
        failure = self._run(self._settings.command, publication)
        doubt = Delivery.COMMAND(command="publish", result=failure or Delivery.ENDED_WELL())
        return self._read_back(publication, doubt) if failure or self._settings.verify else None

    def certainly_lacks(self, publication: Publication) -> bool:
        """Never: a deploy may be half done, or not visible yet."""
        return False

    def roll_back(self, publication: Publication) -> None:
        """What a command has done is not ours to undo."""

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
            publication.write(file)
            values = {"file": file, "contract": contract_beside(file), "name": self._name}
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
