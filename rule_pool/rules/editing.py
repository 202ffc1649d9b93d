"""Edits to `rules.yaml` and to rulebooks, from text to text. The rest stays byte for byte."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import yaml
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from rule_pool.rules.manifest import MANIFEST_FILE, entry_nodes
from rule_pool.rules.rulebook import Rulebook
from rule_pool.rules.yaml_lines import Node, read_yaml
from rule_pool.system.errors import InputError
from rule_pool.text.line_endings import with_endings_of
from rule_pool.text.offsets import Piece, with_pieces

Fields = Mapping[str, Any]
"""Keys of an entry, with plain values or models such as detectors."""


def set_fields(manifest: str, rule_id: str, fields: Fields) -> str:
    """Set keys of one entry. `None` removes a key."""
    return update_entries(manifest, {rule_id: fields})


def update_entries(manifest: str, changes: Mapping[str, Fields]) -> str:
    """`set_fields` for many entries at once, by id."""
    nodes = {
        str(id[1].value).strip().upper(): node for node in entry_nodes(manifest) if (id := node.pair("id"))
    }
    edits: list[Piece] = []
    for rule_id, fields in changes.items():
        if rule_id.upper() not in nodes:
            raise InputError(f"No rule has the id {rule_id!r}.", where=MANIFEST_FILE)
        edits += _edits(manifest, nodes[rule_id.upper()], _plain(fields))
    edits.sort(key=lambda edit: edit[1:])
    return with_pieces(manifest, ((with_endings_of(manifest, new), start, end) for new, start, end in edits))


def add_entry(manifest: str, *entries: Fields) -> str:
    """Add entries after the last one."""
    nodes = entry_nodes(manifest)
    pair = read_yaml(manifest, MANIFEST_FILE).pair("rules")
    plain = [{key: value for key, value in _plain(entry).items() if value is not None} for entry in entries]
    if pair and nodes and pair[1].flow:
        added = "".join(f", {_dump(entry)}" for entry in plain)
        return manifest[: nodes[-1].end] + added + manifest[nodes[-1].end :]
    if not pair:
        manifest = _ended(manifest) + with_endings_of(manifest, "rules:\n")
    elif not nodes:  # perhaps `rules: []`
        manifest = manifest[: pair[1].start].rstrip(" ") + manifest[pair[1].end :]
    margin = " " * (_column(manifest, pair[1].start) if pair and nodes else 2)
    added = "".join(f"{margin}- {_block(entry, margin + '  ')}\n" for entry in plain)
    return _ended(manifest) + with_endings_of(manifest, added)


def replace_rule_text(rulebook: str, anchor: str, item: str, text: str) -> str:
    """Reword a section under its heading, or a list item after its bullet. `anchor` is the part after `#`."""
    book = Rulebook(rulebook)
    start, end = book.span(anchor, item)
    text = "\n".join(text.strip().splitlines())
    if item and book.item(book.section(anchor), item).cells:
        if not text.startswith("|"):
            raise InputError(
                "This rule is a table row.", hint="Give its new text as a row, or edit it by hand."
            )
    elif item:
        text = re.sub(r"\n(?=\S)", "\n" + " " * _column(rulebook, start), text)
    elif start == end:
        text = f"\n{text}\n"
    return rulebook[:start] + with_endings_of(rulebook, text) + rulebook[end:]


def append_section(rulebook: str, title: str, text: str) -> tuple[str, str]:
    """The rulebook with one more section, and that section's anchor."""
    section = f"## {' '.join(title.split())}\n\n{text.strip()}\n"
    gap = "\n" if rulebook.strip() and not re.search(r"\n\r?\n\Z", rulebook) else ""
    before = _ended(rulebook) + with_endings_of(rulebook, gap)
    edited = before + with_endings_of(rulebook, section)
    added = [each for each in Rulebook(edited).sections if each.start >= len(before)]
    if not added:
        raise InputError("The rulebook ends inside a code block or a comment.", hint="Close it.")
    return edited, added[0].slug


def as_yaml(fields: Fields) -> str:
    return _block(fields, "")


