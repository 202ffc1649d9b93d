"""Prints docs/commands.md from the commands themselves. `make docs` runs it, and a test keeps it fresh."""

from collections import Counter

import typer

from ruleproof.cli import build_app

HEAD = """\
# Commands

`--workspace DIR` goes before the command. Without it, the workspace is `RULEPROOF_WORKSPACE`, or the nearest
parent folder with `ruleproof.toml`.

The exit code is:

- 0 when it is done;
- 1 for a violation, a rejected or cancelled job, a refused answer or a failed verification;
- 2 for bad input, bad settings or a failure;
- 3 when a job is waiting or running, or a text was not fully checked.

`run`, `resume` and the answers exit as the job then stands. `show` and `cancel` exit 0.

These options are described once, and named under each command that takes them:
"""
SHARED_BY = 3
"""An option that this many commands describe in the same words goes in the opening list."""


def commands(command, path=""):
    for name, child in command.commands.items():
        if hasattr(child, "commands"):
            yield from commands(child, f"{path}{name} ")
        else:
            yield path + name, child


def label(parameter):
    if parameter.param_type_name == "argument":
        return (parameter.metavar or parameter.name.upper()).strip("[]") + "..." * (parameter.nargs == -1)
    return parameter.opts[0] if parameter.is_flag else f"{parameter.opts[0]} {parameter.metavar or 'VALUE'}"


def item(parameter):
    return f"- `{label(parameter)}`" + (f": {parameter.help}" if parameter.help else "")


def section(path, command, shared):
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    usage = " ".join([path, *(label(one) if one.required else f"[{label(one)}]" for one in arguments)])
    named = ", ".join(f"`{one.opts[0]}`" for one in command.params if item(one) in shared)
    own = [
        item(one) for one in command.params if item(one) not in shared and (one.help or one not in arguments)
    ]
    summary = f"{command.help} Takes {named}." if named else command.help
    return "\n\n".join(filter(None, (f"## `{usage}`", summary, "\n".join(own))))


def reference():
    found = list(commands(typer.main.get_command(build_app())))
    options = (one for _, command in found for one in command.params if one.param_type_name == "option")
    shared = [line for line, count in Counter(map(item, options)).items() if count >= SHARED_BY]
    sections = (section(path, command, shared) for path, command in found)
    return "\n\n".join([HEAD.strip(), "\n".join(shared), *sections])


if __name__ == "__main__":
    print(reference())
