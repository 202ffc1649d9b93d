import pytest
import typer
from typer.testing import CliRunner

from ruleproof.cli import experience, jobs, options, proposals, rules  # noqa: F401  (it adds to `rules`)


@pytest.fixture
def cli(office, monkeypatch):
    """The commands that need no Prefect, run in this process in the office's folder."""
    monkeypatch.chdir(office.root)
    app = typer.Typer()
    app.callback()(options)
    for module in (jobs, proposals, rules):
        app.add_typer(module.app)
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)
