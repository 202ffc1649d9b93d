"""Checking one file as the options of `check` ask."""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rule_pool.detectors import apply_fixes
from rule_pool.detectors.base import Earlier
from rule_pool.detectors.links import Links
from rule_pool.documents import Document, fold, parse, read_document
from rule_pool.documents.saving import rewrite_text
from rule_pool.records import Observation, Row
from rule_pool.rules.rule import Rule
from rule_pool.rules.sensitive import Secrets
from rule_pool.system.errors import InputError
from rule_pool.system.files import DOCUMENT_LIMIT, check_size, decode
from rule_pool.text.shorten import excerpt
from rule_pool.workspace import Workspace
from ruleproof.cli.output.results import Checked
from tasks.check.baseline import Baseline
from tasks.check.document import Estimate, check_document, estimate
from tasks.check.known import Known, Mark, Marker
from tasks.check.since import Since

if TYPE_CHECKING:
    from tasks.check.file_critics import Panel

STDIN = Path("-")


@dataclass(frozen=True)
class Checker:
    workspace: Workspace
    task_type: str
    only: frozenset[str]
    """The ids of the rules to check. Empty means all."""
    encoding: str | None
    review: bool
    baseline: Baseline | None
    since: Since | None
    with_marks: bool
    panel: "Panel | None" = None
    audience: str = ""
    unsafe_fixes: bool = False

    def check(self, path: Path, *, fix: bool) -> Checked:
        """A file that cannot be read is reported, and does not hide the findings in the others."""
        try:
            document, fixed = self._read(path), False
            if fix and (text := self._fixed(path, document)) != document.source:
                rewrite_text(path, text, self.encoding)
                document, fixed = parse(text, document.format), True
            known = self._known(path, document)
        except InputError as error:
            return Checked(str(path), error=str(error))
        critics, comments = None, None
        if self.panel and document.has_prose:
            verdict, comments = self.panel.read(document)
            critics = self.panel.rule, verdict
        rows = self._rows(path, document, known, review=self.review, critics=critics)
        # What is printed may end in a CI log, so it is masked. Every position holds.
        secrets = Secrets.under(self.workspace.rules, self.task_type)
        if comments or any(row.evidence for row in rows):
            secrets = secrets.in_checked(document, rows)
        shown, comments, source = secrets((rows, comments, document.source))
        quoted = (evidence for row in shown for evidence in row.evidence if evidence.quote)
        return Checked(
            str(path),
            shown,
            {evidence: excerpt(source, document.span(evidence), evidence.quote) for evidence in quoted},
            fixed=fixed,
            empty=not document.has_prose,
            old=+known.excused if known else {},
            marks=Marker(document).marks(rows) if self.with_marks else {},
            comments=comments,
            reviewed=self.review,
        )

    def estimates(self, path: Path) -> list[Estimate]:
        document = self._read(path)
        review = estimate(self.workspace, document, self.task_type, _named(path), self.only, self.audience)
        return [*review, *self.panel.estimates(document)] if self.panel else review

    def is_untouched(self, path: Path) -> bool:
        """Whether the change left it as it was, and broke none of its links."""
        if not self.since or not self.since.is_unchanged(path):
            return False
        if not self._link_rules:
            return True
        try:
            document = self._read(path)
        except InputError:
            return True
        if not self.since.may_lead_to_a_change(document.source):
            return True
        links = replace(self, only=self._link_rules, review=False)
        return all(
            row.status != "violated" for row in links._rows(path, document, links._known(path, document))
        )

    @cached_property
    def _link_rules(self) -> frozenset[str]:
        ids = (rule.id for rule in self.workspace.rules if any(isinstance(one, Links) for one in rule.check))
        return frozenset(one for one in ids if not self.only or one in self.only)

    def _read(self, path: Path) -> Document:
        if path != STDIN:
            return read_document(path, self.encoding)
        data = sys.stdin.buffer.read(DOCUMENT_LIMIT + 1)
        check_size(len(data), "standard input")
        return parse(decode(data, "standard input", self.encoding))

    def _rows(
        self,
        path: Path,
        document: Document,
        known: Known | None = None,
        *,
        review: bool = False,
        earlier: Earlier | None = None,
        critics: tuple[Rule, Observation] | None = None,
    ) -> tuple[Row, ...]:
        return check_document(
            self.workspace,
            document,
            self.task_type,
            review=review,
            path=_named(path),
            earlier=earlier,
            only=self.only,
            known=known,
            critics=critics,
            audience=self.audience,
        )

    def _known(self, path: Path, document: Document) -> Known | None:
        if self.baseline:
            return Known(document, self.baseline.marks(path))
        marks: dict[str, Counter[Mark]] = defaultdict(Counter)
        sentences: set[str] = set()
        for commit in self.since.commits if self.since else ():
            if earlier := commit.earlier(path, self.encoding):
                sentences.update(fold(one.text) for one in (earlier.sentences() if self.review else ()))
                # Under its old name, so that moving a file into a rule's `paths` excuses nothing.
                rows = self._rows(commit.earlier_path(path), earlier, earlier=commit.changed)
                for rule_id, found in Marker(earlier).marks(rows).items():
                    marks[rule_id] |= Counter(found)
        known = {rule_id: list(found.elements()) for rule_id, found in marks.items()}
        return Known(document, known, sentences) if known or sentences else None

    def _fixed(self, path: Path, document: Document) -> str:
        """A rule tied with its opposite is left for a person."""
        rows = self._rows(path, document, self._known(path, document))
        open_rows = (row for row in rows if row.status == "violated" and not row.conflict)
        found = (evidence for row in open_rows for evidence in row.evidence)
        return apply_fixes(document, found, suggested=self.unsafe_fixes)


def _named(path: Path) -> Path | None:
    return None if path == STDIN else path
