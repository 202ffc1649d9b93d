"""Prints docs/commands.md from the commands themselves. `make docs` runs it, and a test keeps it fresh."""

import typer

from ruleproof.cli import build_app

HEAD = """\
# Commands

`--workspace DIR` goes before the command. Without it, the workspace is `RULEPROOF_WORKSPACE`, or the nearest
parent folder with `ruleproof.toml`. With `--json`, standard output holds only JSON.

| Exit code | Meaning |
| --- | --- |
| 0 | Done |
| 1 | A violation, a rejected or cancelled job, a refused answer, or a failed verification |
| 2 | Bad input or settings, or a failure |
| 3 | Waiting for a person, still running, or not fully checked |

`run`, `resume` and the answers exit as the job then stands. `show` and `cancel` exit 0.
"""


def spelled(option):
    return option.opts[0] if option.is_flag else f"{option.opts[0]} {option.metavar or 'VALUE'}"


def sections(command, path):
    if children := getattr(command, "commands", None):
        for name, child in children.items():
            yield from sections(child, f"{path} {name}".strip())
        return
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    names = [(one.metavar or one.name.upper()).strip("[]") + "..." * (one.nargs == -1) for one in arguments]
    usage = " ".join(
        [path, *(n if one.required else f"[{n}]" for n, one in zip(names, arguments, strict=True))]
    )
    labels = dict(zip((one.name for one in arguments), names, strict=True))
    described = [
        f"- `{labels.get(one.name) or spelled(one)}`" + (f": {one.help}" if one.help else "")
        for one in command.params
        if one.help or one not in arguments
    ]
    yield "\n\n".join(filter(None, (f"## `{usage}`", command.help, "\n".join(described))))


def reference():
    return "\n\n".join([HEAD.strip(), *sections(typer.main.get_command(build_app()), "")])


if __name__ == "__main__":
    print(reference())
