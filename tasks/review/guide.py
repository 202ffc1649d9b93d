"""The team's review guide: what its critics look for in one type of text."""

import re
from pathlib import Path

from rule_pool.system.errors import InputError
from rule_pool.system.files import read_text
from rule_pool.system.validation import fold_name

FOLDER = "review"
LONGEST = 12_000
"""Characters. A critic needs room for the text as well."""


def guide_for(root: Path, task_type: str) -> str:
    """`review/TYPE.md`, or else `review/default.md`. With neither, the prompt has a guide of its own."""
    files = {
        fold_name(file.stem): file
        for file in sorted((root / FOLDER).glob("*"))
        if file.suffix.lower() in (".md", ".markdown", ".txt")
    }
    if not (file := files.get(task_type) or files.get("default")):
        return ""
    guide = re.sub(r"(?s)<!--.*?-->", "", "\n".join(read_text(file).splitlines())).strip()
    if not guide:
        raise InputError("The review guide is empty.", where=file, hint="Say what to look for, or remove it.")
    if len(guide) > LONGEST:
        hint = "Shorten it. What can be checked one thing at a time belongs in the rules."
        raise InputError(f"The review guide has more than {LONGEST:,} characters.", where=file, hint=hint)
    return guide
