"""Whether every change to a site's pages was approved, from the repository alone.

Whoever made the change could edit the settings too, so the folder and the keys are those of the earlier commit.
"""

import json
import tomllib
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from os.path import normpath
from pathlib import Path
from typing import Any, NamedTuple

from gates.approval.replacing import is_plain
from rule_pool.folders import set_apart
from rule_pool.rules.manifest import MANIFEST_FILE, entry_nodes, read_entry
from rule_pool.settings import SETTINGS_FILE, Settings
from rule_pool.settings.publish import CONTRACT_SUFFIX, contract_beside
from rule_pool.site.pages import is_rendered, name_of
from rule_pool.system.errors import InputError
from rule_pool.system.files import decode, read_bytes
from rule_pool.system.git import GitError, blob, git, merge_base, top_of
from rule_pool.system.layout import FORMATS, RAW_SUFFIXES, is_hidden_or_installed
from rule_pool.workspace import Workspace
from tasks.publish.public_contract import RETRACTED, contract_digest
from tasks.publish.signing import is_signed

Contract = dict[str, Any]
_SUFFIXES = (*FORMATS, *RAW_SUFFIXES)


class Change(NamedTuple):
    path: str
    """In the repository."""
    fault: str
    """Empty if it was approved."""


class Proof(NamedTuple):
    changes: list[Change]
    settings_changed: bool
    """Those on which this check rests. They count once they are merged."""


