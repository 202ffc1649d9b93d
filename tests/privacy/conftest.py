import pytest

from tests.privacy.planted import IDENTITY
from tests.support.office import rule
from tests.support.slack import FakeSlack


@pytest.fixture(autouse=True)
def guarded(office):
    return office.rules(IDENTITY, rule("TONE", "Be calm.", risk="L2"))


@pytest.fixture
def slack(office, monkeypatch):
    with FakeSlack() as served:
        for name, value in served.env.items():
            monkeypatch.setenv(name, value)
        office.settings(served.settings())
        yield served
