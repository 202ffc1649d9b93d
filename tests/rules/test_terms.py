import pytest

from rule_pool.rules.manifest import load_rules
from rule_pool.rules.terms import secret_terms, terms_of, told_safely
from rule_pool.system.errors import InputError
from tests.support.office import rule

CHECKS = [
    {"forbid": ["falcon"], "in": "heading"},
    {"replace": {"osprey": "the product", "kestrel": ""}},
    {"spelling": ["SkyHawk"]},
]


def test_a_rule_gives_its_terms_unless_it_is_sensitive(office):
    text = "Do not name Falcon, Osprey or SkyHawk."
    office.rules(rule("A", check=CHECKS), rule("S", text, check=CHECKS, sensitive=True, task_types=["press"]))
    plain, secret = rules = office.workspace.rules
    assert terms_of(plain) == (["falcon (in headings)", "kestrel"], [("osprey", "the product")], ["SkyHawk"])
    assert not any(terms_of(secret))
    assert secret_terms(rules).out_of(secret.text) == "Do not name ██████, ██████ or ███████."


def test_a_fault_in_a_sensitive_rule_is_not_quoted_however_the_key_is_typed(office):
    office.rules(rule("S", check=[{"forbid_pattern": "Falcon("}], Sensitive=True))
    with pytest.raises(InputError, match="Falcon") as raised:
        load_rules(office.root)
    assert "Falcon" not in told_safely(raised.value, office.root)
