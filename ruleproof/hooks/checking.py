"""Checking all that a conversation changed, and deciding what to say about it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rule_pool.folders import Folders
from rule_pool.system.errors import InputError, RuleproofError
from rule_pool.system.files import digest_of_file
from rule_pool.text.shorten import as_many_as_fit, clipped, first_few
from rule_pool.workspace import Workspace
from ruleproof.hooks.agents import Reply
from ruleproof.hooks.conversation import Conversation, Page
from ruleproof.hooks.pages import Finding, PageCheck
from ruleproof.hooks.rules import changes_to_rules, rule_words, rulebooks, tokens
from ruleproof.masking import masked

if TYPE_CHECKING:
    from tasks.check.since import Commit

RETURNS = 2
_ROOM = 1_000
"""Tokens, for the findings and again for their rules. Agents cut a longer message short."""
_RECORDED = 5
"""Findings for each rule."""


class Checking:
    def __init__(self, conversation: Conversation, changed: dict[str, str]) -> None:
        """`changed` has each file's new stamp."""
        self._conversation, self._changed = conversation, changed
        self._memory, self._files = conversation.memory, conversation.files
        self._workspace = Workspace(conversation.workspace).validated()
        self._notices: list[str] = []

    def after_an_edit(self) -> Reply:
        fresh = [found for found in self._check(list(self._changed), review=False) if found.is_fresh]
        opening = "Ruleproof: your edit broke house rules. Mend the text, and leave the rules as they are."
        return Reply(self._report(opening, fresh) if fresh else "", self._to_person())

    def at_a_stop(self) -> Reply:
        """A finding that was once left to the person never sends the agent back again."""
        memory, review = self._memory, self._workspace.settings.hooks.review
        again = (name for name, page in memory.pages.items() if page["marks"] or review)
        found = self._check(list(dict.fromkeys([*self._changed, *again])), review=review)
        found = [one for one in found if _key(one) not in memory.told]
        self._record()
        # A judge that may well accuse clean text speaks to the person only.
        to_mend = [one for one in found if not one.row.doubted]
        if memory.returns < RETURNS and any(one.row.risk != "L1" for one in to_mend):
            memory.returns += 1
            opening = (
                f"Ruleproof: mend these before you stop (return {memory.returns} of {RETURNS}), and leave the "
                "rules as they are. If you did not write one, or must keep it, tell the user so."
            )
            return Reply(self._report(opening, to_mend), self._to_person())
        memory.returns = 0
        memory.told += map(_key, found)
        left = ["Ruleproof: the agent left these findings.", *first_few(map(str, found), 10)] if found else []
        earlier = _fitted(memory.notices)
        reply = Reply("", self._to_person(), "\n".join([*earlier, *left]))
        memory.notices = []
        return reply

    def _check(self, names: Sequence[str], *, review: bool) -> list[Finding]:
        """Nothing is remembered until all are checked, so a fault on the way loses no finding."""
        conversation, files, memory = self._conversation, self._files, self._memory
        notices = list(changes_to_rules(conversation, self._workspace, self._changed))
        paths = [files.project / name for name in names if files.is_document(name) and files.stamp(name)]
        documents = Folders(self._workspace, fix=False).documents(paths, force_exclude=True)
        commits = self._commits() if documents else []
        pages: dict[str, Page] = {}
        found = []
        for path in documents:
            name = path.relative_to(files.project).as_posix()
            if name not in memory.pages and any(commit.is_unchanged(path) for commit in commits):
                continue
            if self._is_as_approved(path):
                continue
            try:
                checked = PageCheck(conversation, self._workspace, name, commits).check(review=review)
            except InputError as error:
                if error.where != str(path):
                    raise
                self._notices += filter(
                    memory.is_news, [f"{name} was not checked: {error.what} {error.hint}"]
                )
                continue
            pages[name] = checked.page
            found += checked.findings
            notices += filter(memory.is_news, checked.notices)

        self._notices += notices
        for name in names:
            if name in memory.pages and not files.stamp(name):  # its findings went with it
                pages[name] = {**memory.pages[name], "marks": [], "statuses": {}}
            if name in self._changed:
                files.first.setdefault(name, files.seen.get(name, ""))
                files.see(name, self._changed[name])
        memory.pages |= pages
        memory.written |= self._changed
        memory.is_recorded = memory.is_recorded and not pages
        conversation.watch(rulebooks(conversation, self._workspace))
        for one in (one for one in found if not one.row.doubted):
            _, kept = memory.broken.setdefault(one.row.rule_id, (one.row.version, {}))
            if len(kept) < _RECORDED:
                place = one.evidence.model_dump(include={"line", "column", "end_line", "end_column"})
                kept.setdefault(one.mark.what, place | {"quote": clipped(one.evidence.quote)})
        return sorted(found, key=lambda one: (-int(one.row.risk[1]), one.name, one.evidence.line))

    def _is_as_approved(self, path: Path) -> bool:
        """A job published it meanwhile. To mend what a person waived would undo their approval."""
        contract = self._workspace.settings.publish.contract_for(self._workspace.root, path)
        return contract.is_file() and digest_of_file(path).encode() in contract.read_bytes()

    def _commits(self) -> list["Commit"]:
        """Git is asked only if it may have changed a file, or if the hooks saw no earlier version."""
        conversation = self._conversation
        if conversation.call.is_an_edit and not (self._memory.has_used_git or conversation.is_new):
            return []
        from tasks.check.since import commits_before

        return commits_before(self._memory.turn_began, conversation.project)

    def _record(self) -> None:
        """The agent is held to the rules even while the ledger is down."""
        from ruleproof.hooks.record import record

        try:
            if not self._memory.is_recorded:
                record(self._workspace, self._conversation)
            self._memory.is_recorded = True
        except (RuleproofError, OSError) as error:
            self._notices += filter(self._memory.is_news, [f"This conversation is not recorded yet. {error}"])

    def _report(self, opening: str, findings: Sequence[Finding]) -> str:
        ids = {one.row.rule_id for one in findings}
        broken = sorted(
            (rule for rule in self._workspace.rules if rule.id in ids), key=lambda rule: rule.risk
        )
        words = [f"{rule.id} {rule_words(rule, 500)}" for rule in masked(broken[::-1], self._workspace)]
        return "\n".join([opening, *_fitted(findings), "", *_fitted(words)]).strip()

    def _to_person(self) -> str:
        lines = [f"Ruleproof: {notice}" for notice in self._notices]
        self._memory.notices = list(dict.fromkeys([*self._memory.notices, *lines]))
        return "\n".join(_fitted(lines))


def _key(finding: Finding) -> str:
    return f"{finding.name} {finding.row.rule_id} {finding.mark.what}"


def _fitted(lines: Sequence[object]) -> list[str]:
    return as_many_as_fit(list(map(str, lines)), _ROOM, size=tokens)
