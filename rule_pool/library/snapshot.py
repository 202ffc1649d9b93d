"""What is kept in memory of one version of the catalogue."""

from functools import lru_cache

from rule_pool.library.catalogue import Catalogue
from rule_pool.library.ranking import Place
from rule_pool.library.source import Scope, identify


class Snapshot:
    def __init__(self, catalogue: Catalogue) -> None:
        self.version = catalogue.version
        self.sources = identify(catalogue.files())
        self.places: dict[int, Place] = {}
        self.by_key: dict[str, list[int]] = {}
        self.by_source: dict[str, list[int]] = {}
        ids = {source.path: source.id for source in self.sources.values()}
        for chunk, path, key, section in catalogue.places():
            self.places[chunk] = ids[path], section
            self.by_key.setdefault(key, []).append(chunk)
            self.by_source.setdefault(ids[path], []).append(chunk)
        self.open_to = lru_cache(8)(self._open_to)

    def _open_to(self, scope: Scope) -> set[int]:
        """The chunks that may be searched."""
        admitted = (id for id, source in self.sources.items() if scope.admits(source))
        return {chunk for id in admitted for chunk in self.by_source[id]}
