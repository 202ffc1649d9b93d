"""The rules as a conversation meets them: their words, their files, and what the agent did to those."""

import re
from collections.abc import Collection, Iterator

from rule_pool.rules.manifest import load_rules, split_source
from rule_pool.rules.rule import Rule
from rule_pool.rules.selection import applicable
from rule_pool.system.errors import InputError
from rule_pool.system.files import read_text
from rule_pool.system.layout import MANIFEST_FILE
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace
from ruleproof.hooks.conversation import Conversation


def rule_words(rule: Rule, most: int) -> str:
    text = clipped(rule.text, most)
    return text if text.startswith(rule.name.rpartition(": ")[2].rstrip("…")) else f"{rule.name}: {text}"


def tokens(text: str) -> int:
    """An estimate on the high side, since each agent's model counts in its own way."""
    return len(re.findall(r"[A-Za-z]{1,4}|\d{1,2}|[\S\n]", text)) + len(re.findall(r"[^\0-\x7f]", text)) // 2


def rulebooks(conversation: Conversation, workspace: Workspace) -> list[str]:
    return sorted({conversation.files.name(workspace.root / path) for path in _sources(workspace)})


def changes_to_rules(
    conversation: Conversation, workspace: Workspace, changed: Collection[str]
) -> Iterator[str]:
    """For the person. Whether new words or detectors are weaker is theirs to judge, so every change is told."""
    files = conversation.files
    yield from (
        f"The agent changed the settings in {name}." for name in conversation.settings if name in changed
    )
    if not (edited := [name for name in conversation.rule_files if name in changed]):
        return
    try:
        copies = {path: files.name(workspace.root / path) for path in (MANIFEST_FILE, *_sources(workspace))}
        edits = {path: read_text(copy) for path, name in copies.items() if (copy := files.earlier(name))}
        before = {rule.id: rule for rule in applicable(load_rules(workspace.root, edits))}
    except InputError:
        yield f"The agent changed the rules in {', '.join(edited)}."
        return
    now = {rule.id: rule for rule in applicable(workspace.rules)}
    for rule_id, old in before.items():
        if not (new := now.get(rule_id)):
            yield f"The agent removed or switched off the rule {rule_id}."
        elif new.risk < old.risk:
            yield f"The agent lowered the risk of {rule_id} from {old.risk} to {new.risk}."
        elif keys := [
            key for key, value in old if key not in ("version", "where") and value != getattr(new, key)
        ]:
            yield f"The agent changed the rule {rule_id}: its {', '.join(keys)}."
    for rule in now.values():
        if rule.id not in before and rule.conflicts_with:
            yield f"The agent added {rule.id}, which may overrule {', '.join(rule.conflicts_with)}."


def _sources(workspace: Workspace) -> set[str]:
    return {split_source(rule.source)[0] for rule in workspace.rules}
