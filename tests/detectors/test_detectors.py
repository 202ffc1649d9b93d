"""What each kind of detector finds, and where."""

import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rule_pool.documents import parse
from rule_pool.records import Evidence
from rule_pool.rules.detection import detect
from rule_pool.rules.rule import Rule
from tests.support.properties import tries

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]


def observe(check, text, *, risk="L1", format="markdown", origins=None):
    rule = Rule(id="R-1", source="house.md", text="A rule.", version="1", risk=risk, check=check)
    return detect(parse(text, format), [rule], origins=origins)[0]


def quotes(check, text):
    return [evidence.quote for evidence in observe(check, text).evidence]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_cases(case, ending):
    seen = observe(case["check"], case["text"].replace("\r\n", "\n").replace("\n", ending), risk="L3")
    assert [[evidence.line, evidence.column] for evidence in seen.evidence] == case["starts"]
    assert seen.status == ("violated" if case["starts"] else "applied")


@pytest.mark.parametrize(
    ("term", "text", "found"),
    [
        ("best", "best™ best² _best_ (best) best-ever", ["best"] * 5),
        ("best", "bestow as\u00adbest\u00ados my_best_x best2 `best` <code>best</code> <a id=best>", []),
        ("best", "https://a.org/best <https://best.org> [a](best) www.best.org <!-- best -->", []),
        ("best", "见https://a.org/x，best。", ["best"]),
        ("best", "Awww.best day", ["best"]),
        ("best", "The <code> tag is best.\n\n- The <script> tag is best.\n- <code>best</code>", ["best"] * 2),
        ("best", "An open <code> tag\n\nhides no best.", ["best"]),
        ("cafe", "cafe\u0301 café", []),
        ("don't", "Don’t", ["Don’t"]),
        ("C++", "C++ and ObjC++", ["C++"]),
        ("R&D", "R&amp;D", ["R&amp;D"]),
        ("AI 模型", "AI模型 AI\n模型", ["AI模型", "AI\n模型"]),
        ("国家", "中国 家庭", []),
        ("销量第一", "銷量第一，销量第一", ["銷量第一", "销量第一"]),
        ("銷量第一", "销量第一", ["销量第一"]),
        ("risk-free", "risk\u2011free risk\u2212free", ["risk\u2011free", "risk\u2212free"]),
        ("world class", "world `x` class\n\n| world | class |\n|-|-|\n\nworld<br>class", ["world<br>class"]),
    ],
)
def test_what_a_term_matches(term, text, found):
    assert quotes({"forbid": term}, text) == found


@st.composite
def disguised(draw):
    """A term as a writer or an editor might leave it, with text around it."""
    term = draw(st.sampled_from(["world class", "遥遥领先", "café's", "SOTA模型"]))
    parts = []
    for at, letter in enumerate(term):
        forms = [letter, letter.upper(), unicodedata.normalize("NFD", letter), f"&#{ord(letter)};"]
        if letter == " ":
            forms = [" ", "  ", "\u00a0", "\u3000", "\n", "\r\n"]
        elif letter.isascii():
            forms.append(chr(ord(letter) + 0xFEE0))
        if 0 < at < len(term) - 1 and letter != " ":
            forms += f"\u200b{letter}", f"<i>{letter}</i>"
        if at == 1 and term == "遥遥领先":
            forms += f"**{letter}**", f"\n{letter}"
        parts.append(draw(st.sampled_from(forms)))
    noise = st.lists(
        st.sampled_from(["😀 ", "ß ", "`x` ", "e\u0301 ", "中文。", "\r\n\r\n", "&amp; ", "ﬁ "]), max_size=6
    )
    return term, "".join(draw(noise)), "".join(parts), "".join(draw(noise))


