"""YAML read as people mean it: every scalar stays the text that was typed, and every value knows its line."""

from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from rule_pool.system.errors import InputError

VALUE_LIMIT = 1_000_000
DEPTH_LIMIT = 20

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(slots=True)
class Node:
    """A value and its place. `no`, `1.10` and `null` are strings: the schema decides what they mean."""

    value: Any
    line: int
    start: int
    end: int
    flow: bool = False
    size: int = 1
    """How many values it holds once aliases are expanded."""
    children: list["Node"] = field(default_factory=list)
    """Items of a list; keys and values by turns of a mapping."""

    def pair(self, key: object) -> tuple["Node", "Node"] | None:
        pairs = (
            zip(self.children[::2], self.children[1::2], strict=True) if isinstance(self.value, dict) else ()
        )
        return next((pair for pair in pairs if pair[0].value.strip().lower() == str(key).lower()), None)

    def line_of(self, location: tuple[Any, ...]) -> int:
        """The line of the deepest part of `location` that is there."""
        node, line = self, self.line
        for step in location:
            if isinstance(node.value, list) and isinstance(step, int) and step < len(node.children):
                node = node.children[step]
                line = node.line
            elif pair := node.pair(step):
                line, node = pair[0].line, pair[1]
        return line


def read_yaml(text: str, where: object) -> Node:
    try:
        return _build(text, where)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = " ".join(
            filter(None, (getattr(error, name, "") for name in ("context", "problem", "reason")))
        )
        hint = "Indent with spaces, and put a pattern or any text with : # [ or { in single quotes."
        raise InputError(
            f"Not valid YAML: {problem}.", where=f"{where}:{mark.line + 1}" if mark else where, hint=hint
        ) from None


def _build(text: str, where: object) -> Node:
    stack = [Node([], 1, 0, 0)]
    anchors: dict[str, Node] = {}
    events: Any = yaml.parse(text, _Loader)
    for event in events:
        mark, end = event.start_mark, event.end_mark.index
        if isinstance(event, yaml.ScalarEvent):
            node = Node(event.value, mark.line + 1, mark.index, end)
        elif isinstance(event, yaml.CollectionStartEvent):
            empty: Any = {} if isinstance(event, yaml.MappingStartEvent) else []
            node = Node(empty, mark.line + 1, mark.index, mark.index, bool(event.flow_style), size=0)
        elif isinstance(event, yaml.CollectionEndEvent):
            node = _finished(stack.pop(), where)
            node.end = end if node.flow else node.children[-1].end
            continue
        elif isinstance(event, yaml.AliasEvent):
            named = anchors.get(event.anchor or "")
            if not named or not named.size:
                hint = "Put text that starts with * in quotes."
                raise InputError(
                    f"*{event.anchor} names no anchor.", where=f"{where}:{mark.line + 1}", hint=hint
                )
            stack[-1].children.append(replace(named, start=mark.index, end=end, flow=True))
            continue
        else:
            continue
        stack[-1].children.append(node)
        if event.anchor:
            anchors[event.anchor] = node
        if not node.size:
            stack.append(node)
            if len(stack) > DEPTH_LIMIT:
                raise InputError(
                    f"Nested deeper than the limit of {DEPTH_LIMIT}.", where=f"{where}:{node.line}"
                )
    first, *others = stack[0].children or [Node("", 1, 0, 0)]
    if others := [other for other in others if other.value]:
        raise InputError(
            "A second YAML document starts here.", where=f"{where}:{others[0].line}", hint="Remove ---."
        )
    return first


def _finished(node: Node, where: object) -> Node:
    node.size = 1 + sum(child.size for child in node.children)
    if node.size > VALUE_LIMIT:
        message = f"With its aliases expanded, it holds more than the limit of {VALUE_LIMIT:,} values."
        raise InputError(message, where=f"{where}:{node.line}")
    if isinstance(node.value, list):
        node.value = [child.value for child in node.children]
        return node
    for key, child in zip(node.children[::2], node.children[1::2], strict=True):
        if not isinstance(key.value, str):
            raise InputError("A key must be text.", where=f"{where}:{key.line}", hint="Put it in quotes.")
        if key.value in node.value:
            raise InputError(f"{key.value!r} is given twice.", where=f"{where}:{key.line}", hint="Keep one.")
        node.value[key.value] = child.value
    merged = node.value.pop("<<", [])
    for base in merged if isinstance(merged, list) else [merged]:
        if not isinstance(base, dict):
            raise InputError("<< must name a mapping.", where=f"{where}:{node.line}")
        node.value = base | node.value
    return node
