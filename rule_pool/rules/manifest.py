"""Loading `rules.yaml` and the Markdown that it points into. Every error names its file and line."""

import difflib
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from pydantic import ValidationError

from rule_pool.records import RESERVED_IDS
from rule_pool.rules.definitions import Definitions
from rule_pool.rules.rule import Entry, Rule
from rule_pool.rules.rulebook import Heading, Rulebook
from rule_pool.rules.yaml_lines import Node, read_yaml
from rule_pool.system.errors import InputError
from rule_pool.system.files import digest, read_text
from rule_pool.system.layout import MANIFEST_FILE as MANIFEST_FILE
from rule_pool.system.validation import explain

RULE_LIMIT = 5_000

_START = "Import a rulebook with `ruleproof rules import FILE`."
_Opener = Callable[[str], Rulebook]


def load_rules(root: Path, edits: Mapping[str, str] | None = None) -> tuple[Rule, ...]:
    """Every rule, whatever its status. `edits` stands in for files, by relative path, to try a change."""
    edited = edits or {}

    def read(path: str) -> str:
        return edited[path] if path in edited else read_text(root / path)

    if MANIFEST_FILE not in edited and not (root / MANIFEST_FILE).exists():
        raise InputError(
            "There is no manifest, so there are no rules.", where=root / MANIFEST_FILE, hint=_START
        )
    text, rulebook = read(MANIFEST_FILE), cache(lambda path: Rulebook(read(path)))
    nodes = entry_nodes(text)
    if not nodes:
        raise InputError("The pool is empty: there are no rules.", where=f"{MANIFEST_FILE}:1", hint=_START)
    if len(nodes) > RULE_LIMIT:
        message = f"{len(nodes):,} rules are more than the limit of {RULE_LIMIT:,}."
        raise InputError(message, where=_at(nodes[RULE_LIMIT]), hint="Merge term rules into lists.")
    entries = [read_entry(node) for node in nodes]
    ids = _ids(entries, nodes)
    definitions = _definitions(entries, rulebook)
    return tuple(
        _rule(entry, node, ids, rulebook, text, definitions.get(entry.id, ()))
        for entry, node in zip(entries, nodes, strict=True)
    )


def entry_nodes(text: str) -> list[Node]:
    """The entries of a manifest, not yet validated."""
    top = read_yaml(text, MANIFEST_FILE)
    if not top.value:
        return []
    pair = top.pair("rules")
    for key in top.children[::2] if isinstance(top.value, dict) else ():
        if not pair or key is not pair[0]:
            raise InputError(
                f"Unknown key {key.value!r}.", where=_at(key), hint="The only key here is `rules`."
            )
    if not pair or (pair[1].value and not isinstance(pair[1].value, list)):
        raise InputError(
            "Expected `rules:` and then a list.", where=_at(top), hint="Start each rule with `- id:`."
        )
    return pair[1].children


def read_entry(node: Node) -> Entry:
    if not isinstance(node.value, dict):
        raise InputError("A rule needs keys.", where=_at(node), hint="Give it an `id` and a `source`.")
    try:
        return Entry.model_validate(
            {key: value for key, value in node.value.items() if value not in ("", "null", "~")}
        )
    except ValidationError as error:
        location, message = explain(error, Entry)
        # A fault between two keys has no location, and opens with the key to mend.
        raise InputError(message, where=_at(node, *location or message.split(":")[:1])) from None


def split_source(source: str) -> tuple[str, str]:
    """A `source` as its file and its anchor."""
    path, _, anchor = source.partition("#")
    return path.strip().replace("\\", "/"), unquote(anchor.strip())


def _at(node: Node, *location: object) -> str:
    return f"{MANIFEST_FILE}:{node.line_of(location)}"


def _ids(entries: list[Entry], nodes: list[Node]) -> dict[str, str]:
    """Each id by its upper-case form, since two that differ only in case would be mistaken for each other."""
    first: dict[str, Node] = {}
    for entry, node in zip(entries, nodes, strict=True):
        key = entry.id.upper()
        if key in RESERVED_IDS:
            raise InputError(f"{key} is a built-in rule's id.", where=_at(node, "id"), hint="Choose another.")
        if first.setdefault(key, node) is not node:
            message = f"The id {entry.id} is repeated: line {first[key].line} has it too."
            raise InputError(message, where=_at(node, "id"), hint="Give each rule its own.")
    return {entry.id.upper(): entry.id for entry in entries}


def _opposites(entry: Entry, node: Node, ids: dict[str, str]) -> tuple[str, ...]:
    for index, other in enumerate(entry.conflicts_with):
        if ids.get(other.upper(), entry.id) == entry.id:
            close = difflib.get_close_matches(other, set(ids.values()) - {entry.id}, n=1)
            raise InputError(
                f"conflicts_with names {other!r}, but no other rule has that id.",
                where=_at(node, "conflicts_with", index),
                hint=f"Did you mean {close[0]}?" if close else "Remove it.",
            )
    return tuple(ids[other.upper()] for other in entry.conflicts_with)


def _definitions(entries: list[Entry], rulebook: _Opener) -> dict[str, tuple[str, ...]]:
    """By rule. They stay out of its version, so that mending a preamble voids no request."""
    places: dict[str, dict[str, tuple[Heading, int]]] = {}
    for entry in entries:
        path, anchor = split_source(entry.source)
        with suppress(InputError):  # `_rule` reports it, with its line
            book = rulebook(path)
            places.setdefault(path, {})[entry.id] = book.section(anchor), book.span(anchor, entry.item)[0]
    found: dict[str, tuple[str, ...]] = {}
    for path, rules in places.items():
        definitions = Definitions(rulebook(path), (start for _, start in rules.values()))
        found |= {rule_id: definitions.above(section) for rule_id, (section, _) in rules.items()}
    return found


def _rule(
    entry: Entry,
    node: Node,
    ids: dict[str, str],
    rulebook: _Opener,
    manifest: str,
    definitions: tuple[str, ...],
) -> Rule:
    path, anchor = split_source(entry.source)
    source = node.pair("source")
    if not anchor and source and (comment := re.compile(r" +(#[^\s#]+)").match(manifest, source[1].end)):
        message = f"YAML reads {comment[1]} as a comment, because a space comes before it."
        raise InputError(message, where=_at(node, "source"), hint="Remove the space.")
    try:
        name, text = rulebook(path).rule(anchor, entry.item)
        if not text:
            raise InputError("It is empty.", hint="Write the rule there.")
    except InputError as error:
        if entry.status != "retired":  # a retired rule may outlive its text
            where = _at(node, "item" if "`item`" in error.hint else "source")
            raise InputError(
                f"{entry.id} points to {path}: {error.what}", where=where, hint=error.hint
            ) from None
        name, text = entry.id, ""
    entry = entry.model_copy(
        update={
            "name": entry.name or name,
            "risk": "L3" if not entry.overridable or (entry.sensitive and entry.risk == "L1") else entry.risk,
            "conflicts_with": _opposites(entry, node, ids),
        }
    )
    # Defaults are left out, so that a field added in a later release changes no version.
    meaning = entry.model_dump(
        mode="json", exclude={"source", "item", "record", "imported"}, exclude_defaults=True
    )
    version = digest(text, json.dumps(meaning, sort_keys=True))[:16]
    return Rule.model_construct(
        **vars(entry), text=text, version=version, where=_at(node), definitions=definitions
    )
