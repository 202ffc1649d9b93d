"""Telling whether today's detectors are the ones that made a contract."""

from functools import cache
from pathlib import Path

from rule_pool.system.files import digest

_FOLDERS = ("rule_pool/text", "rule_pool/documents", "rule_pool/detectors", "rule_pool/rules", "tasks/check")


@cache
def detectors_fingerprint() -> str:
    """A digest of the code that reads and checks a text. An upgrade may find what was missed before."""
    root = Path(__file__).parents[2]
    files = sorted(file for folder in _FOLDERS for file in (root / folder).rglob("*.py"))
    return digest(*(file.read_text("utf-8") for file in files))[:16]
