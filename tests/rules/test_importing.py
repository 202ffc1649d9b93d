import json
from zipfile import ZipFile

import pytest

from rule_pool.documents import parse
from rule_pool.rules.detection import detect
from rule_pool.rules.editing import set_fields
from rule_pool.rules.manifest import load_rules
from rule_pool.settings import load_settings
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


@pytest.mark.parametrize(
    "text",
    [
        "avoid,use\nutilise,use\nsynergy,\n",
        "\ufeffOur terms;;\r\n\r\n Preferred ;Term;Note\r\nuse; utilise;a, b\r\n;synergy;\r\n;;\r\n",
        "禁用词\t推荐用词\nutilise\tuse\nsynergy\n",
    ],
)
def test_a_term_list(tmp_path, text):
    bring(tmp_path, "terms.csv", text)
    assert findings(tmp_path, "We utilise synergy.") == [("utilise", "use"), ("synergy", None)]


@pytest.mark.parametrize(
    "cell",
    [
        "N/A",
        "tbd",
        "—",
        "Yes",
        "无",
        "Rephrase",
        "Name the benefit",
        "be specific",
        "stop/cancel",
        "改写句子",
        "a or b",
    ],
)
def test_a_cell_that_is_no_replacement_is_never_suggested(tmp_path, cell):
    bring(
        tmp_path,
        "terms.csv",
        f"avoid,use\nsynergy,{cell}\nmaster/slave,primary/replica\nensure,make sure\n影片,视频\nTBD,\n",
    )
    assert findings(tmp_path, "synergy, master/slave, ensure, 影片, TBD") == [
        ("synergy", None),
        ("master/slave", "primary/replica"),
        ("ensure", "make sure"),
        ("影片", "视频"),
        ("TBD", None),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Term,Preferred\nallowlist,TRUE\nwhitelist,FALSE\n"),
        ("a.csv", "Word,Case matters,Do not use\nallowlist,yes,\nwhitelist,no,x\n"),
        ("a.csv", "No,Name,Status\n1,allowlist,approved\n2,whitelist,deprecated\n3,host,draft\n"),
        ("a.csv", "术语,状态\nallowlist,推荐\nwhitelist,禁用\n"),
        ("a.csv", "Words to avoid\nwhitelist\n"),
        ("a.csv", "Term,Status\nallowlist,approved\nhost,approved\nwhitelist,Do not use - offensive\n"),
        ("a.csv", "Term,Allowed\nallowlist,Yes\nhost,Yes\nwhitelist,No!\n"),
        ("a.csv", "Term,Replacement,Status\nallowlist,,approved\nwhitelist,,Retired\n"),
        ("a.md", "## Terms\n\n| Term | Preferred |\n|-|-|\n| allowlist | Yes |\n| whitelist | No |\n"),
    ],
)
def test_a_status_says_which_terms_are_banned(tmp_path, name, text):
    bring(tmp_path, name, text)
    assert findings(tmp_path, "Yes, the approved allowlist, whitelist or host.") == [("whitelist", None)]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Legacy,Current\nutilise,use\nold word,new\n", "avoid=legacy,use=Current"),
        ("use,utilise\n", "avoid=2,use=1"),
        ("Term,Replacement,Status\nutilise,use,approved\n", "avoid=Term,use=Replacement"),
    ],
)
def test_columns_that_cannot_be_told_apart_can_be_named(tmp_path, text, columns):
    with pytest.raises(InputError, match="--columns avoid=1,use=2"):
        bring(tmp_path, "a.csv", text)
    import_rules(tmp_path, [tmp_path / "a.csv"], columns=columns)
    assert findings(tmp_path, "We utilise a legacy.") == [("utilise", "use")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "English,中文,Note\npilot,试点,\nteam (n.),团队、小组,\nplan,方案,\nAPI,不译,\n"),
        (
            "a.md",
            "## 术语\n\n如下：\n\n| 译名 | 术语 |\n|-|-|\n| 试点 | pilot |\n| 团队/小组 | team |\n| 方案 | plan |\n",
        ),
    ],
)
def test_pairs_of_terms_go_to_the_glossary(tmp_path, name, text):
    (tmp_path / "ruleproof.toml").write_text('# Ours\n[glossary]\nplan = "计划"\n')
    report = bring(tmp_path, name, text)
    glossary = {"plan": ("计划",), "pilot": ("试点",), "team": ("团队", "小组")}
    assert (report.rules, load_settings(tmp_path / "ruleproof.toml").glossary) == ([], glossary)
    assert any("keeps 计划" in each.reason for each in report.skipped)
    assert not bring(tmp_path, name, text).glossary


