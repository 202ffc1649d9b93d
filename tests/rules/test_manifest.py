import pytest

from rule_pool.rules.manifest import load_rules
from rule_pool.system.errors import InputError

BOOK = """\
# House

## No exaggeration

Do not oversell.
Ever.

## 续约 {#renewals}

- **Silent accounts** churn.
  - Call them.
- Loud accounts stay.

| Signal | Action |
|---|---|
| No login | Call |

## Notes

（1）避免使用长句。

错误：很长。

（2）避免双重否定。

## Notes
"""
FIRST = "rules:\n  - id: A-1\n    source: house.md#no-exaggeration\n"


def load(root, manifest, book=BOOK):
    (root / "rules.yaml").write_bytes(manifest.encode())
    (root / "house.md").write_bytes(book.encode())
    return load_rules(root)


@pytest.mark.parametrize(
    ("place", "name", "text"),
    [
        ("source: house.md#NO Exaggeration", "No exaggeration", "Do not oversell.\nEver."),
        (
            "source: house.md#续约, item: silent accounts",
            "Silent accounts",
            "**Silent accounts** churn.\n  - Call them.",
        ),
        ("source: house.md#renewals, item: Loud", "续约: Loud accounts stay", "Loud accounts stay."),
        ("source: house.md, item: No login", "No login", "Signal: No login\nAction: Call"),
        ("source: house.md#notes, item: 避免使用", "Notes: 避免使用长句", "避免使用长句。\n\n错误：很长。"),
        ("source: house.md", "House", BOOK.strip()),
    ],
)
def test_a_rule_takes_its_text_from_the_markdown(tmp_path, place, name, text):
    (rule,) = load(tmp_path, f"rules: [{{id: A-1, {place}}}]")
    assert (rule.name, rule.text) == (name, text)


def test_files_as_people_save_them_give_the_same_rule(tmp_path):
    clean = FIRST + "    risk: L2\n    task_types: [report]\n    check:\n      - forbid: [best]\n"
    typed = (
        FIRST + "    Risk: ' l2 '  \n    task_types: Report\n    stages:\n    check:\n      Forbid: ' best'\n"
    )
    saved = ("\ufeff" + text.replace("\n", " \r\n") for text in (typed, BOOK))
    assert load(tmp_path, *saved) == load(tmp_path, clean)


def test_the_version_follows_the_meaning_and_not_the_place(tmp_path):
    def version(manifest, book=BOOK):
        return load(tmp_path, manifest, book)[0].version

    assert version(FIRST) == version(
        FIRST.replace("no-ex", "No ex") + "    record: {hits: 1, trials: 2}\n", "\n" + BOOK
    )
    assert (
        len({version(FIRST), version(FIRST + "    risk: L2\n"), version(FIRST, BOOK.replace("Ever", "Now"))})
        == 3
    )


def test_terms_stay_as_they_were_typed(tmp_path):
    (rule,) = load(tmp_path, FIRST + "    check: [{forbid: [no, on, 1.10, 007, null, 12:30]}]\n")
    assert rule.check[0].forbid == ("no", "on", "1.10", "007", "null", "12:30")


def test_a_rule_that_cannot_be_overridden_is_l3(tmp_path):
    assert load(tmp_path, FIRST + "    risk: L1\n    overridable: no\n")[0].risk == "L3"


def test_entries_may_share_settings_by_alias(tmp_path):
    rules = load(tmp_path, "rules:\n- &a {id: A-1, source: house.md, risk: L2}\n- {<<: *a, id: A-2}\n")
    assert [(rule.id, rule.risk) for rule in rules] == [("A-1", "L2"), ("A-2", "L2")]


@pytest.mark.parametrize(
    ("more", "line", "message"),
    [
        ("    risc: L2", 4, "Did you mean 'risk'"),
        ("    risk: high", 4, "'L1', 'L2' or 'L3'"),
        ("    risk: L1\n    risk: L2", 5, "given twice"),
        ("    record: {hits: 9, trials: 8}", 4, r"hits \(9\) cannot be above trials \(8\)"),
        ("    conflicts_with:\n      - A-2", 5, "no other rule has that id"),
        ("    line: individual\n    overridable: false", 5, "always overridable"),
        ("    judge: false", 4, "nothing would check"),
        ("    task_types: report, paper", 4, "Write a list"),
        ("    item: Absent", 4, "opens with 'Absent'"),
        ("    check:\n      - forbid: [a]\n      - forbid_pattern: '('", 6, "not a regular expression"),
        ('    check:\n      - forbid_pattern: "\\bx"', 5, "single quotes"),
        ("    check:\n      - forbid_pattern: (a{9999}){9999}", 5, "repeats"),
        ("    check:\n      - forbid: [a]\n        excpt: [b]", 6, "Did you mean 'except'"),
        ("    check:\n      - forbids: [a]", 5, "not a detector"),
        ("    check:\n      - forbid: ['']", 5, "a term is empty"),
        ("    check:\n      - forbid: [甲，乙]", 5, "ASCII comma"),
        ("    check:\n      - length: {min: 5, max: 2}", 5, "above max"),
        ("\tname: x", 4, "Not valid YAML"),
        ("  - id: a-1\n    source: house.md", 4, "repeated: line 2"),
        ("  - id: Brief\n    source: house.md", 4, "built-in"),
        ("  - id: A-2", 4, "'source' is missing"),
        ("  - id: A-2\n    source: hous.md", 5, "hous.md: No such file"),
        ("  - id: A-2\n    source: house.md#renewal", 5, "Did you mean #renewals"),
        ("  - id: A-2\n    source: house.md#Notes", 5, "#notes, #notes-1"),
        ("  - id: A-2\n    source: house.md #notes", 5, "as a comment"),
        ("rule: []", 4, "Unknown key 'rule'"),
    ],
)
def test_an_error_names_its_line(tmp_path, more, line, message):
    with pytest.raises(InputError, match=rf"^rules.yaml:{line}: .*{message}"):
        load(tmp_path, f"{FIRST}{more}\n")


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("", "pool is empty"),
        ("rules: []", "pool is empty"),
        ("rules:\n" + "- a\n" * 5001, "limit of 5,000"),
        ("rules: " + "[" * 50 + "]" * 50, "Nested deeper"),
        ("rules: &a [*a]", "no anchor"),
        ("rules:\n- &a0 [x]\n" + "".join(f"- &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)), "aliases"),
    ],
    ids=range(6),
)
def test_an_empty_or_oversized_pool_is_refused(tmp_path, manifest, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, manifest)
