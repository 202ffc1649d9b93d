"""Each transcript is typed into a real shell, and must print what the manual shows. `...` stands for any text."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.manual.pages import BLOCKS, ROOT


def shell(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )
    assert done.returncode in (0, 1, 3), done.stdout
    return done.stdout


def replay(page, folder):
    """`cat NAME`, with no folder in the name, shows a file that the reader writes."""
    blocks = [block.text for block in BLOCKS if (block.page.name, block.language) == (page, "console")]
    steps, job = re.split(r"(?m)^\$ ", re.sub(r"\b[0-9a-f]{10}\b", "JOB", "".join(blocks)))[1:], "JOB"
    assert steps
    for step in steps:
        command, _, expected = step.partition("\n")
        if shown := re.fullmatch(r"cat ([\w.]+)", command):
            (folder / shown[1]).write_text(expected)
        printed = shell(command.replace("JOB", job), folder)
        if started := re.search(r"Job (\w+) is", printed):
            job = started[1]
        matches = doctest.OutputChecker().check_output(
            expected.replace("JOB", job), printed, doctest.ELLIPSIS
        )
        assert matches, f"$ {step}\nIt printed:\n{printed}"


def test_the_readme(prefect, tmp_path):
    replay("README.md", tmp_path)


def test_checking(tmp_path):
    shell("ruleproof init .", tmp_path)
    replay("checking.md", tmp_path)


def test_experience(prefect, tmp_path):
    replay("experience.md", shutil.copytree(ROOT / "examples/customer-success", tmp_path / "copy"))


def test_no_other_page_has_a_transcript():
    pages = {block.page.name for block in BLOCKS if block.language == "console"}
    assert pages == {"README.md", "checking.md", "experience.md"}