def _edits(manifest: str, node: Node, fields: dict[str, Any]) -> Iterator[Piece]:
    margin = " " * _column(manifest, node.start if node.flow else node.children[0].start)
    if node.flow:
        merged = {key.strip().lower(): value for key, value in node.value.items()} | fields
        entry = _dump({key: value for key, value in merged.items() if value is not None})
        yield f"\n{margin}".join([*_comments(manifest, node), entry]), node.start, node.end
        return
    if added := {key: value for key, value in fields.items() if value is not None and not node.pair(key)}:
        end = _line_end(manifest, _last(manifest, node))
        yield f"\n{margin}{_block(added, margin)}", end, end
    for key, value in fields.items():
        if pair := node.pair(key):
            start, stop = pair[0].start, _last(manifest, pair[1])
            if value is not None:
                yield (
                    f"\n{margin}".join([*_comments(manifest, *pair), _block({key: value}, margin)]),
                    start,
                    stop,
                )
            elif pair[0] is node.children[0]:  # it shares its line with the dash
                yield "", start, node.children[2].start
            else:
                yield "", len(manifest[:start].rstrip(" ").rstrip("\r\n")), _line_end(manifest, stop)


def _comments(manifest: str, *nodes: Node) -> list[str]:
    """The comments that stand among these nodes. They move above the value that takes their place."""
    done, end = nodes[0].start, _last(manifest, nodes[-1])
    between, waiting = [], list(reversed(nodes))
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.children)
        if isinstance(node.value, str) and done <= node.start < end:  # an alias's values lie elsewhere
            between.append(manifest[done : node.start])
            done = node.end
    return re.findall(r"#[^\r\n]*", "\n".join([*between, manifest[done:end]]))


def _plain(fields: Fields) -> dict[str, Any]:
    def dumped(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return list(map(dumped, value))
        return value.model_dump(mode="json", exclude_defaults=True) if isinstance(value, BaseModel) else value

    return {key: to_jsonable_python(dumped(value)) for key, value in fields.items()}


def _dump(value: Any) -> str:
    """YAML on one line."""
    for style in (None, '"'):  # only double quotes can hold a line break on one line
        text = yaml.safe_dump(
            [value],
            default_flow_style=True,
            default_style=style,
            allow_unicode=True,
            sort_keys=False,
            width=10**9,
        ).strip()
        if len(text.splitlines()) == 1:
            break
    return text[1:-1]


def _block(value: Mapping[str, Any] | Sequence[Any], margin: str) -> str:
    """Block YAML whose first line is not indented, with short lists and mappings kept on one line."""
    if isinstance(value, Mapping):
        lines = [f"{_dump(key)}:{_after_key(each, margin + '  ')}" for key, each in value.items()]
    else:
        lines = [
            f"- {_block(each, margin + '  ') if isinstance(each, dict) and each else _scalar(each)}"
            for each in value
        ]
    return f"\n{margin}".join(lines)


def _after_key(value: Any, margin: str) -> str:
    if not isinstance(value, dict | list):
        return f" {_scalar(value)}"
    line = _dump(value)
    short = len(line) + len(margin) <= 90 and not any(isinstance(each, dict) for each in value)
    return f" {line}" if short else f"\n{margin}{_block(value, margin)}"


def _scalar(value: Any) -> str:
    """Outside brackets, a comma or a question mark needs no quotes."""
    line = _dump(value)
    simple = (
        isinstance(value, str)
        and re.fullmatch(r"[^\W\d](?:(?!: | #)[^\n\t])*[^\s:]", value)
        and value.isprintable()
    )
    return value if simple and re.search(r"[,?\[\]{}#]", value) else line


def _last(manifest: str, node: Node) -> int:
    """Where a value's last character ends. A `|` scalar takes in the line endings after it."""
    return node.start + len(manifest[node.start : node.end].rstrip())


def _line_end(text: str, offset: int) -> int:
    found = re.compile(r"[\r\n]").search(text, offset)
    return found.start() if found else len(text)


def _column(text: str, offset: int) -> int:
    return offset - text.rfind("\n", 0, offset) - 1


def _ended(text: str) -> str:
    return text + with_endings_of(text, "\n") if text and not text.endswith("\n") else text
