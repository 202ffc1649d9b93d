"""What a fix makes of a text, and what it leaves alone."""

import pytest

from rule_pool.detectors import apply_fixes
from rule_pool.documents import parse
from tests.detectors.test_detectors import observe, quotes

SWAPS = {
    "in order to": "to",
    "github": "GitHub",
    "Internet": "internet",
    "Code": "VS Code",
    "登陆": "登录",
    "very": "",
    "cpp": "C++",
    "star": "*sun*",
    "et al.": "and others",
}


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("In order to go, IN ORDER TO stay.", "To go, TO stay."),
        ("Github, GitHub, github.com, a@github", "GitHub, GitHub, github.com, a@github"),
        ("Internet use. The Internet.", "Internet use. The internet."),
        ("Code and VS Code", "VS Code and VS Code"),
        ("Very good, and very bad.", "Good, and bad."),
        ("Very iOS. Very x.org. [very](u)\n- very", "iOS. x.org. [very](u)\n- very"),
        ("By Lee et al.", "By Lee and others."),
        ("请**登**陆", "请**登录**"),
        ("a in **order** to b, **c in** order to, in order **to d**", "a to b, **c to**, **to d**"),
        ("> x in order\r\n> to y\r\n", "> x to y\r\n"),
        (
            "in [order](u) to, [github] *very*\n\n[github]: u",
            "in [order](u) to, [github] *very*\n\n[github]: u",
        ),
        ("cpp and a star", r"C++ and a \*sun\*"),
        (
            "---\ntitle: On github\n---\n![github](github.png)",
            "---\ntitle: On GitHub\n---\n![GitHub](github.png)",
        ),
    ],
)
def test_fixes(text, fixed):
    assert apply_fixes(parse(text), observe({"replace": SWAPS}, text).evidence) == fixed
    assert apply_fixes(parse(fixed), observe({"replace": SWAPS}, fixed).evidence) == fixed


TERMS = {
    "replace": {
        **{"whitelist": "allowlist", "e-mail": "message", "account": "user", "sequel": "SQL"},
        **{"very": "", "yaml": "YAML", "登陆": "登录", "帐号": "账号"},
    }
}


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("A whitelist, an **e-mail**, an account", "An allowlist, a **message**, a user"),
        ("a [whitelist](u), a\r\n“whitelist”", "an [allowlist](u), an\r\n“allowlist”"),
        ("It is a very old one.", "It is an old one."),
        ("# In yaml", "# In YAML"),
        ("# The whitelist {#list}", "# The allowlist {#list}"),
        ("Use (yaml), yaml-based or 'yaml': yaml!", "Use (YAML), YAML-based or 'YAML': YAML!"),
        ("From $5 in yaml to $9，请登陆/注册", "From $5 in YAML to $9，请登录/注册"),
    ],
)
def test_a_fix_keeps_the_words_around_it_right(text, fixed):
    assert apply_fixes(parse(text), observe(TERMS, text).evidence) == fixed


@pytest.mark.parametrize(
    "text",
    [
        *(
            "# The whitelist",
            "a sequel query",
            "Plan A whitelist",
            "請輸入帳號",
            "见登陆流程.md",
            "Done.Whitelist it",
        ),
        *(
            "[[my yaml notes]]",
            "$yaml$",
            "--yaml",
            "yaml=1",
            "yaml()",
            "#yaml",
            ":yaml:",
            "[@fig-yaml]",
            "src/yaml",
        ),
    ],
)
def test_a_fix_that_might_do_harm_stays_a_finding(text):
    found = observe(TERMS, text).evidence
    assert found
    assert apply_fixes(parse(text), found) == text


CONVENTIONS = [
    {"style": name}
    for name in (
        *("space-around-latin", "space-around-digits", "american-spelling", "space-before-units"),
        *("full-width-punctuation", "half-width-digits"),
    )
]


@pytest.mark.parametrize(
    "name",
    [
        *(
            "https://example.org/百科/安装guide",
            "https://example.org/find?q=第2章",
            "www.示例.中国",
            "示例.中国",
        ),
        *(r"C:\用户\web前端", "~/文档/v2草稿/", "/srv/备份2/日志", "docs/安装guide.md", "报告１２.终稿.DOCX"),
        *("第3季度report.pdf", "colour.css", "my-colour.min.js", "theme.colour", "colour()", "$colour"),
        *(
            "colour@example.org",
            "--colour",
            "colour=grey",
            "--size=2GB",
            "--size 2GB",
            "-Xmx=2GB",
            "limit=5ms",
        ),
    ],
)
def test_no_convention_touches_a_name(name):
    assert quotes(CONVENTIONS, f"见 {name} 即可。") == []


@pytest.mark.parametrize(
    "name",
    [
        *(r"\\server\共享\web前端", "项目/web前端/配置", "例子.中国/安装guide", "colour[0]"),
        *("设计稿v2.sketch", "报告2024.numbers", "打开图纸A1.dwg", "封面logo.afdesign"),
    ],
)
def test_no_fix_touches_what_may_be_a_name(name):
    text = f"见 {name} 即可。"
    assert apply_fixes(parse(text), observe(CONVENTIONS, text).evidence) == text


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("用Node.js读config.yaml文件,再看A/B测试.", "用 Node.js 读 config.yaml 文件，再看 A/B 测试。"),
        (
            "A colour at 10MB/s, in a.css: a colour...but why?",
            "A color at 10 MB/s, in a.css: a color...but why?",
        ),
    ],
)
def test_the_words_beside_a_name_are_fixed(text, fixed):
    assert apply_fixes(parse(text), observe(CONVENTIONS, text).evidence) == fixed


def test_a_fix_in_html_is_escaped():
    page = "<p>the <b>lab</b></p>"
    seen = observe({"replace": {"lab": "<R&D>"}}, page, format="html")
    assert apply_fixes(parse(page, "html"), seen.evidence) == "<p>the <b>&lt;R&amp;D&gt;</b></p>"


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("Frankly, it works.", "It works."),
        ("It is FRANKLY good, frankly so.", "It is good, so."),
        ("It works frankly.", "It works."),
        ("这其实很好。", "这很好。"),
        *(
            (text, text)
            for text in ("It is, frankly, good.", "It works, frankly.", "Frankly.", "其实，很好。")
        ),
    ],
)
def test_leaving_a_word_out_leaves_no_stray_punctuation(text, fixed):
    seen = observe({"replace": {"frankly": "", "其实": ""}}, text)
    assert apply_fixes(parse(text), seen.evidence) == fixed


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("500 E-mail plans.", "500 email plans."),
        ("$5 E-mail plans.", "$5 email plans."),
        ("We use R. E-mail us.", "We use R. Email us."),
        ("Write, e.g. E-mail us.", "Write, e.g. email us."),
    ],
)
def test_a_fix_takes_a_capital_only_where_a_sentence_opens(text, fixed):
    assert apply_fixes(parse(text), observe({"replace": {"E-mail": "email"}}, text).evidence) == fixed
