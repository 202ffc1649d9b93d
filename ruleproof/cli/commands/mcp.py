"""`ruleproof mcp`."""

from typing import Annotated

import typer

from ruleproof.cli.common import workspace_of

app = typer.Typer()


@app.command("mcp")
def serve_mcp(
    context: typer.Context,
    audience: Annotated[
        str, typer.Option(help="Let the agent see the sources and jobs of these audiences.")
    ] = "",
) -> None:
    """Serve MCP on standard input and output, for a coding agent."""
    from ruleproof.mcp import build_server

    build_server(workspace_of(context), audience).run()
