from pathlib import Path

import pytest
import yaml
from pydantic import ValidationError

from rule_pool.detectors import apply_fixes
from rule_pool.detectors.conventions import CONVENTIONS, chinese
from rule_pool.documents import parse
from rule_pool.rules.detection import detect
from rule_pool.rules.rule import Rule

CASES = yaml.safe_load(Path(__file__).with_name("conventions.yaml").read_text())


def seen(text, format="markdown", **check):
    return detect(parse(text, format), [Rule(id="A", source="a", text="a", version="1", check=[check])])[0]


def found(text, **check):
    return [(each.quote, each.fix) for each in seen(text, **check).evidence]


@pytest.mark.parametrize("name", CONVENTIONS)
def test_a_convention_finds_its_breach_and_nothing_else(name):
    bad, good, *mended = CASES[name]
    check = {"style": name, "max": 3 if CONVENTIONS[name].has_limit else None}
    assert seen(bad, **check).status == "violated"
    assert found(good, **check) == []
    assert apply_fixes(parse(bad), seen(bad, **check).evidence) == (mended[0] if mended else bad)


def test_every_convention_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/conventions.md").read_text()
    assert [name for name in CONVENTIONS if f"`{name}`" not in manual] == []


def test_a_convention_keeps_to_its_place_and_spares_exceptions():
    check = {"style": "no-exclamation-marks", "in": "heading", "except": "Yahoo!"}
    assert [each.line for each in seen("# Yahoo!\n\nGo!\n\n# Go!", **check).evidence] == [5]


def test_structure_that_cannot_be_read_is_no_pass():
    assert seen("<h1>A</h1><h1>B</h1>", "html", style="one-title").status == "unknown"


@pytest.mark.parametrize(
    ("check", "message"),
    [({"style": "serial-coma"}, "nearest is serial-comma"), ({"style": "line-length"}, "needs a max")],
)
def test_a_mistaken_convention_is_refused(check, message):
    with pytest.raises(ValidationError, match=message):
        seen("a", **check)


def test_spelling_finds_other_capitals_hyphens_and_spaces():
    words = ["GitHub", "homepage", "Wi-Fi", "internet", "setup", "REST"]
    assert found("Home page on Github, wifi, the Internet, a set-up", spelling=words) == [
        ("Home page", "Homepage"),
        ("Github", "GitHub"),
        ("wifi", "Wi-Fi"),
        ("Internet", None),
        ("set-up", "setup"),
    ]
    right = "# The Internet\n\nInternet use. Set up github.com, github-cli and Internet Explorer, then rest."
    assert found(right, spelling=words) == []


def test_terms_may_match_case_take_other_forms_and_carry_a_message():
    assert found("Tell us of the US.", forbid=["US"], match_case=True) == [("US", None)]
    swap = {"replace": {"utilize": "use"}, "inflected": True}
    assert found("Utilize it, utilizing all.", **swap) == [("Utilize", "Use"), ("utilizing", None)]
    for check in ({"forbid": ["very"]}, {"forbid_pattern": "(?i)ver."}):
        assert seen("Very.", **check, message="Cut '%s'.").evidence[0].note == "Cut 'Very'."


def test_a_rule_for_english_leaves_all_of_a_chinese_paragraph_that_has_a_picture():
    rule = Rule(id="A", source="a", text="a", version="1", language="en", check=[{"style": "no-semicolons"}])
    assert detect(parse("如图 ![架构](a.png) 所示；见下文。"), [rule])[0].evidence == ()


@pytest.mark.parametrize("name", chinese.CONVENTIONS)
def test_a_convention_for_chinese_leaves_english_sentences_as_they_are(name):
    english = (
        'She said “red”! It is “fine”, he said “so”. The word 你好, or "您好", is in Beijing (北京) 3 times. '
        "It rose by 3-5% and the 「x」 is “好”."
    )
    assert found(f"{english}\n\n好。{english}", style=name, max=30 if name == "clause-length" else None) == []


def test_a_chinese_sentence_may_be_mostly_names():
    assert found("用 Helm Chart Operator Kit, 即可。", style="full-width-punctuation") == [(", ", "，")]
    assert found("选择 Fork this repository。", style="no-space-around-latin") == [("择 ", "择")]


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("Use “**Save** or `x`” or “[a](b) c”.", 'Use "**Save** or `x`" or "[a](b) c".'),
        ("他说：“Stay hungry. Stay foolish.”", None),
        ("Er sagte „Hallo“ und ging.", None),
    ],
)
def test_both_quotes_of_a_pair_are_made_straight_or_neither(text, fixed):
    assert apply_fixes(parse(text), seen(text, style="straight-quotes").evidence) == (fixed or text)
