"""The library: sync it, search it, read from it. A scope filters both, before anything is ranked."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice

from filelock import FileLock

from rule_pool.job_secrets import sensitive_rules
from rule_pool.ledger.excerpts import Excerpt, Hit
from rule_pool.library import ranking
from rule_pool.library.catalogue import FILE, Catalogue, open_catalogue
from rule_pool.library.chunks import Chunk
from rule_pool.library.shelves import shelved
from rule_pool.library.snapshot import Snapshot
from rule_pool.library.source import Scope, Source, slug, superseded
from rule_pool.library.syncing import Synced, sync_files
from rule_pool.library.terms import terms
from rule_pool.library.vectors import Embedder, Progress, VectorIndex, no_progress
from rule_pool.rules.sensitive import Secrets
from rule_pool.system.errors import InputError
from rule_pool.text.sentences import sentence_spans
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace

CANDIDATES = 100
"""Chunks that keywords and vectors each put forward."""
SNIPPET = 200
_QUERY_TERMS = 64


class Library:
    def __init__(self, workspace: Workspace, embedder: Embedder | None = None) -> None:
        self.vectors = embedder and VectorIndex(workspace, "library", embedder)
        self._workspace = workspace
        self._snapshot: Snapshot | None = None
        self._embedded: tuple[int, int] | None = None

    def sync(self, progress: Progress = no_progress, *, rebuild: bool = False) -> Synced:
        state = self._workspace.private_folder()
        with FileLock(state / "locks" / "library"):
            if rebuild and self.vectors:
                self.vectors.discard()
            counts = self._read_files(progress, rebuild=rebuild)
            with self._reading() as (catalogue, snapshot):
                if self.vectors and self._embedded != (snapshot.version, self.vectors.count()):
                    self.vectors.sync(catalogue.texts(), progress)
                    self._embedded = snapshot.version, len(snapshot.by_key)
                return Synced(
                    len(snapshot.sources), *counts, [*catalogue.faults(), *_dangling(snapshot.sources)]
                )

    def snapshot(self) -> Snapshot:
        """The sources as their files are at this moment. It embeds nothing, and waits for no embedding."""
        self._read_files()
        with self._reading() as (_, snapshot):
            return snapshot

    @property
    def method(self) -> str:
        return "keywords and vectors" if self.vectors else "keywords"

    @property
    def sources(self) -> Mapping[str, Source]:
        """All of them, whatever the scope."""
        with self._reading() as (_, snapshot):
            return snapshot.sources

    def search(
        self, query: str, scope: Scope, count: int = 8, mask: Mapping[str, float] | None = None
    ) -> list[Hit]:
        secrets = sensitive_rules(self._workspace)
        return [_hit(*found, query, secrets) for found in self._ranked(query, scope, count, mask or {})]

    def passages(
        self, query: str, scope: Scope, count: int, mask: Mapping[str, float] | None = None
    ) -> list[Excerpt]:
        """As `search`, with each hit's whole chunk."""
        ranked = self._ranked(query, scope, count, mask or {})
        return [_excerpt(source, chunk.section, chunk.text) for source, chunk, _ in ranked]

    def read(self, doc_id: str, scope: Scope, section: int = 1) -> Excerpt:
        with self._reading() as (catalogue, snapshot):
            source = _admitted(snapshot, doc_id, scope)
            if not 1 <= section <= source.sections:
                raise InputError(f"{source.id} has sections 1 to {source.sections}.")
            return _excerpt(source, section, catalogue.text(source.path, section))

    def whole(self, doc_id: str, scope: Scope) -> list[Excerpt]:
        """Every section, in order."""
        with self._reading() as (catalogue, snapshot):
            source = _admitted(snapshot, doc_id, scope)
            sections = range(1, source.sections + 1)
            return [_excerpt(source, n, catalogue.text(source.path, n)) for n in sections]

    def text(self, doc_id: str) -> str:
        """For code to compare, whatever the scope. Never for a prompt."""
        with self._reading() as (catalogue, snapshot):
            return catalogue.text(snapshot.sources[doc_id].path)

    def best_section(self, doc_id: str, query: str) -> int:
        return self.best_sections(doc_id, query, 1)[0]

    def best_sections(self, doc_id: str, query: str, count: int) -> list[int]:
        """The best first. Where search finds too few, the source's first make up the number."""
        with self._reading() as (catalogue, snapshot):
            if (sections := snapshot.sources[doc_id].sections) == 1:
                return [1]
            scores = self._score(catalogue, snapshot, query, set(snapshot.by_source[doc_id]), 5 * count)
            found = (snapshot.places[chunk][1] for chunk in sorted(scores, key=lambda chunk: -scores[chunk]))
            return list(dict.fromkeys([*found, *range(1, sections + 1)]))[:count]

    def _read_files(self, progress: Progress = no_progress, *, rebuild: bool = False) -> tuple[int, int, int]:
        state = self._workspace.private_folder()
        with FileLock(state / "locks" / "catalogue"):
            pages = dict(shelved(self._workspace))
            for path in state.glob(f"{FILE}*") if rebuild else ():
                path.unlink()
            with open_catalogue(state, writing=True) as catalogue:
                return sync_files(catalogue, self._workspace.root / "library", pages, progress)

    def _ranked(
        self, query: str, scope: Scope, count: int, mask: Mapping[str, float]
    ) -> list[tuple[Source, Chunk, float]]:
        with self._reading() as (catalogue, snapshot):
            among = snapshot.open_to(scope)
            scores = self._score(catalogue, snapshot, query, among, max(CANDIDATES, 2 * count))
            best = {snapshot.places[chunk]: chunk for chunk in sorted(scores, key=scores.__getitem__)}
            weighed = {
                place: ranking.masked(scores[chunk], mask.get(snapshot.sources[place[0]].about.domain, 1))
                for place, chunk in best.items()
            }
            top = ranking.spread(weighed)[:count]
            return [(snapshot.sources[place[0]], catalogue.chunk(best[place]), score) for place, score in top]

    def _score(
        self, catalogue: Catalogue, snapshot: Snapshot, query: str, among: set[int], count: int
    ) -> dict[int, float]:
        if not among or not query.strip():
            return {}
        matches = catalogue.matches(terms(query)[:_QUERY_TERMS])
        keywords = dict(islice((match for match in matches if match[0] in among), count))
        nearest = {}
        if self.vectors:
            found = self.vectors.nearest(
                query[:2000],
                min(count, len(among)),
                lambda key: not among.isdisjoint(snapshot.by_key.get(key, ())),
            )
            nearest = {chunk: found[key] for key in found for chunk in snapshot.by_key[key] if chunk in among}
        return ranking.fuse(keywords, nearest)

    @contextmanager
    def _reading(self) -> Iterator[tuple[Catalogue, Snapshot]]:
        with open_catalogue(self._workspace.state) as catalogue:
            snapshot = self._snapshot
            if not snapshot or snapshot.version != catalogue.version:
                snapshot = self._snapshot = Snapshot(catalogue)
            yield catalogue, snapshot


