"""Where the review page is, for the places that link to it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rule_pool.system.files import write_text
from rule_pool.workspace import Workspace


@contextmanager
def announced_page(workspace: Workspace, url: str) -> Iterator[None]:
    file = workspace.private_folder() / "web.json"
    write_text(file, json.dumps({"pid": os.getpid(), "url": url}), private=True)
    try:
        yield
    finally:
        file.unlink(missing_ok=True)


def page_url(workspace: Workspace) -> str:
    """Its public address, or else that of the one that runs here, or nothing."""
    return workspace.settings.web.url or running_page(workspace)


def running_page(workspace: Workspace) -> str:
    with suppress(FileNotFoundError, ProcessLookupError):  # one that was killed leaves its file behind
        found = json.loads((workspace.state / "web.json").read_text())
        with suppress(PermissionError):
            os.kill(found["pid"], 0)
        return str(found["url"])
    return ""


def job_url(workspace: Workspace, job_id: str) -> str:
    return f"{url}/jobs/{job_id}" if (url := page_url(workspace)) else ""
