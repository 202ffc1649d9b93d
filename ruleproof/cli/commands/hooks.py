"""`ruleproof hooks`: holding a coding agent to the rules."""

from typing import Annotated, Literal

import typer

from ruleproof.cli.common import say, workspace_of

app = typer.Typer()
hooks = typer.Typer(no_args_is_help=True, help="Hold a coding agent to the rules as it writes.")
app.add_typer(hooks, name="hooks")

AgentName = Annotated[
    Literal["claude", "codex", "gemini", "qwen", "cursor"], typer.Argument(case_sensitive=False)
]


@hooks.command()
def install(context: typer.Context, agent: AgentName) -> None:
    """Add the hooks to the project's settings for claude, codex, gemini, qwen or cursor. Other settings are kept."""
    from ruleproof.hooks.install import install_hooks

    say(f"The hooks are in {install_hooks(workspace_of(context).validated(), agent)}.")
    trust = ", trust the project, and approve the hooks under /hooks" if agent == "codex" else ""
    say(f"Start a new conversation{trust}. `ruleproof doctor` tests them.")


@hooks.command()
def remove(agent: AgentName) -> None:
    """Take the hooks out of this agent's settings in the project."""
    from ruleproof.hooks.install import remove_hooks

    file = remove_hooks(agent)
    say(f"The hooks are out of {file}." if file else f"There are no hooks for {agent} here.")


@hooks.command()
def run(context: typer.Context, agent: AgentName) -> None:
    """Answer one of the agent's events, read from standard input. The hooks call this."""
    from ruleproof.hooks.run import main

    main(agent, str(context.obj or "."))
