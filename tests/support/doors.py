"""The product's entries, read from the product, and a record of those that a test really went through.

A door is a command (`rules list`), an MCP tool (`mcp check_text`), a route of the review page (`POST /new`) or an
answer given there (`page approve`).
"""

import asyncio
from functools import cache
from typing import get_args
from urllib.parse import parse_qs

import typer.main
from starlette.routing import Match

from rule_pool.ledger.events.jobs import Answer
from ruleproof.cli import MODULES, build_app

ENTERED = set()
"""By the test that is running. `pytest.mark.door` is checked against it."""


@cache
def commands(modules=MODULES):
    def under(group, path):
        for name, child in group.commands.items():
            yield from (
                under(child, [*path, name]) if hasattr(child, "commands") else [" ".join([*path, name])]
            )

    return set(under(typer.main.get_command(build_app(modules)), []))


def every_door(workspace):
    from ruleproof.mcp import build_server

    tools = asyncio.run(build_server(workspace).list_tools())
    return {
        *commands(),
        *(f"mcp {tool.name}" for tool in tools),
        *(f"{method} {route.path}" for route in _routes(workspace) for method in _methods(route)),
        *(f"page {answer}" for answer in get_args(Answer)),
    }


def note_command(words):
    """The real program ran with these arguments, and did not fail."""
    words = words[2:] if words[0] == "--workspace" else words
    if "--help" not in words:
        ENTERED.update(commands() & {words[0], " ".join(words[:2])})


def note_response(workspace, response):
    """The served page gave this reply. Being turned away at the sign-in is not entering."""
    if response.status_code >= 400 and response.status_code != 404:
        return
    request = response.request
    scope = {"type": "http", "method": request.method, "path": request.url.path}
    route = next(route for route in _routes(workspace) if route.matches(scope)[0] == Match.FULL)
    ENTERED.add(f"{request.method} {route.path}")
    if request.url.path.endswith("/answer"):
        ENTERED.add(f"page {parse_qs(request.content.decode())['answer'][0]}")


def _routes(workspace):
    from ruleproof.web.app import build_app

    return build_app(workspace).routes


def _methods(route):
    return getattr(route, "methods", {"GET"}) - {"HEAD"}
