"""Taking a text down. It is delivered as a publication is, so each class answers a publisher's questions."""

from pathlib import Path

from rule_pool.facts import Delivery, Fact
from rule_pool.ledger.events.jobs import Submitted
from rule_pool.system.errors import InputError
from rule_pool.workspace import Workspace
from tasks.publish.destinations import Command, Publication, Publisher, publisher_for, remove_leftovers
from tasks.publish.public_contract import contract_beside


def deliverer_of(workspace: Workspace, order: Submitted) -> Publisher:
    """A text is taken down from where its approver was told, whatever folder is set today."""
    if not (withdrawal := order.withdrawal):
        return publisher_for(workspace, order.file_name)
    if withdrawal.by_command:
        return CommandRemoval(workspace.root, workspace.settings.publish, order.file_name)
    return FileRemoval(workspace.root, withdrawal.location)


class FileRemoval:
    def __init__(self, root: Path, location: str) -> None:
        self.location, self._file = location, root / location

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

    def certainly_lacks(self, publication: Publication) -> bool:
        return self._file.exists()

    def roll_back(self, publication: Publication) -> None:
        """While the text is there, nothing has been touched."""

    def recover(self, publication: Publication) -> Fact | None:
        contract_beside(self._file).unlink(missing_ok=True)
        remove_leftovers(self._file)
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
