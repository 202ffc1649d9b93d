import pytest

from rule_pool.documents import parse
from rule_pool.library.claims import claims_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cap is $2 [source: a].", [("Cap is $2.", "stated", ("a",))]),
        ("Cap is $2. [Source: A.md#2; `b`] Ok.", [("Cap is $2.", "stated", ("a", "b"))]),
        ("Cap is $2 [a]. See [1] (a).", [("Cap is $2.", "stated", ("a",))]),
        ("Cap is $2.\n\n(Source: a)", [("Cap is $2.", "stated", ("a",))]),
        ("So no [derived: a, b].", [("So no.", "derived", ("a", "b"))]),
        ("Maybe [unconfirmed: the region].", [("Maybe.", "unconfirmed", ())]),
        (
            "上限两百元。【来源：差旅】未必［待核实］。",
            [("上限两百元。", "stated", ("差旅",)), ("未必。", "unconfirmed", ())],
        ),
        ("| A | B |\n|-|-|\n| Paris | $2 [source: a] |", [("Paris | $2", "stated", ("a",))]),
        (
            "Hotels are capped by policy. It is $2 [source: a]. Meals are capped as well.",
            [
                ("Hotels are capped by policy.", "stated", ("a",)),
                ("It is $2.", "stated", ("a",)),
                ("Meals are capped as well.", "stated", ()),
            ],
        ),
        ("# What we changed this year\n\nDear all,\n\nThank you for reading this. Is it clear to you?", []),
        ("各位同事大家好！感谢大家的支持。\n\n`[source: a]`<!-- [source: b] -->", []),
    ],
)
def test_what_a_text_claims(text, expected):
    assert [(claim.text, claim.grade, claim.sources) for claim in claims_of(parse(text), {"a"})] == expected
