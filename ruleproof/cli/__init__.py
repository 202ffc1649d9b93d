"""The command line. Modules here import little at the top, so that `check` starts quickly."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rule_pool.errors import RefusedError, RuleproofError
from ruleproof.cli.common import Exit, plain

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def options(
    context: typer.Context,
    workspace: Annotated[Path | None, typer.Option(help="The folder that holds ruleproof.toml.")] = None,
) -> None:
    """House rules that act on every draft, with evidence."""
    context.obj = workspace


def main() -> None:
    import importlib

    for name in [
        "setting_up",
        "check",
        "jobs",
        "answers",
        "rules",
        "upkeep",
        "health",
        "proposals",
        "library",
        "ledger",
        "services",
        "serve_mcp",
    ]:
        if Path(__file__).with_name(f"{name}.py").exists():  # while the groups are being written
            if group := getattr(importlib.import_module(f"{__name__}.{name}"), "app", None):
                app.add_typer(group)
    try:
        app(prog_name="ruleproof")
    except (RuleproofError, OSError) as error:
        print(plain(f"ruleproof: {error}"), file=sys.stderr)
        sys.exit(Exit.NO if isinstance(error, RefusedError) else Exit.ERROR)
