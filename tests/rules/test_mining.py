"""What the sentences and word lists of a guide become."""

import pytest

from rule_pool.documents import parse
from rule_pool.rules.detection import detect
from rule_pool.rules.manifest import load_rules
from tasks.importing import import_rules
from tasks.importing.guides.detectors import mine_rule


def imported(root, text, name="guide.md", encoding=None):
    (root / name).parent.mkdir(exist_ok=True)
    (root / name).write_text(text, encoding=encoding)
    import_rules(root, [root / name], encoding=encoding)
    return load_rules(root)


def evidence(rules, text):
    return [each for seen in detect(parse(text), rules) for each in seen.evidence]


def findings(rules, text):
    return [(each.quote, each.suggestion) for each in evidence(rules, text)]


@pytest.mark.parametrize(
    ("text", "styles"),
    [
        ("Never use exclamation marks or emoji.", "no-exclamation-marks no-emoji"),
        ("Use exclamation marks sparingly.", ""),
        ("Do not use exclamation marks in error messages.", ""),
        ("Do not put spaces around em dashes.", "no-space-around-em-dashes"),
        ("Always use the Oxford comma.", "serial-comma"),
        ("## Oxford comma\n\nDon't use it.", "no-serial-comma"),
        ("Don't omit the Oxford comma.", ""),
        ("Write headings in sentence case, not title case.", "sentence-case-headings"),
        ("Use title case for buttons.", ""),
        ("Don't:\n\n- Use contractions", "no-contractions"),
        ("Spell out an acronym on first use.", "acronyms-spelt-out"),
        ("Wrap lines at 100 characters.", "line-length"),
        ("汉字与英文之间要留一个空格。", "space-around-latin"),
        ("汉字与英文之间不要加空格。", "no-space-around-latin"),
        ("请勿使用感叹号。", "no-exclamation-marks"),
        ('Use sentence case for headings: "A test" not "A Test".', "sentence-case-headings"),
        ("| Rule | Choice |\n|-|-|\n| Oxford comma | No |", "no-serial-comma"),
        *(
            (text, "")
            for text in (
                *(
                    "Stop using the Oxford comma.",
                    "Steer clear of American spelling.",
                    "Ditch title case in headings.",
                ),
                *("The Oxford comma is out.", "Newspapers spell out one through nine.", "停止使用直角引号。"),
                *(
                    "去掉中英文之间的空格。",
                    "引号用直角引号或弯引号均可。",
                    "中英文混排时，链接两侧不加空格。",
                ),
            )
        ),
        ("Many teams avoid contractions.", ""),
        ("Use American spelling or British spelling.", ""),
        ("## Oxford comma\n\nWe stopped using it.", ""),
        ("There is no need to avoid semicolons.", ""),
        ("Use title case for job titles.", ""),
        ("Legal pages use British English.", ""),
        ("Use double quotes for attribute values.", ""),
        ("列表项末尾不使用分号。", ""),
        ("Keep the first sentence under 20 words.", ""),
        ("Avoid sentences under 5 words.", ""),
        ("Don't run quotations longer than 40 words into a sentence.", ""),
        ("No semicolons.\n\nGood: One; two.", ""),
        ("No semicolons.\n\nBad: One, two.", ""),
    ],
)
def test_a_convention_is_attached_only_where_the_guide_asks_for_it(text, styles):
    assert [check["style"] for check in mine_rule("", text).get("check", [])] == styles.split()


@pytest.mark.parametrize(
    ("text", "judged"),
    [
        ("No exclamation marks.", False),
        ("No hype or exclamation marks.", True),
        ("No exclamation marks. Stay calm.", True),
        ("No exclamation marks.\n\nBad: Wow!\n\nBad: WOW", True),
        ("Keep sentences under 25 words.", False),
        ("Use the serial comma.", True),
        ('## Banned phrases\n\n- "dive in"\n- "not just X, but Y"', True),
    ],
)
def test_the_judge_stays_unless_detectors_cover_the_whole_rule(text, judged):
    mined = mine_rule("", text)
    assert mined["check"]
    assert mined.get("judge", False) == judged