@settings(max_examples=tries(250))
@given(disguised())
def test_the_reported_span_holds_the_matched_text(example):
    term, before, written, after = example
    text = f"{before}{written} {after}"
    (evidence,) = observe({"forbid": term}, text).evidence
    assert evidence.quote == written
    lines = text.split("\n")
    assert sum(len(line) + 1 for line in lines[: evidence.line - 1]) + evidence.column - 1 == len(before)
    assert sum(len(line) + 1 for line in lines[: evidence.end_line - 1]) + evidence.end_column - 1 == len(
        before + written
    )


@pytest.mark.parametrize(
    ("check", "text", "found"),
    [
        ({"forbid_pattern": r"\d+x"}, "It is **10**x, not `5x`.", ["10**x"]),
        ({"forbid_pattern": r"a\s+b"}, "a\n\nb", []),
        ({"forbid_pattern": "a b-c"}, "a\xa0b\u2011c, a  \u200bb-ｃ", ["a\xa0b\u2011c", "a  \u200bb-ｃ"]),
        ({"forbid_pattern": "  |\xa0"}, "a  b\xa0c d", ["  ", "\xa0"]),
        ({"forbid_pattern": "a b", "raw": True}, "a\xa0b", []),
        ({"forbid_pattern": "(?<!不)稳赚"}, "穩賺，不穩賺", ["穩賺"]),
        ({"forbid_pattern": "[後裡]"}, "后里，後", ["後"]),
        ({"require_pattern": "E1", "when": "5 %"}, "5\u202f%", [""]),
        ({"require_pattern": "not advice"}, "not\xa0advice", []),
        ({"forbid_pattern": "http:"}, "[a](http://x)", []),
        ({"forbid_pattern": "http:| +$", "raw": True}, "[a](http://x)  \r\nb\r\n", ["http:", "  "]),
        ({"require_pattern": "Source"}, "No `Source`.", [""]),
        ({"require_pattern": "Source", "when": "%"}, "No figures.", []),
        ({"require_pattern": r"\.$", "in": "paragraph"}, "# Head\n\nOne.\n\nTwo", ["Two"]),
        ({"require_pattern": "E1", "in": "sentence", "when": "%"}, "增长5%[E1]。下降9%。", ["下降9%。"]),
        (
            {"require_pattern": r"\]\(http|\[\^", "in": "sentence", "raw": True},
            "A fell.[^1] B rose. [C](http://c) held.\n\n[^1]: [D](http://d)",
            ["B rose."],
        ),
        (
            {"length": {"max": 4}, "in": "sentence"},
            "It's 1,200.5 well-known words. 这句有五字。",
            ["这句有五字。"],
        ),
        ({"length": {"min": 2}, "in": "paragraph"}, "# Head\n\nTwo words\n\nOne", ["One"]),
        ({"length": {"unit": "characters", "max": 3}}, "**abc**\n\n```\nlong code\n```", []),
        ({"length": {"min": 1}}, "", [""]),
        ({"require_sections": ["Risks", "结论"]}, "## 2. RISKS\n\n## 三、结论", []),
        ({"require_sections": ["Risks"]}, "Risks\n\n## Risks ahead\n\n```\n# Risks\n```", [""]),
    ],
)
def test_patterns_lengths_and_sections(check, text, found):
    assert quotes(check, text) == found


def test_a_pattern_that_times_out_is_unknown(monkeypatch):
    monkeypatch.setattr("rule_pool.detectors.patterns.SECONDS", 0.02)
    seen = observe({"forbid_pattern": "(a|aa)+$"}, "a" * 200 + "!")
    assert (seen.status, "timed out" in seen.note) == ("unknown", True)


def test_sources_are_counted_only_where_claims_are_known():
    check, origins = {"sources": {"min": 2}}, [(Evidence(quote="A"), 1), (Evidence(quote="B"), 2)]
    assert observe(check, "A B").status == "unknown"
    assert [evidence.quote for evidence in observe(check, "A B", origins=origins).evidence] == ["A"]


ALLOW = "<!-- ruleproof: allow r-1 a quotation -->\n"


