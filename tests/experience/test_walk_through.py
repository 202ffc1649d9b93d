"""The walk-through in the manual, run as it is written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_walk_through_prints_what_the_manual_says(prefect, tmp_path):
    folder = shutil.copytree(ROOT / "examples/customer-success", tmp_path / "copy")
    session = "".join(re.findall(r"(?s)```console\n(.*?)```", (ROOT / "docs/experience.md").read_text()))
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    job = "JOB"
    for step in re.split(r"(?m)^\$ ", session)[1:]:
        command, *expected = step.replace("JOB", job).splitlines()
        done = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            env=os.environ | path,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert [line for line in expected if line not in done.stdout] == [], done.stdout + done.stderr
        job = next(iter(re.findall(r"Job (\w+) is", done.stdout)), job)
    assert "within 30 days" in (folder / "published/okafor.md").read_text()
