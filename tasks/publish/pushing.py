"""An approved change as one pushed commit: on the live branch, or on a branch for a pull request."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from gates.approval.replacing import location_of
from rule_pool.facts import Delivery, Fact
from rule_pool.ledger.events.jobs import Offered
from rule_pool.system.errors import InputError
from rule_pool.system.files import digest
from rule_pool.system.git import AUTHOR, GitError, blob
from rule_pool.text.line_endings import is_same_text
from rule_pool.workspace import Workspace
from tasks.publish.destinations import Publication, check_no_twin, check_place
from tasks.publish.public_contract import RETRACTED, contract_digest

_TRAILER = "Ruleproof-Contract"
_SEAL = "Ruleproof-Tree"
"""It tells our commit from one that a person has amended or rebased, which keeps the message."""
_PLAIN_NAME = re.compile(rf"(?!{RETRACTED})[\w-]+(?:(?:/|\.(?!lock\b))[\w-]+)*")
_RECENT = 20
"""Changes to a contract among which ours is sought. No later job is delivered until this one is settled."""


class Push:
    def __init__(self, workspace: Workspace, file: Path, *, removes: bool = False) -> None:
        assert workspace.checkout
        self._checkout, self._settings = workspace.checkout, workspace.checkout.settings
        self._file, self._contract = file, workspace.settings.publish.contract_for(workspace.root, file)
        self._name = Path(os.path.relpath(file, workspace.site)).with_suffix("").as_posix()
        self._removes, self.location = removes, location_of(workspace, file)
        self._base = self._checkout.tip
        """Read before the approval is checked, so that the commit never lands on something newer."""

    @property
    def is_direct(self) -> bool:
        return self._settings.branch == self._settings.live_branch

    def describe(self) -> Fact:
        kind = Delivery.WILL_PUSH_REMOVAL if self._removes else Delivery.WILL_PUSH
        what = kind(location=self.location, branch=self._branch({}), remote=self._settings.remote)
        return what if self.is_direct else Delivery.WILL_WAIT(what=what, live=self._settings.live)

    def check(self) -> None:
        for file in (self._file, self._contract):
            if not file.is_relative_to(self._checkout.top):
                raise InputError("It is outside the site's repository.", where=file, hint="Mend [publish].")
            check_place(self._checkout.copy_of(file))
        if not self._removes:
            check_no_twin(self._checkout.copy_of(self._file))

    def send(self, publication: Publication) -> Offered | None:
        """Once, and never over a commit that it has not seen. Only `landed` says what came of it."""
        if self.is_direct:
            self._checkout.push(self._settings.branch, self._base, self._commit(publication))
            return None
        branches = self._checkout.branches()
        branch, said = self._branch(branches), ""
        old = self._checkout.fetch(branch) if branch in branches else ""
        if not (old and self._holds(old, publication)):
            said = self._checkout.push(branch, old, self._commit(publication, *self._unmerged(branch, old)))
        return Offered(branch=branch, live=self._settings.live, url=self._where_to_ask(branch, said))

    def landed(self, publication: Publication) -> str:
        """The commit in which the live branch got it, if it has. The page may have changed again since."""
        checkout, path = self._checkout, self._path(self._contract)
        # A pull request's own commit was never live, and its merge may have dropped the change.
        history = "--full-history" if self.is_direct else "--first-parent"
        changes = checkout.run("rev-list", history, f"-{_RECENT}", checkout.tip, "--", path).line
        return next((commit for commit in changes.split() if self._holds(commit, publication)), "")

    @property
    def is_overtaken(self) -> bool:
        return self._checkout.tip != self._base

    def on_offer(self, publication: Publication) -> tuple[str, str] | None:
        """Its branch and that branch's last commit, while they hold it."""
        branches = {} if self.is_direct else self._checkout.branches()
        if (branch := self._branch(branches)) not in branches:
            return None
        tip = self._checkout.fetch(branch)
        return (branch, tip) if self._has_contract(tip, publication) else None

    def retract(self, publication: Publication) -> None:
        """Nobody should merge what is no longer approved."""
        if not self.is_direct:
            self._take_back(publication, self.on_offer(publication))

    def retract_earlier(self, publication: Publication, branch: str) -> None:
        """What was offered under other settings. If its branch is gone, it may have been merged."""
        if branch in self._checkout.branches() and not self.landed(publication):
            self._take_back(publication, (branch, self._checkout.fetch(branch)))

    def _take_back(self, publication: Publication, offer: tuple[str, str] | None) -> None:
        """A branch with a person's work on it stays."""
        if offer and self._is_ours(offer[1]):
            with suppress(GitError):  # a server may forbid it, and the next offer then takes its place
                self._checkout.push(*offer, "")
        self._list_as_retracted(contract_digest(publication.contract))

    def _list_as_retracted(self, contract: str) -> None:
        """Its signature stays good, and anyone could push it again. The list has no files, so nothing builds it."""
        pattern = "ruleproof/{name}" if self.is_direct else self._settings.branch
        checkout, branch = self._checkout, pattern.replace("{name}", RETRACTED)
        old = checkout.fetch(branch) if branch in checkout.branches() else ""
        tree = checkout.run("mktree").line
        checkout.push(branch, old, self._commit_tree(tree, f"{contract}\n", *filter(None, [old])))

    def _branch(self, branches: dict[str, str]) -> str:
        """Git allows few characters, and not both `guide` and `guide/start`."""
        words = "-".join(re.findall(r"\w+", self._name))
        plain, flat = (
            self._settings.branch.replace("{name}", name)
            for name in (self._name, f"{words}-{digest(self._name)[:6]}")
        )
        clashes = any(one.startswith(f"{plain}/") or plain.startswith(f"{one}/") for one in branches)
        return flat if flat in branches or clashes or not _PLAIN_NAME.fullmatch(self._name) else plain

    def _unmerged(self, branch: str, old: str) -> list[str]:
        """A squash leaves the last branch behind. It becomes a parent, so that no history is rewritten."""
        if not old or not self._checkout.run("rev-list", "-1", old, f"^{self._base}").line:
            return []
        if not self._is_ours(old):
            raise InputError(
                "Someone else has committed to this branch.", where=branch, hint="Merge or delete it."
            )
        return [old]

    def _is_ours(self, commit: str) -> bool:
        said = self._checkout.run("cat-file", "commit", commit).line
        return f"\n{_SEAL}: {said.split()[1]}" in said

    def _commit(self, publication: Publication, *parents: str) -> str:
        checkout, base = self._checkout, self._base
        with TemporaryDirectory() as folder:
            index = Path(folder, "index")
            checkout.in_copy("read-tree", base, index=index)
            self._stage(index, self._contract, publication.contract)
            if self._removes:
                checkout.in_copy("update-index", "--force-remove", "--", self._path(self._file), index=index)
            else:
                self._stage(index, self._file, publication.text)
            tree = checkout.in_copy("write-tree", index=index).line
        if not self._holds(tree, publication):
            hint = "Take it out of the filters in .gitattributes."
            raise InputError(
                "Git would store something other than the approved text.", where=self._file, hint=hint
            )
        version = json.loads(publication.contract)["version"]
        message = (
            f"{'Withdraw' if self._removes else 'Publish'} {self._name}, version {version}\n\n"
            f"{_TRAILER}: {contract_digest(publication.contract)}\n{_SEAL}: {tree}\n"
        )
        return self._commit_tree(tree, message, base, *parents)

    def _commit_tree(self, tree: str, message: str, *parents: str) -> str:
        lineage = (word for parent in parents for word in ("-p", parent))
        return self._checkout.run(*AUTHOR, "commit-tree", tree, *lineage, given=message.encode()).line

    def _stage(self, index: Path, file: Path, text: str) -> None:
        """As `git add` would: the file keeps its mode, and a repository that stores CRLF goes on doing so."""
        checkout, path = self._checkout, self._path(file)
        mode = checkout.run("ls-tree", self._base, "--", path).line[:6] or "100644"
        as_is = (
            ["-c", "core.autocrlf=false"] if b"\r" in (blob(checkout.top, self._base, file) or b"") else []
        )
        store = "hash-object", "-w", "--stdin", f"--path={path}"
        stored = checkout.in_copy(
            *as_is, "-c", "core.safecrlf=false", *store, index=index, given=text.encode()
        )
        checkout.in_copy("update-index", "--add", "--cacheinfo", mode, stored.line, path, index=index)

    def _holds(self, commit: str, publication: Publication) -> bool:
        if not self._has_contract(commit, publication):
            return False
        if (page := blob(self._checkout.top, commit, self._file)) is None:
            return self._removes
        return not self._removes and is_same_text(page.decode(errors="replace"), publication.text)

    def _has_contract(self, commit: str, publication: Publication) -> bool:
        found = blob(self._checkout.top, commit, self._contract) or b""
        return contract_digest(found) == contract_digest(publication.contract)

    def _path(self, file: Path) -> str:
        return file.relative_to(self._checkout.top).as_posix()

    def _where_to_ask(self, branch: str, said: str) -> str:
        """Servers name the page when a branch is pushed. GitHub does so only the first time."""
        if named := re.search(r"(?m)^remote:.*?(https?://\S+/(?:pull|merge_requests|compare)\S*)", said):
            return named[1]
        site = re.search(r"(?:^|[@/])github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", self._checkout.url)
        return f"https://github.com/{site[1]}/compare/{self._settings.live}...{quote(branch)}" if site else ""
