"""What `check` found, in the form that every output starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from rule_pool.folders import Folders
from rule_pool.records import Evidence, Row
from rule_pool.rules.rule import Rule
from rule_pool.workspace import Workspace
from ruleproof.masking import masked
from tasks.check.known import Marks

if TYPE_CHECKING:
    from rule_pool.ledger.critic_thread import Exchange


@dataclass(frozen=True)
class Checked:
    """One file's rows, or why it could not be read."""

    path: str
    rows: tuple[Row, ...] = ()
    excerpts: Mapping[Evidence, tuple[str, str, str]] = field(default_factory=dict)
    """Each quote between the words around it. Keeping these lets a folder's documents go."""
    fixed: bool = False
    empty: bool = False
    error: str = ""
    old: Mapping[str, int] = field(default_factory=dict)
    """How many findings of each rule the rows leave out, because they are not new."""
    marks: Marks = field(default_factory=dict)
    comments: "Sequence[Exchange] | None" = None
    """The critics', if they were asked."""
    reviewed: bool = False

    @property
    def is_word(self) -> bool:
        return self.path.lower().endswith(".docx")

    def findings(self) -> list[tuple[Row, Evidence]]:
        """In the order of the text."""
        found = [(row, evidence) for row in self.rows for evidence in row.findings]
        return sorted(found, key=lambda finding: (finding[1].line, finding[1].column))


@dataclass(frozen=True)
class Results:
    workspace: Workspace
    files: Sequence[Checked]
    rules: Mapping[str, Rule]
    folders: Folders
    """It knows what was left out."""

    @cached_property
    def rows(self) -> list[Row]:
        return [row for file in self.files for row in file.rows]

    @cached_property
    def worded(self) -> dict[str, Rule]:
        """The rules with their names and texts fit to print. A row's own name may hold a secret."""
        return {rule.id: rule for rule in masked(self.rules.values(), self.workspace)}

    def as_json(self) -> dict[str, object]:
        left_out = [{"path": str(path), "reason": why} for path, why in self.folders.left_out.items()]
        return {"files": list(map(self._described, self.files)), "left_out": left_out}

    def _described(self, file: Checked) -> dict[str, object]:
        rows = [row.model_dump(mode="json") | {"name": self.worded[row.rule_id].name} for row in file.rows]
        shown: dict[str, object] = {"path": file.path, "rules": rows}
        if file.old:
            shown["not_new"] = file.old
        if file.comments is not None:
            shown["comments"] = [
                {"by": one.critic, **one.remark.model_dump(include={"grade", "problem", "suggestion"})}
                | one.remark.evidence.model_dump(exclude={"note", "fix"})
                for one in file.comments
            ]
        return shown | {"error": file.error} if file.error else shown
