"""Serving the site beside whatever else the process does."""

import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import uvicorn

from gates.approval.page_address import announced_page
from rule_pool.settings.web import LOOPBACK
from rule_pool.system.errors import InputError
from rule_pool.workspace import Workspace
from ruleproof.web.app import build_app


@contextmanager
def serving(workspace: Workspace, ports: Sequence[int]) -> Iterator[str]:
    """On the first of the ports that is free; 0 is any. Yields the address for people."""
    settings = workspace.settings.web
    with workspace.ledger.lock(f"web/{socket.gethostname()}") as ours:
        if not ours:
            raise InputError("The review page is already served for this workspace, by `up` or `web`.")
        with _listening(settings.host, ports) as listener:
            url = settings.url or f"http://{LOOPBACK}:{listener.getsockname()[1]}"
            # An access log would hold the secrets of sign-in links.
            config = uvicorn.Config(
                build_app(workspace), access_log=False, log_level="warning", ws="none", server_header=False
            )
            server = uvicorn.Server(config)
            thread = threading.Thread(target=server.run, args=([listener],), name="web", daemon=True)
            thread.start()
            try:
                with announced_page(workspace, url):
                    yield url
            finally:
                server.should_exit = True
                thread.join(5)


def _listening(host: str, ports: Sequence[int]) -> socket.socket:
    for port in ports:
        with suppress(OSError, OverflowError):
            return socket.create_server((host, port))
    hint = "Choose another with [web] port in ruleproof.toml, or with `web --port`."
    raise InputError(f"Port {ports[0]} cannot be used on {host} for the review page.", hint=hint)
