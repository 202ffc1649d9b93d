"""Importing guides, Vale's rules and manifests."""

import json

import pytest

from rule_pool.documents import parse
from rule_pool.rules.detection import detect
from rule_pool.rules.editing import set_fields
from rule_pool.rules.manifest import load_rules
from rule_pool.system.errors import InputError
from tasks.importing import import_rules

GUIDE = """\
# House style

Use these rules for all reports.

## EVI-01: Grade the evidence

Risk: L2. Each figure carries a grade.

- Good: Recall rose 4% [E2].
- Bad: "Recall rose
  4%."

## Tone

- Prefer the active voice.
  - ❌ It was decided.
  - ✅ We decided.
- Never use "synergy" or "leverage".
- Run `npm run lint` before you commit.

## Terms

| Use this | Not that |
|---|---|
| sign in | log on, logon |
| big, large | huge |

## 句子

（1）避免使用长句。

```
错误：很长很长的句子。

正确：短句。
```

（2）用“登录”而不是“登陆”。

## Tools

- Use Prettier.

## References

- [A guide](https://example.org)
"""


def bring(root, name, text):
    path = root / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    report = import_rules(root, [path])
    assert path.read_bytes() == text.encode()
    return report


def findings(root, text):
    found = [each for seen in detect(parse(text), load_rules(root)) for each in seen.evidence]
    assert not any(each.fix for each in found)
    return [(each.quote, each.suggestion) for each in found]


def test_a_rulebook_becomes_rules_with_examples_and_detectors(tmp_path):
    report = bring(tmp_path, "house.md", GUIDE)
    graded, voice, jargon, terms, short, _ = rules = load_rules(tmp_path)
    assert [rule.name for rule in rules] == [
        "EVI-01: Grade the evidence",
        "Tone: Prefer the active voice",
        'Tone: Never use "synergy" or "leverage"',
        "Terms",
        "句子: 避免使用长句",
        "句子: 用“登录”而不是“登陆”",
    ]
    assert (graded.id, graded.risk) == ("EVI-01", "L2")
    assert [(rule.examples.good, rule.examples.bad) for rule in (graded, voice, short)] == [
        (("Recall rose 4% [E2].",), ("Recall rose 4%.",)),
        (("We decided.",), ("It was decided.",)),
        (("短句。",), ("很长很长的句子。",)),
    ]
    assert (jargon.judged, terms.judged) == (True, False)
    assert findings(tmp_path, "Leverage logon, huge 登陆") == [
        ("Leverage", None),
        ("logon", "sign in"),
        ("huge", None),
        ("登陆", "登录"),
    ]
    assert [skipped.what[1:9] for skipped in report.skipped] == ["Use thes", "Run npm ", 'Tools"', "Referenc"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("- Be brief.\n- Cite sources.\n", ["Be brief", "Cite sources"]),
        ("Never promise a return.\n", ["Never promise a return"]),
        ("---\ntitle: Avoid jargon\n---\nIt hurts.\n\n## What is jargon?\n\nShop talk.\n", ["Avoid jargon"]),
        (
            "# Guide\n\n## No hype\n\nIt tires.\n\n### Examples\n\nBad: Wow.\n\n## Voice\n\nWarm.\n",
            ["No hype", "Voice"],
        ),
        (
            "# 规则\n\n| 编号 | 规则 |\n|-|-|\n| COM-01 | 无夸大 |\n| SOU-01 | 双源验证 |\n",
            ["无夸大", "双源验证"],
        ),
        ("- A-1.1 Be brief.\n- A-1.2 Be kind.\n", ["Be brief", "Be kind"]),
        ("**COM-01** No hype.\n\n**SOU-01**: Two sources.\n", ["No hype", "Two sources"]),
        (
            "# Guide\n\n## References\n\nAlways cite the original.\n\n## Dates\n\nUse ISO-8601.",
            ["References", "Dates"],
        ),
    ],
)
def test_other_shapes_of_rulebook(tmp_path, text, names):
    bring(tmp_path, "AGENTS.md", text)
    assert [rule.name for rule in load_rules(tmp_path)] == names


def test_importing_again_changes_nothing_however_the_file_was_saved(tmp_path):
    bring(tmp_path, "house.md", GUIDE)
    manifest, rules = (tmp_path / "rules.yaml").read_bytes(), load_rules(tmp_path)
    report = bring(tmp_path, "house.md", "\ufeff" + GUIDE.replace("\n", " \r\n"))
    assert {rule.action for rule in report.rules} == {"unchanged"}
    assert ((tmp_path / "rules.yaml").read_bytes(), load_rules(tmp_path)) == (manifest, rules)


