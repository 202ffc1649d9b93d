"""Writing a site's settings into ruleproof.toml, with the user's comments and layout kept."""

from os.path import relpath
from pathlib import Path

import tomlkit

from rule_pool.documents.saving import rewrite_text
from rule_pool.ledger.versions import list_documents
from rule_pool.settings import SETTINGS_FILE
from rule_pool.system.errors import InputError
from rule_pool.system.files import read_text
from rule_pool.text.line_endings import with_endings_of
from rule_pool.workspace import Workspace
from tasks.publish.signing import make_key


def for_the_site(workspace: Workspace, folder: Path) -> Workspace:
    """The workspace as it would be with this folder as its destination. No file changes."""
    publish, root, site = workspace.settings.publish, workspace.root, folder.resolve()
    if publish.command:
        hint = "Take `command`, `verify` and `withdraw` out of [publish]. [publish.git] can push instead."
        raise InputError("A command publishes your texts, so no folder holds what is live.", hint=hint)
    if not site.is_dir():
        raise InputError("Not a folder.", where=folder, hint="Name the folder that holds the site's pages.")
    documents = list_documents(workspace.ledger).values() if workspace.has_ledger else ()
    if site != workspace.site and workspace.site.exists() and any(one.was_adopted for one in documents):
        hint = "A workspace has one site. Make another with `ruleproof init`."
        raise InputError(f"{publish.folder} has been adopted already.", hint=hint)
    contracts = publish.contracts or (".approvals" if root.is_relative_to(site) else "approvals")
    changed = {
        "folder": publish.folder if site == workspace.site else relpath(site, root),
        "contracts": contracts,
    }
    planned = workspace.reloaded()
    planned.settings = workspace.settings.model_copy(update={"publish": publish.model_copy(update=changed)})
    return planned


def save(planned: Workspace) -> list[str]:
    """With a key, if none is listed. Returns the settings that changed."""
    publish = planned.settings.publish
    keys = [*publish.public_keys] or [make_key(planned)]
    return _set(planned, folder=publish.folder, contracts=publish.contracts, public_keys=keys)


def add_key(workspace: Workspace) -> str:
    _set(workspace, public_keys=[*workspace.settings.publish.public_keys, key := make_key(workspace)])
    return key


def _set(workspace: Workspace, **values: str | list[str]) -> list[str]:
    text = read_text(file := workspace.root / SETTINGS_FILE)
    settings = tomlkit.parse(text)
    table = settings.setdefault("publish", {})
    changed = {key: value for key, value in values.items() if table.get(key) != value}
    if changed:
        table.update(changed)
        rewrite_text(file, with_endings_of(text, tomlkit.dumps(settings)))
    return list(changed)
