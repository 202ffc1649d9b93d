"""Work that a thousand tests would each repeat, done once. Commands in their own process get none of this."""

import shutil
import sqlite3
from contextlib import closing, suppress
from functools import partial

import jinja2

import prompts
from rule_pool.ledger import database


def never_wait_for_the_disk(patch):
    """SQLite's waiting guards only against a power cut, and no test has one."""

    def connect(*given, real=sqlite3.connect, **named):
        connection = real(*given, **named)
        with suppress(sqlite3.DatabaseError):  # a damaged file is the caller's to find
            connection.execute("PRAGMA synchronous=OFF")
        return connection

    for module in (sqlite3, sqlite3.dbapi2):
        patch.setattr(module, "connect", connect)


def compile_each_prompt_once(patch, folder):
    cache = jinja2.FileSystemBytecodeCache(str(folder))
    patch.setattr(
        prompts, "SandboxedEnvironment", partial(prompts.SandboxedEnvironment, bytecode_cache=cache)
    )


def migrated_ledger(folder):
    """An empty ledger's file, made by the real migrations."""
    database.Database(folder, "")
    with closing(sqlite3.connect(folder / "ledger.db")) as made:
        made.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return folder / "ledger.db"


def start_ledgers_from(patch, migrated):
    def engine(folder, url, real=database._engine):
        if not url and not (folder / "ledger.db").exists():
            shutil.copy(migrated, folder)
        return real(folder, url)

    patch.setattr(database, "_engine", engine)
