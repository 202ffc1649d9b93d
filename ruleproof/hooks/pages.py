"""Checking one document that a conversation changed, for what that conversation added."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from rule_pool.documents import Allowance, fold, read_document
from rule_pool.folders import Folders
from rule_pool.records import Evidence, Row
from rule_pool.rules.terms import secret_terms
from rule_pool.system.errors import InputError
from rule_pool.system.files import digest
from rule_pool.system.validation import fold_name
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace
from ruleproof.hooks.conversation import Conversation, Page
from ruleproof.hooks.files import changed_at
from ruleproof.hooks.origins import origins
from tasks.check.added import Version, only_added
from tasks.check.document import check_document
from tasks.check.known import Known, Mark, Marker

if TYPE_CHECKING:
    from tasks.check.since import Commit


class Finding(NamedTuple):
    """Its words are masked, since they go to the agent's model and into the ledger."""

    name: str
    row: Row
    evidence: Evidence
    mark: Mark
    is_fresh: bool

    def __str__(self) -> str:
        found, note = self.evidence, clipped(self.evidence.note or self.row.note)
        quote = f"“{clipped(found.quote, 80)}” " if found.quote.lower() not in note.lower() else ""
        return f"{self.name}:{found.line}:{found.column}: {self.row.risk} {self.row.rule_id} {quote}{note}"


class Checked(NamedTuple):
    page: Page
    findings: list[Finding]
    notices: list[str]


class PageCheck:
    def __init__(
        self, conversation: Conversation, workspace: Workspace, name: str, commits: Sequence["Commit"]
    ) -> None:
        """What the `commits` had is old too: a checkout or a pull brings in other people's text."""
        self._conversation, self._workspace = conversation, workspace
        self._name, self._commits = name, commits
        self._files, self._path = conversation.files, conversation.project / name
        self._document = read_document(self._path)

    def check(self, *, review: bool) -> Checked:
        workspace, document = self._workspace, self._document
        written = self._sentences_written() if workspace.settings.hooks.review else set()
        old = (
            {fold(one.text) for one in document.sentences() if _key(one.text) not in written}
            if review
            else ()
        )
        every = check_document(
            workspace, document, path=self._path, review=review, known=Known(document, {}, old)
        )
        is_violated = any(row.status == "violated" for row in every)
        own = _marks(self._had if is_violated else ())
        rows = only_added(workspace, document, every, lambda: self._earlier, own, self._by_others())

        added = self._allowances_added()
        allowed = {fold_name(one.rule_id) for one in added}
        allowed.update(*(page["allowed"] for page in (self._had if document.allowances else ())))
        notices = [f"The agent allowed {one.rule_id} in {self._name}: {clipped(one.reason)}" for one in added]
        for row in rows if document.has_prose else ():
            if row.status == "unknown" and row.observer:
                notices.append(f"{row.rule_id} could not be checked in {self._name}: {row.note}")

        secrets, marker = secret_terms(workspace.rules), Marker(document)
        if notices or any(row.status == "violated" for row in rows):
            secrets = secrets.in_checked(document, every).sought_in(rows)
        findings, sensitive = [], {rule.id for rule in secrets.rules}
        for row in (row for row in rows if row.status == "violated"):
            fresh, masked = set(Known(document, own).new(row.rule_id, row.evidence)), secrets(row)
            for found, shown in zip(row.evidence, masked.evidence, strict=True):
                if row.rule_id in sensitive:  # a detector's note may give away its pattern
                    shown = shown.model_copy(update={"note": "This must be kept confidential."})
                findings.append(Finding(self._name, masked, shown, marker.mark(found), found in fresh))
        page = Page(
            statuses={row.rule_id: status for row in rows if (status := _status(row, allowed))},
            marks=[(one.row.rule_id, *one.mark) for one in findings],
            allowed=sorted(allowed),
            sentences=sorted(written),
        )
        return Checked(page, findings, secrets(notices))

    @cached_property
    def _origins(self) -> list[tuple[str, str]]:
        folders, files = Folders(self._workspace, fix=False), self._files

        def is_a_page(name: str) -> bool:
            return files.is_document(name) and not folders.set_apart(files.project / name)

        return list(origins(files, self._name, is_a_page))

    @cached_property
    def _had(self) -> list[Page]:
        """What the conversation had added to those."""
        pages = self._conversation.memory.pages
        return [pages[name] for name in dict(self._origins) if name in pages]

    @cached_property
    def _earlier(self) -> list[Version]:
        versions = []
        for name, stamp in self._origins:
            with suppress(InputError):
                copy = read_document(self._files.copy(name, stamp))
                versions.append(Version(self._files.project / name, copy))
        for commit in self._commits:
            if document := commit.earlier(self._path):
                versions.append(Version(commit.earlier_path(self._path), document))
        return versions

    def _by_others(self) -> dict[str, list[Mark]]:
        """What other agents have added since this one last saw the file."""
        since = changed_at(self._files.seen.get(self._name, ""))
        others = (one for one in self._conversation.others if self._name in one.pages)
        return _marks(
            one.pages[self._name] for one in others if changed_at(one.written.get(self._name, "")) > since
        )

    def _sentences_written(self) -> set[str]:
        """No model is paid to judge the earlier version: its finding is old if the sentence is."""
        old = {_key(one.text) for version in self._earlier for one in version.document.sentences()}
        old = old.difference(*(page["sentences"] for page in self._had))
        return {_key(one.text) for one in self._document.sentences()} - old

    def _allowances_added(self) -> list[Allowance]:
        old: Counter[tuple[str, str]] = Counter()
        for version in self._earlier if self._document.allowances else ():
            old |= Counter((one.rule_id, one.reason) for one in version.document.allowances)
        added = []
        for one in self._document.allowances:
            old[one.rule_id, one.reason] -= 1
            if old[one.rule_id, one.reason] < 0:
                added.append(one)
        return added


def _marks(pages: Iterable[Page]) -> dict[str, list[Mark]]:
    by_rule = defaultdict(list)
    for rule_id, what, near in (mark for page in pages for mark in page["marks"]):
        by_rule[rule_id].append(Mark(what, near))
    return by_rule


def _key(sentence: str) -> str:
    return digest(fold(sentence))[:12]


def _status(row: Row, allowed: set[str]) -> str:
    """What was waived before the agent came is not its breach."""
    if row.status == "violated":
        return "unknown" if row.doubted else "violated"
    if row.allowed_inline and fold_name(row.rule_id) in allowed:
        return "waived"
    return {"waived": "applied", "not_applicable": ""}.get(row.status, row.status)
