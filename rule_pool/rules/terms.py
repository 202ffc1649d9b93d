"""A rule's banned words and preferred terms, as an agent may be told them."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rule_pool.detectors.forbid import Forbid
from rule_pool.detectors.replace import Replace
from rule_pool.detectors.spelling import Spelling
from rule_pool.rules.manifest import load_rules
from rule_pool.rules.rule import Rule
from rule_pool.rules.sensitive import Secrets
from rule_pool.system.errors import InputError
from rule_pool.system.files import read_text
from rule_pool.system.layout import MANIFEST_FILE
from rule_pool.system.secrets import redact
from rule_pool.system.validation import fold_name


class RuleTerms(NamedTuple):
    banned: list[str]
    preferred: list[tuple[str, str]]
    """Each term, with what to write in its place."""
    spellings: list[str]


def terms_of(rule: Rule) -> RuleTerms:
    """A sensitive rule gives none, since its list is the secret."""
    terms = RuleTerms([], [], [])
    for check in () if rule.sensitive else rule.check:
        where = " (in headings)" if getattr(check, "place", "") == "heading" else ""
        match check:
            case Forbid():
                terms.banned.extend(term + where for term in check.forbid)
            case Replace():
                terms.banned.extend(old + where for old, new in check.replace.items() if not new)
                terms.preferred.extend((old + where, new) for old, new in check.replace.items() if new)
            case Spelling():
                terms.spellings.extend(check.spelling)
    return terms


def secret_terms(rules: Iterable[Rule]) -> Secrets:
    """Pass all that an agent is told of rules through its `out_of`: a rule's text may name what it bans."""
    sensitive = tuple(rule for rule in rules if rule.sensitive)
    words = set(Secrets(sensitive).patterns)
    for check in (check for rule in sensitive for check in rule.check):
        match check:
            case Forbid():
                words.update(check.forbid)
            case Replace():
                words.update(check.replace)
            case Spelling():
                words.update(check.spelling)
    return Secrets(sensitive, frozenset(words))


def told_safely(error: Exception, root: Path) -> str:
    """A fault in the rules may quote a sensitive one, and nothing then says which those are."""
    try:
        return secret_terms(load_rules(root)).out_of(redact(str(error)))
    except InputError as fault:
        with suppress(InputError):
            if "sensitive" in fold_name(read_text(root / MANIFEST_FILE)):
                return (
                    f"{fault.where}: The rules cannot be read. A person can see why with `ruleproof doctor`."
                )
        return redact(str(error))