@pytest.mark.parametrize(
    ("text", "risk", "status", "lines"),
    [
        (f"{ALLOW}best", "L1", "waived", [2]),
        (f"{ALLOW}\n| a |\n|-|\n| best |", "L1", "waived", [5]),
        (f"{ALLOW}best\n\nbest", "L1", "violated", [4]),
        (f"{ALLOW}best", "L2", "violated", [2]),
        (f"{ALLOW}```\nx\n```\nbest", "L1", "violated", [5]),
        (f"```\n{ALLOW}```\nbest", "L1", "violated", [4]),
        ("<!-- ruleproof: allow R-1 -->\nbest", "L1", "violated", [2]),
        ("<!-- ruleproof: allow R-2 other -->\nbest", "L1", "violated", [2]),
    ],
)
def test_an_allowance_covers_one_block_of_one_l1_rule(text, risk, status, lines):
    seen = observe({"forbid": "best"}, text, risk=risk)
    assert (seen.status, [evidence.line for evidence in seen.evidence]) == (status, lines)


def test_a_partial_allowance_stays_visible():
    assert observe({"forbid": "best"}, f"{ALLOW}best\n\nbest").note == "1 of 2 allowed inline: a quotation"


@pytest.mark.parametrize(
    ("check", "text", "found"),
    [
        ({"forbid": "master"}, "master.yaml, /srv/master/a, a@master.org, master/slave", ["master"]),
        ({"forbid": "最佳"}, "请访问www.example.com了解全网最佳的iOS/Android应用。", ["最佳"]),
        (
            {"forbid": "最佳"},
            r"在C:\data下是最佳的输入/输出，https://example.org/a是最佳/最快的。",
            ["最佳"] * 2,
        ),
        ({"style": "space-around-latin"}, "输入/输出都用JSON。", ["用"]),
        ({"forbid_pattern": "[Mm]aster"}, "master.yaml, the master.", ["master"]),
        ({"forbid": ["corp.com", "Vue.js"]}, "mail.corp.com, Vue.js", ["corp.com", "Vue.js"]),
        ({"forbid_pattern": r"\d{11}"}, "13800138000@example.org", ["13800138000"]),
        ({"forbid": "world class"}, "World-class, world class", ["World-class", "world class"]),
        ({"forbid": "best-in-class"}, "best in class, best-in class", ["best in class", "best-in class"]),
        ({"forbid": "log-in", "except": "log in"}, "log in, log-in", ["log-in"]),
        ({"forbid": "first class", "except": "first class mail"}, "first-class mail", []),
        (
            {"replace": {"world-class": "good", "set-up": "setup"}},
            "set up a world class lab",
            ["world class"],
        ),
    ],
)
def test_names_and_hyphens(check, text, found):
    assert quotes(check, text) == found


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Our share rose 40% on X. Sales rose 12% [E1].", "unknown"),
        ("Our share rose 40% on X [E2]. Sales rose 12% [E1].", "applied"),
        ("We thank R. Smith, who found 40% [E1].", "applied"),
        ("It rose 40%, say J. K. Rowling and Dr. R. Smith [E1].", "applied"),
        ("It rose 40%, says R. Smith.", "violated"),
    ],
)
def test_what_may_be_two_sentences_does_not_pass_as_one(text, status, raw):
    check = {"require_pattern": r"\[E\d\]", "in": "sentence", "when": r"\d%", "raw": raw}
    assert observe(check, text).status == status


@pytest.mark.parametrize("format", ["text", "markdown", "html", "rst"])
@pytest.mark.parametrize("check", [{"forbid": "guaranteed profit"}, {"forbid_pattern": "guaranteed profit"}])
@pytest.mark.parametrize("code", ["\x1b[1;31m", "\x1b[m\x1b[K", "\x1b(B\x1b[0m", "\x1b]8;;\x1b\\"])
def test_a_terminals_colours_hide_nothing(format, check, code):
    phrase = f"guaran{code}teed {code}profit"
    (found,) = observe(check, f"A {code}{phrase}{code}.", format=format).evidence
    assert phrase in found.quote