def _admitted(snapshot: Snapshot, doc_id: str, scope: Scope) -> Source:
    """The id is only ever looked up. It is never used as a path."""
    source = snapshot.sources.get(slug(doc_id))
    if not source or not scope.may_see(source):
        raise InputError(f"The library has no source {doc_id!r:.80}.", hint="Use an id from a search.")
    if lapse := scope.lapse(source):
        raise InputError(f"{source.id} {lapse}, so it does not hold on {scope.as_of}.")
    return source


def _dangling(sources: Mapping[str, Source]) -> Iterator[str]:
    for source in sources.values():
        for name in source.about.supersedes:
            if not superseded(name, source, sources):
                yield f"library/{source.path}: It supersedes {name!r}, which is no older source. Check the name."


def _excerpt(source: Source, section: int, text: str) -> Excerpt:
    facts = source.about.model_dump(include={"origin", "valid_from", "valid_until", "authority"})
    return Excerpt(
        doc_id=source.id,
        title=source.about.title,
        text=text.strip(),
        url=source.about.url,
        domain=source.about.domain,
        section=section,
        sections=source.sections,
        standing=", ".join(f"{name.replace('_', ' ')} {value}" for name, value in facts.items() if value),
    )


def _hit(source: Source, chunk: Chunk, score: float, query: str, secrets: Secrets) -> Hit:
    """The snippet starts at the sentence that has most of the query's words.

    It is masked first, since no rule would match the half of a secret that is left at its end.
    """
    wanted = set(terms(query))
    spans = list(sentence_spans(chunk.text)) or [(0, 0)]
    start, _ = max(spans, key=lambda span: len(wanted.intersection(terms(chunk.text[slice(*span)]))))
    return Hit(
        doc_id=source.id,
        title=source.about.title,
        snippet=clipped(secrets.sought_in(chunk.text)(chunk.text[start:]), SNIPPET),
        score=round(score, 4),
        section=chunk.section,
        sections=source.sections,
        line=chunk.line + chunk.text.count("\n", 0, start),
    )
