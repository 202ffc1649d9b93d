"""Taking a text down. It is delivered as a publication is, so each class answers a publisher's questions."""

from gates.approval.replacing import contract_for
from rule_pool.facts import Delivery, Fact
from rule_pool.system.errors import InputError
from rule_pool.system.files import write_bytes
from rule_pool.workspace import Workspace
from tasks.publish.destinations import Command, Publication, check_place, remove_leftovers


class FileRemoval:
    def __init__(self, workspace: Workspace, location: str) -> None:
        self.location, self._file, self._workspace = location, workspace.root / location, workspace

    def describe(self) -> Fact:
        return (Delivery.WILL_REMOVE if self._file.exists() else Delivery.GONE)(location=self.location)

    def check(self) -> None:
        if self._file.is_dir() or self._file.resolve() != self._file:
            hint = "Remove that by hand, then try again."
            raise InputError("A link or a folder has taken the text's place.", where=self._file, hint=hint)

    def publish(self, publication: Publication) -> Fact | None:
        """The text first, so that it never stands without its contract."""
        self._file.unlink(missing_ok=True)
        return self.recover(publication)

    def roll_back(self, publication: Publication) -> bool:
        """While the text is there, nothing has been touched."""
        return self._file.exists()

    def recover(self, publication: Publication) -> Fact | None:
        """Where contracts are signed, one says that the text was withdrawn, or nothing could prove it."""
        workspace, contract = self._workspace, contract_for(self._workspace, self._file)
        if workspace.settings.publish.public_keys:
            check_place(contract)
            write_bytes(contract, publication.contract.encode(), staging=workspace.state)
        else:
            contract.unlink(missing_ok=True)
        remove_leftovers(self._file, contract)
        return None


class CommandRemoval(Command):
    def describe(self) -> Fact:
        if not self._settings.withdraw:
            return Delivery.WILL_ASK(location=self.location)
        return Delivery.WILL_TAKE_DOWN(location=self.location, program=self._settings.withdraw[0])

    def publish(self, publication: Publication) -> Fact | None:
        if not self._settings.withdraw:
            return Delivery.NO_WITHDRAW_COMMAND(location=self.location)
        if failure := self._run(self._settings.withdraw, publication):
            return Delivery.COMMAND(command="withdraw", result=failure)
        if self._settings.verify and not self._run(self._settings.verify, publication):
            return Delivery.STILL_THERE()
        return None

    def recover(self, publication: Publication) -> Fact | None:
        """A verify command also fails when a site is down, so it cannot show that the text is gone."""
        return Delivery.WITHDRAWAL_INTERRUPTED()
