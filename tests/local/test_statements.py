import pytest

from rule_pool.rules.rule import Rule
from tasks.models.taught.statements import Statement, statements_of


def restated(text, **entry):
    return statements_of(Rule(id="R", source="", text=text, version="1", **entry))


@pytest.mark.parametrize(
    ("text", "statement", "forbidden"),
    [
        ("The clause must not specify a fee.", "The clause specifies a fee.", True),
        ("A reply should **never** be rude. People remember it.", "A reply is rude.", True),
        ("- Don’t discuss\n  salaries.", "The text discusses salaries.", True),
        ("No advert may promise a cure.", "advert promises a cure.", True),
        ("Avoid sarcasm.", "The text contains sarcasm.", True),
        ("The notice must say that fees must not rise.", "The notice says that fees must not rise.", False),
        ("Always thank the reader.", "The text thanks the reader.", False),
        ("Mention the price.", "The text mentions the price.", False),
        ("广告不得贬低同行。", "广告贬低同行。", True),
        ("必须提示风险。", "这段文字提示风险。", False),
    ],
)
def test_a_rule_becomes_a_statement(text, statement, forbidden):
    assert restated(text) == [Statement(statement, forbidden)]


def test_each_demand_is_a_statement_and_a_breach_replaces_them():
    text = "Mention the price. Never name a customer."
    assert [statement.forbidden for statement in restated(text)] == [False, True]
    assert restated(text, breach="It is rude.") == [Statement("It is rude.", True)]


@pytest.mark.parametrize(
    "text",
    [
        "Good writing is clear.",
        "Every figure must name its source.",
        "Do not use any commas.",
        "The text must contain less than 30 words.",
        "必须包含关键词“魔法”。",
    ],
)
def test_what_entailment_cannot_show_gets_no_statement(text):
    assert restated(text) == []
