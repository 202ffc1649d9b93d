"""Importing the rules that people already have. The source is never touched."""

from collections.abc import Callable, Iterable
from pathlib import Path

from rule_pool.documents.saving import rewrite_text
from rule_pool.rules.manifest import MANIFEST_FILE, load_rules
from rule_pool.system.errors import InputError
from rule_pool.system.files import read_text, write_text
from tasks.importing.guides.reader import read_markdown
from tasks.importing.jsonl import read_jsonl
from tasks.importing.manifest_update import merge
from tasks.importing.report import GENERATED, Found, Report, original_of
from tasks.importing.term_list import read_term_list
from tasks.importing.vale import read_vale

_READERS: dict[str, Callable[[Path, Path, str | None], Found]] = {
    **dict.fromkeys((".md", ".markdown", ".mdc", ".txt", ".mdx", ".docx", ".html", ".htm"), read_markdown),
    **dict.fromkeys((".csv", ".tsv"), read_term_list),
    **dict.fromkeys((".yml", ".yaml"), read_vale),
    ".jsonl": read_jsonl,
}
_IN_FOLDERS = set(_READERS) - {".docx", ".html", ".htm", ".mdx"}
"""Those are more often documents than rulebooks, so each must be named."""


def import_rules(
    root: Path, paths: Iterable[Path], *, write: bool = True, encoding: str | None = None
) -> Report:
    """Nothing is written unless the whole pool then loads."""
    file = root / MANIFEST_FILE
    before = read_text(file) if file.exists() else ""
    found = [_READERS[path.suffix.lower()](path, root, encoding) for path in _files(paths, root)]
    written = _generated(found, root)
    manifest, report = merge(before, found)
    if not report.rules:
        reasons = "".join(f" {each.where} {each.what}: {each.reason}" for each in report.skipped[:3])
        raise InputError(f"Found no rules.{reasons}", hint="Give each rule a heading, a list item or a row.")
    load_rules(root, written | {MANIFEST_FILE: manifest})
    if write:
        for path, text in written.items():
            write_text(root / path, text)
        if manifest != before:
            rewrite_text(file, manifest)
    return report


def _generated(found: Iterable[Found], root: Path) -> dict[str, str]:
    """The rulebooks to write. A second file of the same name must not replace the first one's rules."""
    texts: dict[str, str] = {}
    for one in (one for one in found if one.original and one.text):
        file = root / one.rulebook
        first = original_of(texts.get(one.rulebook) or (read_text(file) if file.exists() else ""))
        if first != one.original and (root / first).is_file():
            what = f"Its rules would replace those of {first}, which has the same name."
            raise InputError(what, where=one.original, hint=f"Rename it or, to replace them, remove {first}.")
        texts[one.rulebook] = one.text
    return texts


def _files(paths: Iterable[Path], root: Path) -> list[Path]:
    files: dict[Path, Path] = {}
    for path in paths:
        inside = (
            file for file in sorted(path.rglob("*")) if file.suffix.lower() in _IN_FOLDERS and file.is_file()
        )
        if not path.is_dir() and path.suffix.lower() not in _READERS:
            what = "Cannot import this kind of file." if path.exists() else "No such file or directory."
            raise InputError(what, where=path, hint=f"Name a folder, or a {', '.join(_READERS)} file.")
        for file in inside if path.is_dir() else [path]:
            if file.resolve() != root / MANIFEST_FILE and file.resolve().parent != root / GENERATED:
                files.setdefault(file.resolve(), file)
    return list(files.values())
