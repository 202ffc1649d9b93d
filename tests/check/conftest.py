import pytest
import typer
from typer.testing import CliRunner

from ruleproof.cli import check, options, rules


@pytest.fixture
def cli(office, monkeypatch):
    """The `check` and `rules` commands, run in this process in the office's folder."""
    monkeypatch.chdir(office.root)
    app = typer.Typer()
    app.callback()(options)
    app.add_typer(check.app)
    app.add_typer(rules.app)
    return lambda *arguments, **given: CliRunner().invoke(app, arguments, catch_exceptions=False, **given)
