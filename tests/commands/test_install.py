"""What `make` would fetch, and on which machines it refuses to."""

import subprocess
import sys
from pathlib import Path

import pytest

from scripts.check_platform import obstacle

ROOT = Path(__file__).parents[2]


def planned(target):
    command = ["make", "--always-make", "--dry-run", target]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("target", ["install", "quick", "lint", "docs"])
def test_only_the_demo_and_the_full_tests_fetch_torch(target):
    fetched = planned(target) + (ROOT / "requirements.lock").read_text()
    assert [word for word in ("torch", "transformers", "://") if word in fetched] == []


@pytest.mark.parametrize("target", ["demo", "test"])
def test_those_check_the_machine_before_any_download_and_say_how_large_torch_is(target):
    plan = planned(target)
    order = ["check_platform.py local", "pip install", "about 3 GB", "torch=="]
    assert sorted(order, key=plan.index) == order


@pytest.mark.parametrize(
    ("machine", "without_torch", "with_torch"),
    [
        (((3, 14), "Linux", "aarch64", (2, 28)), "", ""),
        (((3, 10), "Linux", "x86_64", (2, 36)), "3.11 to 3.14", "3.11 to 3.14"),
        (((3, 15), "Linux", "x86_64", (2, 36)), "no wheels", "no wheels"),
        (((3, 12), "Linux", "x86_64", (0,)), "Alpine", "Alpine"),
        (((3, 12), "Windows", "AMD64", (0,)), "WSL", "WSL"),
        (((3, 12), "Darwin", "arm64", (14, 0)), "", ""),
        (((3, 12), "Darwin", "arm64", (13, 6)), "", "Apple silicon"),
        (((3, 12), "Darwin", "x86_64", (15, 1)), "", "Apple silicon"),
        (((3, 12), "Darwin", "x86_64", (10, 15)), "macOS 11", "macOS 11"),
    ],
)
def test_a_machine_without_wheels_is_refused_with_the_reason(machine, without_torch, with_torch):
    for local, reason in ((False, without_torch), (True, with_torch)):
        said = obstacle(*machine, local)
        assert reason in said if reason else not said


def test_this_machine_is_not_refused():
    subprocess.run([sys.executable, ROOT / "scripts/check_platform.py"], check=True)
