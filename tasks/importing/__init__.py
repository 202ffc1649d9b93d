"""Importing the rules that people already have. The source is never touched."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import tomlkit

from rule_pool.documents import FORMATS, fold
from rule_pool.documents.saving import rewrite_text
from rule_pool.rules.manifest import MANIFEST_FILE, load_rules
from rule_pool.settings import SETTINGS_FILE, load_settings
from rule_pool.system.errors import InputError
from rule_pool.system.files import read_if_there, write_text
from rule_pool.system.layout import is_hidden_or_installed
from rule_pool.text.line_endings import with_endings_of
from tasks.importing.guides.reader import read_guide
from tasks.importing.jsonl import read_jsonl
from tasks.importing.manifest_update import merge
from tasks.importing.report import GENERATED, Found, Report, Skipped, original_of
from tasks.importing.term_list import read_term_list
from tasks.importing.vale import read_vale

_TERM_LISTS = (".csv", ".tsv", ".xlsx")
_READERS: dict[str, Callable[[Path, Path, str | None], Found]] = {
    **dict.fromkeys((*FORMATS, ".mdc"), read_guide),
    **dict.fromkeys(_TERM_LISTS, read_term_list),
    **dict.fromkeys((".yml", ".yaml"), read_vale),
    ".jsonl": read_jsonl,
}
_IN_FOLDERS = {*_READERS} - {*FORMATS} | {".md", ".markdown", ".txt"}
"""The others are more often documents than rulebooks, so each must be named."""


def import_rules(
    root: Path,
    paths: Iterable[Path],
    *,
    write: bool = True,
    encoding: str | None = None,
    columns: str = "",
    settings: str = "",
) -> Report:
    """Nothing is written unless the whole pool then loads. `settings` are for a folder that has none yet."""
    old_manifest, old_settings = read_if_there(root / MANIFEST_FILE), read_if_there(root / SETTINGS_FILE)
    readers = _READERS | dict.fromkeys(_TERM_LISTS, partial(read_term_list, named=columns))
    files, hidden = _files(paths, root)
    found = [readers[path.suffix.lower()](path, root, encoding) for path in files]
    written = _generated(found, root)
    manifest, report = merge(old_manifest, found)
    report.skipped += (
        Skipped(str(one), one.name, "it is hidden or installed. Name it to import it.") for one in hidden
    )
    if not report.rules and not any(one.glossary for one in found):
        reasons = "".join(f" {each.where} {each.what}: {each.reason}" for each in report.skipped[:3])
        raise InputError(f"Found no rules.{reasons}", hint="Give each rule a heading, a list item or a row.")
    if report.rules:
        load_rules(root, written | {MANIFEST_FILE: manifest})
    if (root / SETTINGS_FILE).exists():
        load_settings(root / SETTINGS_FILE)
        settings = old_settings
    settings = _with_glossary(settings, found, report)
    if write:
        for path, text in written.items():
            write_text(root / path, text)
        if manifest != old_manifest:
            rewrite_text(root / MANIFEST_FILE, manifest)
        if settings != old_settings:
            rewrite_text(root / SETTINGS_FILE, settings)
    return report


def _with_glossary(settings: str, founds: Iterable[Found], report: Report) -> str:
    """A term that it has already stays as it is, since a person may have set it."""
    document = tomlkit.parse(settings)
    key = next((key for key in document if fold(key) == "glossary"), "glossary")
    table = document.setdefault(key, tomlkit.table())
    known = {fold(term): [said] if isinstance(said, str) else said for term, said in table.items()}
    for found in founds:
        for term, translations in found.glossary.items():
            if (kept := known.get(fold(term))) is None:
                known[fold(term)] = report.glossary[term] = translations
                table[term] = translations if translations[1:] else translations[0]
            elif not set(translations) <= set(kept):
                reason = f"the glossary keeps {', '.join(kept)}. Edit {SETTINGS_FILE} to change it."
                report.skipped.append(Skipped(found.original or found.rulebook, f'"{term}"', reason))
    return with_endings_of(settings, document.as_string()) if report.glossary else settings


def _generated(found: Iterable[Found], root: Path) -> dict[str, str]:
    """The rulebooks to write. A second file of the same name must not replace the first one's rules."""
    texts: dict[str, str] = {}
    for one in (one for one in found if one.original and one.text):
        first = original_of(texts.get(one.rulebook) or read_if_there(root / one.rulebook))
        if first != one.original and (root / first).is_file():
            what = f"Its rules would replace those of {first}, which has the same name."
            raise InputError(what, where=one.original, hint=f"Rename it or, to replace them, remove {first}.")
        texts[one.rulebook] = one.text
    return texts


def _files(paths: Iterable[Path], root: Path) -> tuple[list[Path], list[Path]]:
    """Those to read, and what a folder hides of others: a package's README is no rulebook of the team's."""
    files: dict[Path, Path] = {}
    hidden: set[Path] = set()
    for path in paths:
        if not path.is_dir() and path.suffix.lower() not in _READERS:
            what = "Cannot import this kind of file." if path.exists() else "No such file or directory."
            raise InputError(what, where=path, hint=f"Name a folder, or a {', '.join(_READERS)} file.")
        inside = (one for one in sorted(path.rglob("*")) if one.suffix.lower() in _IN_FOLDERS)
        for file in filter(Path.is_file, inside) if path.is_dir() else [path]:
            steps = file.relative_to(path).parts
            if depth := next((at for at, name in enumerate(steps, 1) if is_hidden_or_installed(name)), 0):
                hidden.add(path.joinpath(*steps[:depth]))
            elif file.resolve() != root / MANIFEST_FILE and file.resolve().parent != root / GENERATED:
                files.setdefault(file.resolve(), file)
    return list(files.values()), sorted(hidden)