def test_a_list_of_words_to_avoid_is_one_rule(tmp_path):
    text = "## Words to avoid\n\n- empower\n- synergy (use *teamwork*)\n- big or huge\n"
    (rule,) = rules = imported(tmp_path, text + "- robust (unless it is coffee; use *firm*)\n")
    assert rule.judged
    assert findings(rules, "Empowering, huge, robust synergy") == [
        ("Empowering", None),
        ("huge", None),
        ("robust", None),
        ("synergy", "teamwork"),
    ]
    assert "unless it is coffee" in evidence(rules, "robust")[0].note


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- **website**, not web site", [("web site", "website")]),
        ("- Write *end* rather than *terminate*.", [("terminate", "end")]),
        ("- Use _end_ instead of _terminate_, _USA_ instead of _US_.", [("terminate", "end"), ("US", "USA")]),
        ('- Avoid "terminate" where possible.', [("terminate", None)]),
        ("- *Website* is one word.", [("web site", "website")]),
        ('- Be specific. For example, write "home page" rather than "web site".', [("web site", None)]),
        ("## Words to avoid\n\n- terminate (use *stopping*)", [("terminate", None)]),
        ('- Write "me", not "us".', [("us", None)]),
        ('- Use short verbs: "end" not "terminate".', [("terminate", None)]),
        ('- Use "end", not "terminate", in contracts.', []),
        ('## Error messages\n\n- Never use "terminate".', []),
        ("| Avoid | Use |\n|-|-|\n| Terminate | Stop |", [("terminate", "stop")]),
        ("## Banned words\n\n| Word | Why |\n|-|-|\n| terminate | Cold |", [("terminate", None)]),
        ("## Banned words\n\n| Kind | Why |\n|-|-|\n| Web site | Cold |", []),
        ("## Word list\n\n### terminate\n\nDon't use. Instead, use *end*.", [("terminate", "end")]),
        ("- 不要使用「抓手、赋能」。", [("赋能", None)]),
        ("- Write *Site.js*, not *Site*.", []),
        ('- Instead of "terminate", use "end" unless it is a contract.', [("terminate", None)]),
        ('- Never use "terminate" for people.', []),
        ("- Use `end` instead of `terminate`.", []),
        ("## Word list\n\n- website\n- Terminate: to stop", [("web site", "website")]),
        ("- Capitalize the Web Site. Don't use *Web site*.", []),
        ("## Preferred words\n\n- terminate\n- site", []),
        ("- 禁用词：赋能、抓手", [("赋能", None)]),
        ("| Avoid | Use |\n|-|-|\n| terminate (of people) | dismiss |", [("terminate", None)]),
    ],
)
def test_ways_to_name_a_term(tmp_path, text, expected):
    rules = imported(tmp_path, f"- Be brief.\n\n{text}\n")
    assert findings(rules, "Tell us: web site, terminate, US, 赋能") == expected


PROSE = "## Why\n\nWe like colour.\n\nReaders favour a neighbour. They centre on a plan, a plan and a plan.\n"


@pytest.mark.parametrize(
    ("guide", "kept", "why"),
    [
        (f"- Use American spelling.\n\n{PROSE}", [], "own text breaks it 4 times"),
        (f"- Use British spelling.\n\n{PROSE}", ["british-spelling"], ""),
        (f"## Banned words\n\n- plan\n- synergy\n\n{PROSE}", [("plan", "synergy")], ""),
        ("## 禁用词\n\n- 最佳\n- 第一\n\n## 标题\n\n第一级、第一句和第一次。", [("最佳", "第一")], ""),
        (f'- Never use "plan" or "synergy".\n\n{PROSE}', [("synergy",)], '"plan" is left to the judge'),
        (
            '- Never use "plan".\n\n## Why\n\nA "plan", a *plan*, a `plan`.\n\n> plan\n\nBad: plan plan plan',
            [("plan",)],
            "",
        ),
        ("- Use the Oxford comma.\n- Never use the serial comma.", [], "undo each other"),
        ("- 月份用“二”，不用“两”。\n- 量词用“两”，不用“二”。", [], "undo each other"),
        (
            '- Write "email", not "e-mail".\n\n## Word list\n\n- e-mail\n- Wi-Fi',
            [("Wi-Fi",)],
            "undo each other",
        ),
    ],
)
def test_the_import_tests_its_guesses(tmp_path, guide, kept, why):
    (tmp_path / "guide.md").write_text(guide)
    notes = " ".join(rule.note for rule in import_rules(tmp_path, [tmp_path / "guide.md"]).rules)
    rules = load_rules(tmp_path)
    assert [getattr(check, type(check).__name__.lower()) for rule in rules for check in rule.check] == kept
    assert why in notes and ("judge" in notes) == bool(why)
    assert all(rule.judged for rule in rules if why)


def test_a_guess_gives_way_to_a_rule_that_is_there_already(tmp_path):
    imported(tmp_path, "- Use American spelling.", "a.md")
    assert [len(rule.check) for rule in imported(tmp_path, "- Use British spelling.", "b.md")] == [1, 0]


