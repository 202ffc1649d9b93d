"""Today is the workspace's day."""

from datetime import timedelta

import pytest

from rule_pool.system.errors import InputError
from tasks.intake.submission import Order, submit
from tests.support.office import rule


@pytest.mark.parametrize(("zone", "hours"), [("Pacific/Kiritimati", 14), ("Pacific/Pago_Pago", -11)])
def test_a_job_reads_the_sources_of_the_workspace_s_day(office, zone, hours):
    """At any moment, one of the two is on another day than UTC."""
    office.rules(rule("A")).settings(f'[pipeline]\ntimezone = "{zone}"')
    job = submit(office.workspace, Order("A note."))
    assert job.order.as_of == (job.submitted + timedelta(hours=hours)).date()


@pytest.mark.parametrize("zone", ['"UTC+8"', '"Asia"', '"北京"', '""', "8"])
def test_an_unknown_time_zone_is_named_with_its_line(office, zone):
    office.settings(f"[pipeline]\ntimezone = {zone}", models=False)
    with pytest.raises(InputError, match=r"ruleproof\.toml:3: .*Asia/Shanghai"):
        office.workspace.today()
