"""The command line. Modules here import little at the top, so that every command starts quickly."""

import os
import sys
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from rule_pool.system.errors import RefusedError, RuleproofError
from ruleproof.cli.streams import reopened

# In the order of `--help`. `importing`, `detectors`, `experience` and `teach` add to the `rules` group.
GROUPS = (
    *("setup", "check", "jobs", "answers", "rules", "importing", "calibrate", "detectors"),
    *(
        "experience",
        "teach",
        "health",
        "proposals",
        "library",
        "documents",
        "recheck",
        "audit",
        "compare",
        "ledger",
    ),
    *("services", "web", "mcp"),
)
_IN_BULK = ("check", "documents", "recheck", "audit")
"""Commands that read thousands of texts or events. Each is in the group of its name."""


def options(
    context: typer.Context,
    workspace: Annotated[Path | None, typer.Option(help="The folder that holds ruleproof.toml.")] = None,
) -> None:
    """House rules that act on every draft, with evidence."""
    context.obj = workspace


def build_app(groups: Iterable[str] = GROUPS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(options)
    for name in groups:
        if commands := getattr(import_module(f"{__name__}.commands.{name}"), "app", None):
            app.add_typer(commands)
    return app


def main() -> None:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    words = sys.argv[3:] if sys.argv[1:2] == ["--workspace"] else sys.argv[1:]
    alone = [word for word in words[:1] if word in _IN_BULK]
    from ruleproof.cli.common import Exit, say  # after that, or pydantic scans every package for plugins

    sys.stdout, sys.stderr = reopened(sys.stdout), reopened(sys.stderr)
    try:
        build_app(alone or GROUPS)(prog_name="ruleproof")
    except (RuleproofError, OSError) as error:
        say(f"ruleproof: {error}", err=True)
        sys.exit(Exit.NO if isinstance(error, RefusedError) else Exit.ERROR)
    except Exception:  # a bug: keep its traceback, but never exit 1, which means that the answer is no
        sys.excepthook(*sys.exc_info())
        sys.exit(Exit.ERROR)
