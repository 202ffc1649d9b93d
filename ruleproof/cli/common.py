"""What every command shares: exit codes, the workspace, and printing users' text as text."""

import difflib
import json
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated

import typer

from rule_pool.rules.rule import Rule
from rule_pool.system.errors import InputError
from rule_pool.system.validation import fold_name
from rule_pool.text.shorten import plain
from rule_pool.workspace import Workspace

if TYPE_CHECKING:
    from rule_pool.ledger.job import State

Encoding = Annotated[str | None, typer.Option(help="The files' encoding, if not UTF-8.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
TaskType = Annotated[str, typer.Option("--type", help="The task type, which selects rules, roles and mask.")]

_MOST_ROWS_DRAWN = 200
"""A longer table gets one line a row, which is quick and can be searched."""
_WIDEST_PADDED = 40


class Exit(IntEnum):
    DONE = 0
    NO = 1
    ERROR = 2
    UNFINISHED = 3


EXITS: dict["State", Exit] = {
    "published": Exit.DONE,
    "withdrawn": Exit.DONE,
    "rejected": Exit.NO,
    "cancelled": Exit.NO,
    "failed": Exit.ERROR,
    "waiting": Exit.UNFINISHED,
    "running": Exit.UNFINISHED,
}


def workspace_of(context: typer.Context) -> Workspace:
    return Workspace.find(context.obj)


def rule_named(rules: Iterable[Rule], typed: str) -> Rule:
    by_id = {fold_name(rule.id): rule for rule in rules}
    if rule := by_id.get(fold_name(typed)):
        return rule
    close = difflib.get_close_matches(fold_name(typed), by_id, n=1)
    hint = f"Did you mean {by_id[close[0]].id}?" if close else "See `ruleproof rules list`."
    raise InputError(f"No rule has the id {typed!r}.", hint=hint)


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def say(text: str = "", *, err: bool = False) -> None:
    typer.echo(plain(text), err=err)


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, ensure_ascii=False, default=str))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Nothing, if there are no rows."""
    if not (cells := [[plain(str(cell)) for cell in row] for row in rows]):
        return
    if len(cells) > _MOST_ROWS_DRAWN:
        _print_lines([list(headers), *cells], title)
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    colours = {"violated": "red", "unknown": "yellow", "waived": "yellow", "corrected": "green"}
    columns = (Column(header, overflow="fold") for header in headers)
    table = Table(
        *columns, title=Text(plain(title)), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False
    )
    for row in cells:
        table.add_row(*(Text(cell, colours.get(cell, "")) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 160
    console.print(table)


def _print_lines(rows: Sequence[Sequence[str]], title: str) -> None:
    from rich.cells import cell_len

    rows = [[" ".join(cell.split()) for cell in row] for row in rows]
    widths = [min(max(map(cell_len, column)), _WIDEST_PADDED) for column in zip_longest(*rows, fillvalue="")]
    lines = (
        "   ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=False))
        for row in rows
    )
    say("\n".join([title, *map(str.rstrip, lines)]))