def test_a_changed_rulebook_keeps_ids_comments_and_what_people_set(tmp_path):
    bring(tmp_path, "house.md", GUIDE)
    _, voice, jargon, terms, short, _ = load_rules(tmp_path)
    file = tmp_path / "rules.yaml"
    edited = set_fields(file.read_text(), voice.id, {"risk": "L3", "examples": {"bad": ["Mine."]}})
    file.write_text(f"# Ours\n{edited}")
    changed = (
        GUIDE.replace("Prefer the active voice.", "Be kind.\n- Prefer an active voice.")
        .replace("We decided", "I decided")
        .replace('- Never use "synergy" or "leverage".\n', "")
        .replace("| big,", "| use | utilise |\n| big,")
        .replace("（1）", "（7）")
    )
    actions = {rule.rule_id: rule.action for rule in bring(tmp_path, "house.md", changed).rules}
    assert [actions[rule.id] for rule in (voice, jargon, terms, short)] == [
        "updated",
        "retired",
        "updated",
        "unchanged",
    ]
    assert list(actions.values()).count("added") == 1
    now = {rule.id: rule for rule in load_rules(tmp_path)}[voice.id]
    assert (now.risk, now.examples.bad, now.item) == ("L3", ("Mine.",), "Prefer an active voice.")
    assert findings(tmp_path, "utilise") == [("utilise", "use")]
    assert file.read_text().startswith("# Ours\n")


def test_vale_rules(tmp_path):
    swap = "extends: substitution\nignorecase: true\nswap:\n  (?:e-mail|e mail): email\n  colou?rs: hues\n"
    bring(tmp_path, "House/Swap.yml", swap)
    bring(tmp_path, "House/Caps.yml", "extends: existence\nlevel: error\ntokens: [IT, yes]\n")
    assert [(rule.id, rule.risk) for rule in load_rules(tmp_path)] == [
        ("House.Swap", "L1"),
        ("House.Caps", "L2"),
    ]
    assert findings(tmp_path, "E-mail it 给IT部, Colors, yes") == [
        ("E-mail", "Email"),
        ("Colors", None),
        ("IT", None),
        ("yes", None),
    ]


def test_a_jsonl_manifest_points_into_the_markdown_where_it_can(tmp_path):
    (tmp_path / "house.md").write_text(GUIDE)
    lines = [
        {"rule_id": "V-1", "source": {"file": "house.md", "section": "Tone", "verbatim": "the active voice"}},
        {
            "rule_id": "COM-01",
            "name": "无夸大表述",
            "dimension": "compliance",
            "source": {"file": "gone.md", "section": "三", "anchor": None, "verbatim": "不得夸大。"},
            "task_types": ["*"],
            "stages": ["write", "publish"],
            "priority": 1,
            "risk_level": "L3",
            "verification": {"method": "regex", "pattern": "遥遥领先|第一", "scope": "full"},
            "status": "active",
        },
    ]
    text = "\n".join(map(json.dumps, lines))
    assert "forbidden" in bring(tmp_path, "manifest.jsonl", text).rules[1].note
    voice, hype = load_rules(tmp_path)
    assert (voice.source, voice.item) == ("house.md#tone", "Prefer the active voice.")
    assert (hype.text, hype.risk, hype.stages, hype.task_types) == (
        "不得夸大。",
        "L3",
        ("draft", "publish"),
        (),
    )
    assert findings(tmp_path, "我们第一") == [("第一", None)]
    assert {rule.action for rule in bring(tmp_path, "manifest.jsonl", text).rules} == {"unchanged"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.md", "# Guide\n\n## References\n\n- [A](u)\n", "Found no rules"),
        ("a.md", "## A-1 One\n\n## A-1 Two\n", "a.md:.*already used"),
        ("a.csv", "utilise,use\nhuge,big\n", "Add a header row"),
        ("a.csv", "Terms\nPostgreSQL\n", "Add a header row"),
        ("a.csv", "whitelist,forbidden\nallowlist,preferred\n", "Add a header row"),
        ("a.csv", "old,new\na,b\na,c\n", "a.csv:3: 'a' is listed twice"),
        ("a.yml", "extends: readability\n", "existence or substitution"),
        ("a.yml", "extends: existence\ntokens: ['(']\n", "a.yml.*not a regular expression"),
        ("a.jsonl", "\n{oops}\n", "a.jsonl:2: Invalid JSON"),
        ("a.pdf", "", "Cannot import"),
        ("a.xlsx", "", "Not a spreadsheet"),
    ],
)
def test_a_failed_import_writes_nothing(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        bring(tmp_path, name, text)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_folder_gives_no_rules_from_what_is_hidden_or_installed(tmp_path):
    for name in ("a.md", "node_modules/x/README.md", ".cursor/b.mdc", "~$terms.xlsx"):
        (file := tmp_path / "guide" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text('# Guide\n\n- Never use "synergy".\n')
    report = import_rules(tmp_path, [tmp_path / "guide"])
    assert [one.what for one in report.skipped] == [".cursor", "node_modules", "~$terms.xlsx"]
    assert len(report.rules) == len(import_rules(tmp_path, [tmp_path / "guide/.cursor"]).rules) == 1
