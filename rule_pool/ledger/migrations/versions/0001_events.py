"""The events table, which refuses every change but an insert."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "ruleproof_events",
        sa.Column("seq", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("ts", sa.String, nullable=False),
        sa.Column("type", sa.String, nullable=False),
        sa.Column("job", sa.String),
        sa.Column("key", sa.String, nullable=False, unique=True),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("payload", sa.String, nullable=False),
        sa.Column("hash", sa.String, nullable=False),
    )
    op.create_index("events_by_job", "ruleproof_events", ["job", "seq"])
    op.create_index("events_by_type", "ruleproof_events", ["type", "seq"])
    if op.get_bind().dialect.name == "sqlite":
        for change in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER events_no_{change} BEFORE {change} ON ruleproof_events "
                "BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END"
            )
    else:
        op.execute(
            "CREATE FUNCTION ruleproof_refuse() RETURNS trigger LANGUAGE plpgsql "
            "AS $$ BEGIN RAISE EXCEPTION 'the ledger is append-only'; END $$"
        )
        op.execute(
            "CREATE TRIGGER events_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ruleproof_events "
            "EXECUTE FUNCTION ruleproof_refuse()"
        )
