import os
from functools import cache

import pytest
import typer.main
import typer.testing
from hypothesis import settings
from typer.testing import CliRunner

import rule_pool  # noqa: F401  (turns telemetry off)
from ruleproof.cli import build_app
from tests.support.endpoint import Endpoint
from tests.support.office import Office

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A developer's own workspace, database, Prefect server and keys are never a test's.
for name in list(os.environ):
    if name.startswith(("RULEPROOF_", "SLACK_", "PREFECT_API_")) or name.endswith(("_API_KEY", "_API_BASE")):
        del os.environ[name]
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"  # spinning torch threads would starve the tests beside them


@pytest.fixture
def endpoint():
    served = Endpoint()
    yield served
    served.close()


@pytest.fixture
def office(tmp_path, endpoint):
    """A workspace whose writer and reviewer are the endpoint's models "writer" and "reviewer"."""
    return Office(tmp_path / "office", endpoint.url)


@pytest.fixture(scope="session")
def command_line():
    """The command line, built once: the runner would build it again for every command."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.testing, "_get_command", cache(typer.main.get_command))
        yield build_app()


@pytest.fixture
def cli(command_line, office, monkeypatch):
    """A command run in this process, in the office's folder. Errors are raised."""
    monkeypatch.chdir(office.root)
    return lambda *words, **given: CliRunner().invoke(
        command_line, list(map(str, words)), catch_exceptions=False, **given
    )


@pytest.fixture
def tamper():
    """Edit the ledger as its database's owner could: the triggers only stop mistakes."""

    def edit(workspace, statement):
        with workspace.ledger.database.writing() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("DROP TRIGGER events_no_update")
                connection.exec_driver_sql("DROP TRIGGER events_no_delete")
            else:
                connection.exec_driver_sql("DROP TRIGGER events_append_only ON ruleproof_events")
            connection.exec_driver_sql(statement)

    return edit


@pytest.fixture(scope="session")
def postgres():
    from tests.support.postgres import Postgres, find_programs

    if not find_programs() and not os.environ.get("CI"):
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.server)])
def database(request, monkeypatch):
    """Runs a test once on each database."""
    if request.param == "postgres":
        monkeypatch.setenv("RULEPROOF_DATABASE_URL", request.getfixturevalue("postgres").new_database())
    return request.param
