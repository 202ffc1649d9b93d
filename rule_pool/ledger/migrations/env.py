"""Alembic's entry point. It runs inside the transaction that `Database` opened."""

from alembic import context

from rule_pool.ledger.database import VERSION_TABLE

context.configure(context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