def test_a_row_of_unclear_status_is_reported_and_left_to_the_judge(tmp_path):
    report = bring(tmp_path, "a.csv", "Term,Status\nhost,approved\nkill,banned\nslave,Legacy\n")
    [rule] = load_rules(tmp_path)
    assert len(report.skipped) == 1 and "slave (Legacy)" in str(report.skipped)
    assert rule.judged and "slave (Legacy)" in rule.text and "\n| --- | --- | --- |\n" in rule.text


@pytest.mark.parametrize("rows", ["allowlist,For hosts that may connect", "集群,用于一组节点"])
def test_what_a_term_is_used_for_does_not_ban_it(tmp_path, rows):
    with pytest.raises(InputError, match="Cannot tell which column"):
        bring(tmp_path, "a.csv", f"Term,Use\n{rows}\n")


def test_an_edited_detector_does_not_answer_for_a_term_added_since(tmp_path):
    terms, manifest = "avoid,use\nutilise,use\nkill,stop\n", tmp_path / "rules.yaml"
    bring(tmp_path, "a.csv", terms)
    manifest.write_text(manifest.read_text().replace("stop", "end"))
    for added, judged in (("", False), ("master,main\n", True)):
        bring(tmp_path, "a.csv", terms + added)
        assert [rule.judged for rule in load_rules(tmp_path)] == [judged]


def test_each_sheet_of_a_workbook_is_read(tmp_path):
    sheets = {
        "Read me": [["Ask Mei"]],
        "Terms": [["Avoid", "Use"], ["utilise", "use"]],
        "Zh": [["en", "zh"], ["pilot", "试点"]],
    }
    save_workbook(tmp_path / "terms.xlsx", sheets)
    report = import_rules(tmp_path, [tmp_path / "terms.xlsx"])
    assert findings(tmp_path, "We utilise it.") == [("utilise", "use")]
    assert (report.glossary, report.skipped[0].where[-9:]) == ({"pilot": ["试点"]}, "[Read me]")


def save_workbook(path, sheets):
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
    link = '<Relationship Id="{}" Type="KINDS/{}" Target="{}"/>'.replace("KINDS", kinds)
    with ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", links.format(link.format("r", "officeDocument", "xl/workbook.xml")))
        listed = "".join(
            f'<sheet name="{name}" sheetId="{at}" r:id="r{at}"/>' for at, name in enumerate(sheets)
        )
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="r"><sheets>{listed}</sheets></workbook>')
        each = (link.format(f"r{at}", "worksheet", f"worksheets/{at}.xml") for at in range(len(sheets)))
        book.writestr("xl/_rels/workbook.xml.rels", links.format("".join(each)))
        for at, rows in enumerate(sheets.values()):
            cells = ("".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in row) for row in rows)
            data = "".join(f"<row>{row}</row>" for row in cells)
            book.writestr(f"xl/worksheets/{at}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>")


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


def test_a_term_list_does_not_replace_another_of_its_name(tmp_path):
    english, chinese = tmp_path / "en/terms.csv", tmp_path / "zh/terms.csv"
    for file, row in ((english, "utilise,use"), (chinese, "登陆,登录")):
        file.parent.mkdir()
        file.write_text(f"avoid,use\n{row}\n")
    with pytest.raises(InputError, match="would replace those of en/terms"):
        import_rules(tmp_path, [english, chinese])
    import_rules(tmp_path, [english])
    with pytest.raises(InputError, match="would replace those of en/terms"):
        import_rules(tmp_path, [chinese])
    assert load_rules(tmp_path)[0].check[0].replace == {"utilise": "use"}
    moved = english.rename(tmp_path / "terms.csv")
    assert [rule.action for rule in import_rules(tmp_path, [moved]).rules] == ["unchanged"]


def test_a_folder_gives_no_rules_from_what_is_hidden_or_installed(tmp_path):
    for name in ("a.md", "node_modules/x/README.md", ".cursor/b.mdc", "~$terms.xlsx"):
        (file := tmp_path / "guide" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text('# Guide\n\n- Never use "synergy".\n')
    report = import_rules(tmp_path, [tmp_path / "guide"])
    assert [one.what for one in report.skipped] == [".cursor", "node_modules", "~$terms.xlsx"]
    assert len(report.rules) == len(import_rules(tmp_path, [tmp_path / "guide/.cursor"]).rules) == 1
