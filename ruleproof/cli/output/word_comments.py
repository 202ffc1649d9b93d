"""`check --annotate`: findings as comments in a copy of the author's Word file."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rule_pool.documents import read_document
from rule_pool.documents.formats.word.comments import Remark, with_comments
from rule_pool.rules.rule import Rule
from rule_pool.system.errors import InputError
from rule_pool.system.files import write_bytes
from rule_pool.text.shorten import clipped
from ruleproof.cli.output.findings import explained
from ruleproof.cli.output.results import Checked


def check_names(paths: Sequence[Path], copy: Path) -> None:
    if len(paths) != 1 or any(path.suffix.lower() != ".docx" or path.is_dir() for path in (*paths, copy)):
        hint = "Write it as: ruleproof check report.docx --annotate commented.docx"
        raise InputError("--annotate takes one Word file, and writes another.", hint=hint)
    if copy.exists() and paths[0].exists() and copy.samefile(paths[0]):
        raise InputError("--annotate would write over the original.", where=copy, hint="Name another file.")


def save_annotated(result: Checked, rules: Mapping[str, Rule], copy: Path) -> None:
    document, remarks = read_document(Path(result.path)), []
    for row, evidence in result.findings():
        start, end = document.span(evidence)
        note, quote = evidence.note or row.note, clipped(evidence.quote, 80)
        # The comment may stand beside the words, as for a header, so it always names them.
        said = note if quote.casefold() in note.casefold() else f"“{quote}”: {note}"
        remarks.append(Remark(start, end, [said, f"{row.risk} {row.rule_id}{explained(rules[row.rule_id])}"]))
    write_bytes(copy, with_comments(Path(result.path), remarks))
