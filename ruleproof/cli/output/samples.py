"""What a rule's detectors would do to the user's own pages."""

from collections.abc import Sequence

from rule_pool.detectors.meanings import meaning
from rule_pool.rules.rule import Rule
from rule_pool.rules.sensitive import Secrets
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace
from ruleproof.cli.common import count
from ruleproof.cli.output.findings import explained
from ruleproof.sample_pages import Sample, SamplePages, commonest


def described(workspace: Workspace, tried: SamplePages, rule: Rule, samples: Sequence[Sample]) -> str:
    lines = [rule.id + explained(rule), *(f"  - {meaning(check)}" for check in rule.check)]
    lines.append(f"  {count(len(samples), 'finding')} in your {count(len(tried.pages), 'page')}.")
    lines += (f"  Not read: {error}" for error in tried.unread[:1])
    return Secrets.under(workspace.rules).out_of("\n".join([*lines, *map(_line, commonest(samples))]))


def _line(sample: Sample) -> str:
    found, new = sample.evidence, sample.replacement
    change = clipped(found.quote or found.note, 80)
    if new is not None:
        change += f" → {new}" if new and new == new.strip() else f' → "{new}"'
    return f"    {sample.path}:{found.line}: {sample.before}[{change}]{sample.after}"
