"""Writing a user's file back as they saved it."""

import codecs
from pathlib import Path

from rule_pool.system.errors import InputError
from rule_pool.system.files import read_bytes, write_text


def rewrite_text(path: Path, text: str, encoding: str | None = None) -> None:
    """Replace a file's text, keeping its encoding and any byte-order mark."""
    saved = read_bytes(path) if path.exists() else b""
    codec = codecs.lookup(encoding or "utf-8").name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):  # these would write the machine's byte order, not the file's
        codec += "-be" if saved.startswith("\ufeff".encode(f"{codec}-be")) else "-le"
    mark = "\ufeff" if saved.decode(codec).startswith("\ufeff") else ""
    try:
        write_text(path, mark + text, encoding=codec)
    except UnicodeEncodeError as error:
        message = f"The new text has {error.object[error.start]!r}, which {codec} cannot hold."
        raise InputError(message, where=path, hint="Save the file as UTF-8.") from None
