"""Which files of a site are its pages."""

import re
from pathlib import PurePath

from rule_pool.documents.formats.markdown import front_matter
from rule_pool.system.layout import FORMATS, RAW_SUFFIXES, is_hidden_or_installed

_LONGEST_NAME = 200  # bytes, leaving room for the contract's suffix
_SUFFIXES = FORMATS.keys() - {".txt", ".docx"}
"""Generators serve a .txt or a Word file as it is, like a picture."""
_HEAD = re.compile(r'(?ms)(---|\+\+\+)[ \t]*\r?$.*?^\1[ \t]*(?=\r?$)|\{\s*"(?:[^\n]*|.*?^)\}(?=[ \t]*\r?$)')

_DRAFT = re.compile(r"""(?im)^(?: *"|'?)(?:draft["']? *[:=] *true|published["']? *[:=] *false)\b""")


def is_page(path: PurePath) -> bool:
    """By its path in the site's folder."""
    return path.suffix.lower() in _SUFFIXES and not any(map(is_hidden_or_installed, path.parts))


def is_rendered(path: PurePath) -> bool:
    """Whether a common generator would make a page of it, even if Ruleproof takes it for none."""
    is_hidden = any(part.startswith(".") for part in path.parts)
    return path.suffix.lower() in (*_SUFFIXES, *RAW_SUFFIXES) and not is_hidden


def head_of(text: str) -> str:
    """Front matter as generators take it: it may also be empty, start with a table, or be JSON."""
    return front_matter(text) or (found[0] if (found := _HEAD.match(text)) else "")


def is_a_draft(path: PurePath, text: str) -> bool:
    """It is in the site's folder, and generators keep it off the site."""
    return "_drafts" in path.parts or bool(_DRAFT.search(head_of(text)))


def name_of(path: PurePath) -> str:
    return path.with_suffix("").as_posix()


def is_a_name(name: str) -> bool:
    """It stays inside the destination, and no command takes it for an option."""
    return (
        all(part[:1] not in ".-~" and part == part.strip() for part in name.split("/"))
        and not {"\\", ":"} & set(name)
        and name.isprintable()
        and len(name.encode()) <= _LONGEST_NAME
    )
