"""Bringing the catalogue in line with the files in `library/`."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from rule_pool.library.catalogue import Catalogue
from rule_pool.library.reading import EmptyError, read_source
from rule_pool.library.shelves import Shelved
from rule_pool.library.vectors import Progress
from rule_pool.system.errors import InputError

_SIDECAR = re.compile(r"(?i)\.ya?ml\Z")
_LITTER = ("thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Synced:
    sources: int
    added: int
    changed: int
    removed: int
    problems: list[str]
    """Each file that was left out or names a source that is not there, with the cause."""


def sync_files(
    catalogue: Catalogue, folder: Path, pages: Mapping[str, Shelved], progress: Progress
) -> tuple[int, int, int]:
    """How many files were added, changed and removed. Only those whose size or times differ are read."""
    known, present = catalogue.stamps(), _survey(folder)
    pages = {name: page for name, page in pages.items() if name not in present}
    present |= {name: (_stamp(page.file) + page.known.model_dump_json(), []) for name, page in pages.items()}
    gone = known.keys() - present.keys()
    for name in gone:
        catalogue.remove(name)
    fresh = sorted(name for name, (stamp, _) in present.items() if known.get(name) != stamp)
    for done, name in enumerate(fresh, start=1):
        catalogue.remove(name)
        stamp, sidecars = present[name]
        page = pages.get(name)
        try:
            about, text = read_source(
                page.file if page else _inside(folder, name), [_inside(folder, s) for s in sidecars]
            )
            catalogue.add(name, stamp, page.described(about) if page else about, text)
        except InputError as error:
            is_usual = page and isinstance(error, EmptyError)  # a section's page of front matter alone
            fault = str(error).replace(f"{folder.parent}{os.sep}", "")
            catalogue.refuse(name, stamp, "" if is_usual else fault)
        progress("Reading", done, len(fresh))
    changed = sum(name in known for name in fresh)
    return len(fresh) - changed, changed, len(gone)


def _inside(folder: Path, name: str) -> Path:
    """A link must not bring some other file of this machine into a prompt."""
    path = folder / name
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(folder.resolve()):
        if not real.is_relative_to(folder.parent):
            raise InputError("A link that leads out of the workspace.", where=path, hint="Copy the file in.")
        if any(part.startswith(".") for part in real.relative_to(folder.parent).parts):  # such as .env
            raise InputError("A link to a hidden file.", where=path, hint="Copy the file in.")
    if not real.is_file():
        raise InputError("Not a file.", where=path, hint="Put the files themselves here, not a link to them.")
    return path


def _survey(folder: Path) -> dict[str, tuple[str, list[str]]]:
    """Each file's stamp, and the YAML that describes it. A sidecar that was missed would leave its source open."""
    stamps = dict(_walk(folder)) if folder.is_dir() else {}
    sidecars: dict[str, list[str]] = {}
    for name in sorted(filter(_SIDECAR.search, stamps)):
        sidecars.setdefault(_SIDECAR.sub("", name).lower(), []).append(name)
    found, used = {}, set()
    for name, stamp in stamps.items():
        spellings = () if _SIDECAR.search(name) else (name.lower().rpartition(".")[0], name.lower())
        own = [sidecar for spelling in spellings for sidecar in sidecars.get(spelling, ())]
        found[name] = stamp + "".join(stamps[sidecar] for sidecar in own), own
        used.update(own)
    return {name: entry for name, entry in found.items() if name not in used}


def _walk(folder: Path | str, prefix: str = "") -> Iterator[tuple[str, str]]:
    for entry in list(os.scandir(folder)):
        if entry.name.startswith((".", "~$")) or entry.name.lower() in _LITTER:
            continue
        name = prefix + entry.name.encode(errors="replace").decode()
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{name}/")
        else:
            yield name, _stamp(entry)


def _stamp(file: Path | os.DirEntry[str]) -> str:
    try:
        stat = file.stat()
    except OSError:  # a broken link, or just deleted: reading it names the cause
        return ""
    return f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns};"