def prove(workspace: Workspace, ref: str) -> Proof:
    top = top_of(workspace.root)
    base = merge_base(top, ref, "HEAD")
    commit = git(top, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").line
    tracked = git(top, "diff", "--name-only", "--no-renames", "--ignore-submodules=none", "-z", base, "--")
    untracked = git(top, "ls-files", "--others", "--exclude-standard", "-z")
    changed = {top / name for name in (*tracked.names, *untracked.names)}
    site = _Site.at(workspace, top, commit)
    changes = [
        Change(file.relative_to(top).as_posix(), site.fault(file)) for file in sorted(site.pages(changed))
    ]
    now, then = workspace.settings.publish, site.settings.publish
    differs = any(getattr(now, key) != getattr(then, key) for key in ("folder", "contracts", "public_keys"))
    return Proof(changes, differs and workspace.root / SETTINGS_FILE in changed)


@dataclass(frozen=True)
class _Site:
    top: Path
    commit: str
    root: Path
    settings: Settings
    folder: Path
    way_in: set[Path]
    """The folders that lead to it, as the settings name it and as links do."""
    apart: dict[Path, str]

    @classmethod
    def at(cls, workspace: Workspace, top: Path, commit: str) -> "_Site":
        """Before the first settings are committed, today's name the folder, and no key is trusted."""
        root = workspace.root
        saved, manifest = (blob(top, commit, root / name) for name in (SETTINGS_FILE, MANIFEST_FILE))
        try:
            settings = Settings.model_validate(tomllib.loads(decode(saved or b"", SETTINGS_FILE)))
        except ValueError:
            raise InputError(
                f"The settings of commit {commit[:10]} are not valid.", where=SETTINGS_FILE
            ) from None
        if not (settings.publish.public_keys or settings.publish.is_the_teams):
            untrusted = workspace.settings.publish.model_copy(update={"public_keys": ()})
            settings = workspace.settings.model_copy(update={"publish": untrusted})
        if not (folder := settings.publish.site(root)).is_relative_to(top):
            hint = "Keep ruleproof.toml in the site's repository."
            raise InputError("The site is not in this repository.", where=folder, hint=hint)
        nodes = entry_nodes(decode(manifest, MANIFEST_FILE)) if manifest else []
        sources = (
            [read_entry(node).source for node in nodes]
            if manifest
            else [one.source for one in workspace.rules]
        )
        written = Path(normpath(root / settings.publish.folder))
        apart = {
            path: why
            for path, why in set_apart(root, settings, sources, follow_links=False).items()
            if not folder.is_relative_to(path)
        }
        # A link that has taken the folder's place leads away from what changed.
        was_a_folder = written.is_relative_to(top) and _entries(top, commit, written.relative_to(top))
        way_in = {step for end in (written, folder) for step in (end, *end.parents)}
        return cls(top, commit, root, settings, written if was_a_folder else folder, way_in, apart)

    def pages(self, changed: set[Path]) -> set[Path]:
        """Those that changed, or whose contract did. A link or a submodule could stand for any page."""
        found = {file for file in changed - self.way_in if self._is_guarded(file)}
        contracts = {self._contract_of(file) for file in found}
        home = self._contracts
        for contract in changed - contracts:
            if contract.name.endswith(CONTRACT_SUFFIX) and contract.is_relative_to(home):
                stem = self.folder / contract.relative_to(home).as_posix().removesuffix(CONTRACT_SUFFIX)
                pages = (
                    file for suffix in _SUFFIXES if (file := stem.with_name(stem.name + suffix)).is_file()
                )
                found.add(next(filter(self._is_guarded, pages), contract))
        return found | changed & self.way_in

    def _is_guarded(self, file: Path) -> bool:
        if not file.is_relative_to(self.folder) or any(
            place in self.apart for place in (file, *file.parents)
        ):
            return False
        return file.is_symlink() or file.is_dir() or is_rendered(file.relative_to(self.folder))

    def _contract_of(self, file: Path) -> Path:
        return contract_beside(self._contracts / file.relative_to(self.folder))

    @property
    def _contracts(self) -> Path:
        named = self.settings.publish.contracts
        return Path(normpath(self.root / named)) if named else self.folder

    @cached_property
    def _retracted(self) -> set[str]:
        lists = [f"--{kind}=*{RETRACTED}*" for kind in ("branches", "remotes")]
        if (publish := self.settings.publish).git and publish.git.branch != publish.git.live_branch:
            lists += _lists_left_out(self.top, publish.git.remote, publish.timeout)
        return set(git(self.top, "rev-list", "--format=%s", *lists, "--").line.splitlines())

    def fault(self, file: Path) -> str:
        if file.name.endswith(CONTRACT_SUFFIX):
            return self._fault_of_a_lone_contract(file)
        if file in self.way_in or file.is_symlink() or file.is_dir():
            return "It is a link or a submodule, which nobody can approve."
        page, place = file.relative_to(self.folder), self._contract_of(file)
        if any(map(is_hidden_or_installed, page.parts)):
            return "A site generator may make a page of it, and Ruleproof cannot publish such a file."
        if not (contract := _contract_at(place)):
            return f"It was {'changed or added' if file.exists() else 'removed'}, and has no contract."
        if contract.get("name") != name_of(page):
            return "Its contract is another page's."
        if not is_signed(contract, page.as_posix(), self.settings.publish.public_keys):
            return "Its contract is not signed by a key that the earlier commit lists."
        if (earlier := _read(blob(self.top, self.commit, place))) and _age(contract) < _age(earlier):
            return "Its contract is older than the one that it replaces."
        if contract_digest(json.dumps(contract)) in self._retracted:
            return "Its approval lapsed before it was merged."
        if contract.get("withdrawn"):
            return "It was withdrawn." if file.exists() else ""
        if not file.exists():
            return "It was removed, and not withdrawn."
        return "" if contract["revision"] in _digests(file) else "It is not the text that was approved."

    def _fault_of_a_lone_contract(self, place: Path) -> str:
        """Without the record of a withdrawal, the next change could bring the page back."""
        name = place.relative_to(self._contracts).as_posix()
        name = name.removesuffix(CONTRACT_SUFFIX)
        contract = _contract_at(place)
        keys = self.settings.publish.public_keys
        suffix = next((one for one in _SUFFIXES if contract and is_signed(contract, name + one, keys)), "")
        return self.fault(self.folder / (name + suffix)) if suffix else "A contract was changed or removed."


def _lists_left_out(top: Path, remote: str, timeout: float) -> list[str]:
    """Fetch those that a clone of one branch, or of the last few commits, lacks. Returns their last commits."""
    branches = git(top, "config", "--default=*", "--get", f"remote.{remote}.fetch").line
    if "*" in branches and git(top, "rev-parse", "--is-shallow-repository").line == "false":
        return []
    try:
        found = git(top, "ls-remote", "--heads", remote, f"*{RETRACTED}*", timeout=timeout).line.split()
        if found:
            whole = "--depth=2147483647", "--no-tags", "--no-write-fetch-head", "--refmap="
            git(top, "fetch", *whole, remote, *found[1::2], timeout=timeout)
    except GitError as error:
        hint = "Clone every branch in full: on GitHub, check out with fetch-depth: 0."
        raise InputError(f"This clone lacks the list of lapsed approvals. {error.what}", hint=hint) from None
    return found[::2]


def _entries(top: Path, commit: str, folder: Path) -> list[str]:
    return git(top, "--literal-pathspecs", "ls-tree", "--name-only", "-z", commit, "--", f"{folder}/").names


def _contract_at(place: Path) -> Contract:
    """Not behind a link, where the next change would find no contract to be newer than."""
    return _read(read_bytes(place) if is_plain(place) else None)


def _read(data: bytes | None) -> Contract:
    try:
        return said if isinstance(said := json.loads(data or b""), dict) else {}
    except (ValueError, RecursionError):
        return {}


def _age(contract: Contract) -> tuple[str, str, bool]:
    """By date first, since a new ledger counts versions from one again."""
    return str(contract.get("date")), str(contract.get("version")).zfill(9), bool(contract.get("withdrawn"))


def _digests(file: Path) -> set[str]:
    """With either line ending, which git may change on the way in or out."""
    plain = (data := read_bytes(file)).replace(b"\r\n", b"\n")
    return {sha256(one).hexdigest() for one in (data, plain, plain.replace(b"\n", b"\r\n"))}
