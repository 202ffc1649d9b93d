"""Hugging Face models that run in this process, named `local/<name or folder>`."""

from importlib.util import find_spec
from pathlib import Path
from threading import Lock

from rule_pool.system.errors import InputError
from tasks.models.local.hub import kind_of

PREFIX = "local/"
RUNNING = Lock()
"""One call at a time: each already uses every core, and a tokenizer cannot be shared between threads."""


def name_or_folder(model: str, root: Path) -> str:
    """A folder is relative to the workspace, and wins over a name on the hub."""
    name = model.removeprefix(PREFIX)
    folder = root / Path(name).expanduser()
    return str(folder) if folder.is_dir() else name


def check_available(model: str, *, writes: bool) -> None:
    """Refuse a model that could not do its work, without loading or downloading its weights."""
    require_extra(model)
    kind = kind_of(model.removeprefix(PREFIX))
    if writes and kind != "chat":
        hint = "Give the writer's role to a chat model."
        raise InputError(f"An {kind} model cannot write.", where=model, hint=hint)


def require_extra(model: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        hint = 'In your clone of Ruleproof, run `make local`, or pip install ".[local]" if you used pip.'
        raise InputError("Local models need torch and transformers.", where=model, hint=hint)
