"""The built wheel, installed outside the checkout, with every connection but loopback refused and noted."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.office import Office
from tests.support.stack import Stack

pytestmark = pytest.mark.server

GUARD = """
import sys

def guard(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    with open({log!r}, "a") as log:
        print(host, file=log)
    if host not in ("127.0.0.1", "localhost", "::1", None):
        raise OSError("only loopback is reachable")

sys.addaudithook(guard)
"""


def test_init_run_approve_and_up_work_and_reach_only_loopback(tmp_path, endpoint):
    def run(*command, code=0):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done.stdout

    run(
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        tmp_path,
        Path(__file__).parents[2],
    )
    venv.create(tmp_path / "venv", symlinks=True)
    python, program, hosts = tmp_path / "venv/bin/python", tmp_path / "venv/bin/ruleproof", tmp_path / "hosts"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
        *tmp_path.glob("*.whl"),
    )
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    # This borrows the dependencies but not the checkout, since .pth files there are not read.
    (packages / "borrowed.pth").write_text(f"{sysconfig.get_path('purelib')}\nimport guard\n")
    (packages / "guard.py").write_text(GUARD.format(log=str(hosts)))
    assert run(python, "-c", "import flows; print(flows.__file__)").startswith(str(packages))

    run(program, "init", "team")
    office = Office(tmp_path / "team", endpoint.url)
    job = json.loads(run(program, "--workspace", "team", "run", "Write.", "--name", "note", "--json", code=3))
    with Stack(office, program=[program]):
        job = json.loads(run(program, "--workspace", "team", "approve", job["request"]["id"], "--json"))
    assert Path(job["published"]).read_text() == "A plain text.\n"
    run(program, "--workspace", "team", "health", "--html", "health.html")
    assert set(hosts.read_text().split()) - {"localhost", "::1", "None"} == {"127.0.0.1"}
