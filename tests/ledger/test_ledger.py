"""The ledger keeps its promises on both databases."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from rule_pool.ledger.chain import Link, verify_chain
from rule_pool.ledger.database import EVENTS, SCHEMA, VERSION_TABLE, Database
from rule_pool.ledger.events.jobs import Cancelled, Failed
from rule_pool.ledger.job import load_job
from rule_pool.ledger.store import Ledger
from rule_pool.system.errors import InputError, RefusedError, ServiceError
from tests.support.office import forbid
from tests.support.stack import eventually, free_port


@pytest.fixture
def ledger(database, office):
    ledger = office.workspace.ledger
    for number in range(3):
        ledger.append(Failed(error=f"第 {number} 个\0"), job=f"job{number % 2}", key=f"key{number}")
    return ledger


def through_json(ledger):
    return [Link.from_export(json.loads(json.dumps(link.exported()))) for link in ledger.links()]


def test_events_come_back_typed_and_in_order(ledger):
    assert [(one.seq, one.event.error) for one in ledger.read(Failed, job="job0")] == [
        (1, "第 0 个\0"),
        (3, "第 2 个\0"),
    ]
    assert [one.seq for one in ledger.read(Failed, after=1)] == [2, 3]
    assert list(ledger.read(Cancelled)) == list(ledger.read(Cancelled, job="job0")) == []


def test_a_key_is_taken_once(ledger):
    with ThreadPoolExecutor(6) as pool:
        taken = list(pool.map(lambda n: ledger.append(Failed(error=str(n)), key=f"race{n % 5}"), range(30)))
    assert sum(taken) == 5
    assert verify_chain(ledger.links())[0] == 8


def test_a_transaction_commits_whole_or_not_at_all(ledger):
    with pytest.raises(KeyError), ledger.writing() as inside:
        inside.append(Failed(error="half"), key="half")
        raise KeyError
    assert not ledger.has("half")


@pytest.mark.parametrize(
    "statement", ["UPDATE ruleproof_events SET job = 'x'", "DELETE FROM ruleproof_events"]
)
def test_the_database_refuses_to_change_an_event(ledger, statement):
    with pytest.raises(ServiceError, match="append-only"), ledger.database.writing() as connection:
        connection.exec_driver_sql(statement)


def test_sqlite_refuses_to_replace_an_event(office):
    office.workspace.ledger.append(Failed(error="x"))
    with (
        pytest.raises(ServiceError, match="append-only"),
        office.workspace.ledger.database.writing() as connection,
    ):
        connection.exec_driver_sql("INSERT OR REPLACE INTO ruleproof_events SELECT * FROM ruleproof_events")


@pytest.mark.parametrize("column", ["payload", "ts", "job", "type", "key", "hash"])
def test_an_edited_row_breaks_the_chain(office, ledger, tamper, column):
    tamper(office.workspace, f'UPDATE ruleproof_events SET "{column}" = "{column}" || \' \' WHERE seq = 2')
    with pytest.raises(RefusedError, match="Event 2 of the ledger was changed"):
        verify_chain(ledger.links())


def test_a_removed_row_breaks_the_chain(office, ledger, tamper):
    tamper(office.workspace, "DELETE FROM ruleproof_events WHERE seq = 2")
    with pytest.raises(RefusedError, match="Event 2 of the ledger is missing"):
        verify_chain(ledger.links())


def test_a_lock_excludes_until_it_is_let_go(ledger):
    with ledger.lock("a") as first, ledger.lock("a") as second, ledger.lock("b") as other:
        assert (first, second, other) == (True, False, True)
    with ledger.lock("a") as again:
        assert again


@pytest.mark.server
def test_a_lock_dies_with_its_process(office, ledger):
    hold = "from rule_pool.workspace import Workspace as W\nwith W.find().ledger.lock('a'): input('held\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], cwd=office.root, **pipes) as holder:

        def free():
            with ledger.lock("a") as ours:
                return ours

        holder.stdout.readline()
        assert not free()
        holder.kill()
        eventually(free, 10)


def test_the_migrations_make_the_table_that_the_code_expects(ledger):
    config = Config()
    config.set_main_option("script_location", "rule_pool.ledger:migrations")
    assert ScriptDirectory.from_config(config).get_current_head() == SCHEMA
    with ledger.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, EVENTS.metadata) == []


def test_a_ledger_from_a_later_release_is_refused(office, tamper):
    tamper(office.workspace, f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    with pytest.raises(InputError, match="A newer Ruleproof"):
        Database(office.workspace.state, "")


def test_export_and_import_move_a_job_between_databases_and_back(database, office, tmp_path):
    job = (
        office.settings(models=False).rules(forbid("A", "最好")).run(draft="这是最好的。", mask={"law": 0.1})
    )
    source = office.workspace.ledger
    copy = Ledger(Database(tmp_path, ""))
    assert copy.restore(through_json(source)) == verify_chain(source.links())[0]
    assert load_job(copy, job.id) == job

    copy.append(Failed(error="later"))
    assert source.restore(through_json(copy)) == 1
    assert source.restore(through_json(copy)) == 0
    assert verify_chain(source.links()) == verify_chain(copy.links())


def test_a_damaged_or_foreign_export_adds_nothing(ledger, tmp_path):
    links = through_json(ledger)
    empty = Ledger(Database(tmp_path, ""))
    with pytest.raises(RefusedError, match="Event 3"):
        empty.restore([*links[:2], links[2]._replace(job="other")])
    assert list(empty.links()) == []
    empty.append(Failed(error="its own"))
    with pytest.raises(InputError, match="another history"):
        empty.restore(links)


@pytest.mark.parametrize(
    "url", ["mysql://u:hunter22@127.0.0.1/db", "postgres://u:hunter22@127.0.0.1:{port}/db"]
)
def test_a_bad_address_is_one_message_without_the_password(tmp_path, url):
    with pytest.raises((InputError, ServiceError)) as raised:
        Database(tmp_path, url.format(port=free_port()))
    assert "hunter22" not in str(raised.value)
