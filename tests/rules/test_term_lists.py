"""Importing lists of terms, from CSV files and workbooks."""

from zipfile import ZipFile

import pytest

from rule_pool.rules.manifest import load_rules
from rule_pool.settings import load_settings
from rule_pool.system.errors import InputError
from tasks.importing import import_rules
from tests.rules.test_importing import bring, findings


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
