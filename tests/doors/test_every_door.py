"""Every command, MCP tool and page action has a test that goes through its real entry."""

from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from ruleproof.cli import MODULES
from tests.conftest import pytest_runtest_call
from tests.support.doors import commands, every_door

ROOT = Path(__file__).parents[2]


def claimed():
    """The doors that tests name. tests/conftest.py fails a test that does not then go through them."""
    for file in (file for file in ROOT.glob("tests/**/test_*.py") if "mark.door(" in file.read_text()):
        module = import_module(".".join(file.relative_to(ROOT).with_suffix("").parts))
        for test in (value for name, value in vars(module).items() if name.startswith("test_")):
            marks = getattr(test, "pytestmark", [])
            if not any(mark.name in ("skip", "skipif", "xfail") for mark in marks):
                yield from (door for mark in marks if mark.name == "door" for door in mark.args)


def test_every_door_has_a_test(office):
    assert set(claimed()) == every_door(office.workspace)


def test_naming_a_door_is_not_going_through_it(office, cli):
    item = SimpleNamespace(iter_markers=lambda _: [pytest.mark.door("jobs", "inbox", "show").mark])
    test = pytest_runtest_call(item)
    next(test)
    office.cli("jobs")
    cli("inbox")  # in this process, not the real program
    office.cli("show", "no-such-job")
    with pytest.raises(AssertionError, match=r"never went through \['inbox', 'show'\]"):
        next(test)


@pytest.mark.parametrize("module", MODULES)
def test_a_module_loaded_alone_has_every_command_under_its_name(module):
    named = {command for command in commands() if command.split()[0] == module}
    assert named <= commands((module,))