RST = """\
=====
Guide
=====

Tone
----

* Never use exclamation marks.

  * Bad: We won!

* Write *end* rather than *terminate*, and ``stop()`` in code.

.. Never use semicolons.

Terms
-----

"""
ASCIIDOC = """\
= Guide

== Tone

* Never use exclamation marks.
** Bad: We won!
* Write _end_ rather than _terminate_, and `stop()` in code.

// Never use semicolons.

== Terms

"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.rst",
            RST
            + "======= ====\nAvoid   Use\n======= ====\nsynergy\nutilise use\n======= ====\n".replace(
                "e use", "e  use"
            ),
        ),
        ("a.rst", RST + "+-+-+\n| Use | Avoid |\n+=+=+\n| | synergy |\n+-+-+\n| use | utilise |\n+-+-+\n"),
        (
            "a.rst",
            RST
            + ".. list-table:: Ours\n\n   * - Avoid\n     - Use\n   * - synergy\n     -\n   * - utilise\n     - use\n",
        ),
        ("a.adoc", ASCIIDOC + "|===\n|Use |Avoid\n\n|\n|synergy\n\n|use\n|utilise\n|===\n"),
    ],
)
def test_a_guide_in_any_format_that_check_reads(tmp_path, name, text):
    calm, _, _ = rules = imported(tmp_path, text, name)
    assert (calm.source, calm.examples.bad) == ("rules/imported/a.md#tone", ("We won!",))
    assert findings(rules, "Go; utilise synergy!") == [("!", None), ("utilise", "use"), ("synergy", None)]


def test_a_heading_that_is_a_rule_is_not_lost_among_its_items(tmp_path):
    text = (
        '## Always use sentence case\n\n- Titles: "Save work" not "Save Work"\n- Keep names.\n- Be brief.\n'
    )
    rules = imported(tmp_path, text)
    assert findings(rules, "# Open The File\n\nPress Save Work.") == [("Open The File", None)]


def test_examples_tools_and_empty_headings_are_no_rules(tmp_path):
    text = (
        "#\n\n## Voice\n\nBe direct. For example:\n\n- Click Save to keep your work.\n- Use the menu to leave.\n\n"
        "Yes: Save it.\n\nNo: It may be saved.\n\n"
        "## Helpers\n\n- [Lint](https://example.org): use it to check all text\n\n"
        "## 不要堆砌\n\n错误：\n\n> 很好很棒。\n>\n> 非常之好。\n\n#\n"
    )
    voice, piling = imported(tmp_path, text)
    assert (voice.examples.good, voice.examples.bad) == (("Save it.",), ("It may be saved.",))
    assert piling.examples.bad == ("很好很棒。", "非常之好。")


def test_a_long_sentence_gets_a_short_name_that_follows_it(tmp_path):
    text = "- Put the most useful fact first in each report, since readers stop early and skim the rest.\n"
    assert imported(tmp_path, text)[0].name == "Put the most useful fact first in each report"
    (rule,) = imported(tmp_path, text.replace("useful", "urgent"))
    assert rule.name == "Put the most urgent fact first in each report"


def test_a_guide_in_another_encoding_gets_a_copy(tmp_path):
    text = "---\nrisk: L2\n---\n# 规范\n\n- 不要使用感叹号。\n"
    for _ in range(2):
        (rule,) = imported(tmp_path, text, encoding="gb18030")
    assert (rule.source, rule.risk, rule.language) == ("rules/imported/guide.md#规范", "L2", "zh")
    assert findings([rule], "你好！") == [("！", None)]


SWAP = "extends: substitution\nignorecase: true\n"


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (SWAP + "level: error\nswap: {touch: tap}", [("tap", 'Write "tap", not "touch".')]),
        (SWAP + "level: warning\nswap: {touch: tap}", [(None, "Use 'tap' instead of 'touch'.")]),
        (
            SWAP + "level: warning\nswap: {in touch: in-touch}",
            [("in-touch", 'Write "in-touch", not "in touch".')],
        ),
        (
            SWAP + "level: suggestion\nmessage: Say %s for %s.\nswap: {touch: tap}",
            [(None, "Say tap for touch.")],
        ),
        (SWAP + "message: '%s'\nswap: {please: Be direct}", [(None, "Be direct")]),
        (SWAP + "message: '%[2]s: %[1]s'\nswap: {'tou?ch': tap|press}", [(None, "touch: tap or press")]),
        ("extends: substitution\nswap: {please: kindly, '[Kk]eep': keep}", []),
        (
            "extends: existence\nmessage: No %s.\ntokens: ['k\\w+', 't\\w+']\nexceptions: [keep]",
            [(None, "No touch.")],
        ),
        ("extends: existence\nmessage: No %s.\nscope: heading\ntokens: [News, touch]", [(None, "No News.")]),
    ],
)
def test_a_vale_rule_keeps_its_meaning(tmp_path, rule, expected):
    rules = imported(tmp_path, rule, "House/Rule.yml")
    assert [
        (each.suggestion, each.note) for each in evidence(rules, "# News\n\nPlease keep in touch.")
    ] == expected


def test_a_limit_with_a_scale_is_read_at_its_full_value(tmp_path):
    rules = imported(tmp_path, "## Length\n\nKeep paragraphs under 2k characters.\n")
    assert [len(evidence(rules, "word " * count)) for count in (300, 500)] == [0, 1]


def test_a_row_may_leave_out_its_last_cells():
    mined = mine_rule("", "Avoid | Note | Use\n---|---|---\nThis sentence is far too long to be a term.\n")
    assert mined == {"examples": {"bad": ["This sentence is far too long to be a term."]}}
