"""Taking a text down. It is delivered as a publication is, so each class answers a publisher's questions."""

from pathlib import Path

from rule_pool.ledger.events.jobs import Submitted
from rule_pool.system.errors import InputError
from rule_pool.workspace import Workspace
from tasks.publish.destinations import Command, Publication, Publisher, contract_beside, publisher_for


def deliverer_of(workspace: Workspace, order: Submitted) -> Publisher:
    """A text is taken down from where its approver was told, whatever folder is set today."""
    if not (withdrawal := order.withdrawal):
        return publisher_for(workspace, order.name)
    if withdrawal.by_command:
        return CommandRemoval(workspace.root, workspace.settings.publish, order.name)
    return FileRemoval(workspace.root, withdrawal.location)


class FileRemoval:
    def __init__(self, root: Path, location: str) -> None:
        self.location, self._file = location, root / location

    def describe(self) -> str:
        if not self._file.exists():
            return f"{self.location} is gone already."
        return f"It will remove {self.location} and its contract."

    def check(self) -> None:
        if self._file.is_dir() or self._file.resolve() != self._file:
            hint = "Remove that by hand, then try again."
            raise InputError("A link or a folder has taken the text's place.", where=self._file, hint=hint)

    def publish(self, publication: Publication) -> str:
        """The text first, so that it never stands without its contract."""
        self._file.unlink(missing_ok=True)
        return self.recover(publication)

    def certainly_lacks(self, publication: Publication) -> bool:
        return self._file.exists()

    def roll_back(self, publication: Publication) -> None:
        """While the text is there, nothing has been touched."""

    def recover(self, publication: Publication) -> str:
        contract_beside(self._file).unlink(missing_ok=True)
        return ""


class CommandRemoval(Command):
    def describe(self) -> str:
        if not self._settings.withdraw:
            return f"No withdraw command is set, so you will be asked to take {self.location} down by hand."
        return f"{self.location} will be taken down by {self._settings.withdraw[0]}."

    def publish(self, publication: Publication) -> str:
        if not self._settings.withdraw:
            return f"No withdraw command is set under [publish]. Take {self.location} down by hand."
        if failure := self._run(self._settings.withdraw, publication):
            return f"The withdraw command {failure}."
        if self._settings.verify and not self._run(self._settings.verify, publication):
            return "The withdraw command ended well, but the verify command still finds the text."
        return ""

    def recover(self, publication: Publication) -> str:
        """A verify command also fails when a site is down, so it cannot show that the text is gone."""
        return "Withdrawing was interrupted."
