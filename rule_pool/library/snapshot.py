"""What is kept in memory of one version of the catalogue."""

from functools import lru_cache

from rule_pool.library.catalogue import Catalogue
from rule_pool.library.ranking import Place
from rule_pool.library.source import Scope, identify
from rule_pool.system.files import digest


class Snapshot:
    def __init__(self, catalogue: Catalogue) -> None:
        self.version = catalogue.version
        self.sources = identify(catalogue.files())
        self.places: dict[int, Place] = {}
        self.by_key: dict[str, list[int]] = {}
        self.by_source: dict[str, list[int]] = {}
        self._keys: dict[int, str] = {}
        ids = {source.path: source.id for source in self.sources.values()}
        for chunk, path, key, section in catalogue.places():
            self.places[chunk] = ids[path], section
            self._keys[chunk] = key
            self.by_key.setdefault(key, []).append(chunk)
            self.by_source.setdefault(ids[path], []).append(chunk)
        self.open_to = lru_cache(8)(self._open_to)

    def state_of(self, doc_id: str, scope: Scope) -> str:
        """A digest of what a source says, also of itself, and of whether it holds. Empty if it cannot be seen."""
        if not (source := self.sources.get(doc_id)) or not scope.may_see(source):
            return ""
        words = (self._keys[chunk] for chunk in self.by_source[doc_id])
        return digest(source.about.model_dump_json(exclude_defaults=True), scope.lapse(source), *words)

    def _open_to(self, scope: Scope) -> set[int]:
        """The chunks that may be searched."""
        admitted = (id for id, source in self.sources.items() if scope.admits(source))
        return {chunk for id in admitted for chunk in self.by_source[id]}
