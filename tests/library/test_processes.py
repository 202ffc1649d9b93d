import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rule_pool.library.library import Library
from rule_pool.system.errors import InputError, ServiceError
from tests.library.shelves import TODAY, bag_of_words, ids, put

EACH = 300  # together, past the thousand at which Chroma writes its graph to disk

WORKER = f"""
import sys
from pathlib import Path
from rule_pool.library.library import Library
from rule_pool.workspace import Workspace
from tests.library.shelves import TODAY, bag_of_words, ids

workspace, me = Workspace(Path(sys.argv[1])), sys.argv[2]
library = Library(workspace, bag_of_words())
for start in range(0, {EACH}, 100):
    for n in range(start, start + 100):
        (workspace.root / f"library/{{me}}{{n}}.md").write_text(f"{{me}} n{{n}} {{me}}x{{n}} {{me}}y{{n}}")
    library.sync()
    for n in range(start, start + 100, 20):
        assert ids(library.search(f"{{me}}x{{n}}", TODAY))[0] == f"{{me}}{{n}}"
"""


@pytest.fixture
def chroma(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [
        Path(sys.executable).with_name("chroma"),
        "run",
        "--path",
        tmp_path / "server",
        "--host",
        "127.0.0.1",
    ]
    with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield server, f'[library]\nchroma_url = "http://127.0.0.1:{port}"'
        finally:
            server.kill()


@pytest.mark.server
def test_four_processes_syncing_and_searching_lose_nothing(office):
    put(office, "first.md", "Hotel.")
    library = Library(office.workspace, bag_of_words())
    library.sync()  # this client stays open while the others write
    here = Path(__file__).parents[2]
    workers = [subprocess.Popen([sys.executable, "-c", WORKER, office.root, me], cwd=here) for me in "pqrs"]
    assert [worker.wait() for worker in workers] == [0] * 4
    assert len(library.sources) == 4 * EACH + 1
    assert len(library.vectors.nearest("anything", 2000)) == library.vectors.count() == 4 * EACH + 1


@pytest.mark.server
def test_two_checkouts_share_the_vectors_on_a_server(office, tmp_path, chroma):
    server, settings = chroma
    embedded = []
    for checkout in (office, type(office)(tmp_path / "second")):
        put(checkout.settings(settings), "travel.md", "Hotel costs are capped.")
        library = Library(checkout.workspace, bag_of_words(embedded))
        library.sync()
        assert ids(library.search("lodging", TODAY)) == ["travel"]
        assert not (checkout.root / ".ruleproof/chroma").exists()
    assert embedded == ["travel\nHotel costs are capped.", "lodging", "lodging"]
    server.kill()
    server.wait()
    for _ in range(2):  # with a client that was connected, and with a new one
        with pytest.raises(ServiceError, match="chroma run"):
            library.search("lodging", TODAY)


def test_a_server_elsewhere_is_refused_in_the_settings(office):
    office.settings('[library]\nchroma_url = "http://chroma.invalid:8000"')
    with pytest.raises(InputError, match="asks for no password"):
        _ = office.workspace.settings
