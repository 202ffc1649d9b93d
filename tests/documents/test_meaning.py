"""Word files and web pages keep their meaning as Markdown, or say what was lost."""

import re

import pyromark
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from rule_pool.documents import parse, read_as_markdown
from rule_pool.documents.drafts import read_draft
from rule_pool.documents.formats.list_numbers import spell
from rule_pool.documents.formats.word.marking_up import Run, as_markdown, text_of
from rule_pool.documents.formats.word.styles import Look
from rule_pool.rules.detection import detect
from rule_pool.system.errors import InputError
from tests.support.office import forbid, rule
from tests.support.properties import tries
from tests.support.word import paragraph as p
from tests.support.word import run, word_file

RAISED, LOWERED = '<vertAlign val="superscript"/>', '<vertAlign val="subscript"/>'
STYLES = f"""<style type="paragraph" styleId="h"><name val="heading 2"/><rPr><b/></rPr></style>
<style type="paragraph" styleId="Ours"><name val="Ours"/><basedOn val="h"/></style>
<style type="paragraph" styleId="toc"><basedOn val="h"/><pPr><outlineLvl val="9"/></pPr></style>
<style type="paragraph" styleId="Secret"><basedOn val="Secret"/><rPr><vanish/></rPr></style>
<style type="paragraph" styleId="pre"><name val="HTML Preformatted"/></style>
<style type="character" styleId="Mark"><rPr>{RAISED}</rPr></style>"""
LEVEL = '<lvl ilvl="{}"><start val="1"/><numFmt val="{}"/><lvlText val="{}"/></lvl>'.format
NUMBERING = f"""<abstractNum abstractNumId="0">{LEVEL(0, "decimal", "%1.")}{LEVEL(1, "lowerLetter", "(%2)")}
{LEVEL(2, "bullet", "o")}</abstractNum>
<abstractNum abstractNumId="1">{LEVEL(0, "chineseCounting", "第%1条")}{LEVEL(1, "none", "%1.%2")}</abstractNum>
<abstractNum abstractNumId="2">{LEVEL(0, "bullet", "☒")}</abstractNum><num numId="4"><abstractNumId val="2"/></num>
<num numId="1"><abstractNumId val="0"/></num><num numId="3"><abstractNumId val="1"/></num>
<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>"""


def item(text, list_id=1, level=0, style=""):
    numbered = f'<numPr><ilvl val="{level}"/><numId val="{list_id}"/></numPr>'
    return p(text, properties=f'<pStyle val="{style}"/>{numbered}')


def field(instruction, shown):
    step = '<r><fldChar fldCharType="{}"/></r>'.format
    return f"{step('begin')}<r><instrText>{instruction}</instrText></r>{step('separate')}{run(shown)}{step('end')}"


def row(*cells):
    return "<tr>" + "".join(f"<tc><tcPr>{merge}</tcPr>{p(text)}</tc>" for text, merge in cells) + "</tr>"


def drawing(content, about=""):
    return f'<r><drawing><inline><docPr name="Picture 1" {about}/>{content}</inline></drawing></r>'


def drawn(instruction):
    return field(instruction, "").replace('<r><fldChar fldCharType="separate"/></r>', "")


WORD = {
    "raised by hand": (
        p("10", run("6", '<position val="8"/>'), run(" cells", '<position val="8"/>')),
        "10⁶ cells",
    ),
    "typed numbers": (p("1. a") + p("2. b") + p("5. c") + p("6. d"), "1. a\n\n2. b\n\n5) c\n\n6) d"),
    "a symbol of no font": (
        p("5 \uf06dg ", run("\uf06d", '<rFonts hAnsi="Symbol"/>')),
        "5 \ufffdg µ",
        "symbol font",
    ),
    "fields with no result": (
        p(
            drawn(r"EQ \f(1,2)"),
            " ",
            drawn(r'SYMBOL 109 \f "Symbol"'),
            "g ",
            drawn("MACROBUTTON No Sign here"),
        ),
        "(1)/(2) µg Sign here",
        "Equations",
    ),
    "preformatted prose": (
        "".join(p(text, properties='<pStyle val="pre"/>') for text in ("It boils fast.", "ls -l")),
        "It boils fast.\n\n````\nls -l\n````",
    ),
    "crosses for bullets": (item("a", 4), "☒ a"),
    "powers": (
        p("10", run("-6", RAISED), " H", run("2", LOWERED), "O 1", run("st", RAISED), " x", run("n", RAISED)),
        "10⁻⁶ H₂O 1st x<sup>n</sup>",
    ),
    "a style that raises": (p("10", run("6", '<rStyle val="Mark"/>')), "10⁶"),
    "symbols": (
        p("5 ", '<r><sym font="Symbol" char="F06D"/></r>', "g ", run("\uf0b3 W", '<rFonts ascii="Symbol"/>')),
        "5 µg ≥ Ω",
    ),
    "an unknown symbol": (p('<r><sym font="Webdings" char="F061"/></r>'), "\ufffd", "symbol font"),
    "struck": (p(run("$99 ", "<strike/>"), "原价", run("￥9", "<dstrike/>")), "~~$99~~ 原价<del>￥9</del>"),
    "emphasis": (p("Do ", run("n", "<b/>"), run("ot", "<b/>"), run(" go", '<b val="0"/>')), "Do **not** go"),
    "steps": (
        item("a") + item("b", 1, 1) + item("c", 1, 2) + item("d") + item("e", 1, 1) + p("Then") + item("f"),
        "1. a\n\n   (a) b\n\n   - c\n\n2. d\n\n   (a) e\n\nThen\n\n3. f",
    ),
    "a list that starts again": (item("a") + item("b", 2) + item("c", 2), "1. a\n\n1) b\n\n2) c"),
    "clauses": (item("总则", 3, style="Ours") + item("范围", 3), "## 第一条 总则\n\n第二条 范围"),
    "a style based on a heading": (
        p("A", properties='<pStyle val="Ours"/>') + p("B", properties='<pStyle val="toc"/>'),
        "## A\n\nB",
    ),
    "a drop cap": (p("F", properties='<framePr dropCap="drop"/>') + p("lawless"), "Flawless"),
    "a deleted paragraph mark": (
        item("a") + p("b", properties="<rPr><del/></rPr>") + item("c"),
        "1. a\n\n2. bc",
    ),
    "links as fields": (
        p("Go!", field(r'HYPERLINK "https://a.org/b c" \l "d" \o "tip"', "see [1"), field("PAGE", " 2"))
        + p('<fldSimple instr="HYPERLINK https://b.org">' + run("b") + "</fldSimple>"),
        "Go\\![see \\[1](https://a.org/b%20c#d) 2\n\n[b](https://b.org)",
    ),
    "a tick box": (
        p(
            field("FORMCHECKBOX", " Yes").replace(
                '"begin"/>', '"begin"><checkBox><checked/></checkBox></fldChar>'
            )
        ),
        "☒ Yes",
    ),
    "hidden by a style": (
        p("a", run("b", '<rStyle val="Secret"/>')) + item("c", style="Secret") + item("d"),
        "a\n\n1. d",
        "Hidden text was left out: “b”, “c”.",
    ),
    "pictures": (
        p("a", drawing("<blip/>"), drawing("<blip/>", 'descr="Map"'), drawing("", 'descr="x" hidden="1"')),
        "a![Map]()",
        "Pictures were left out: “Picture 1”, “Map”.",
    ),
    "merged cells": (
        "<tbl>"
        + row(("a", '<gridSpan val="2"/>'), ("b", '<vMerge val="restart"/>'))
        + row(("1", ""), ("2", ""), ("unseen", "<vMerge/>"))
        + "</tbl>",
        "| a |  | b |\n| --- | --- | --- |\n| 1 | 2 |  |",
        "Merged cells",
    ),
    "an equation": (
        p(
            f"<oMath><f><num>{run('a+1')}</num><den><sSup><e>{run('x')}</e><sup>{run('2')}</sup></sSup></den></f></oMath>"
        ),
        "(a+1)/(x²)",
        "Equations",
    ),
}
HTML = {
    "an inherited font": ("5 <span style='font-family:Symbol'><span>m</span></span>g", "5 µg"),
    "raised by hand": (
        "$19<span style='vertical-align:top'>99</span> 10<span style='position:relative;top:-4pt'>6</span>",
        "$19⁹⁹ 10⁶",
    ),
    "struck from outside": (
        "<style>p .old,a::after{text-decoration:line-through}</style><p><span class=old>$9</span></p>"
        "<del><h2>a</h2></del><table><tr style='text-decoration:line-through'><td>b</table>",
        "~~$9~~\n\n## ~~a~~\n\n| ~~b~~ |\n| --- |",
    ),
    "definitions": ("<dl><dt>a<dd><p>b<p>c</dl>", "a\n\nb\n\nc"),
    "a linked style sheet": ("<link rel=stylesheet href=a.css>a", "a", "were not applied"),
    "two lists": ("<ol><li>a</ol><ol><li>b<li><li>c</ol>", "1. a\n\n1) b\n3. c"),
    "a sublist": ("<ol><li>a</li><ol start=3><li>b</li></ol><li>c</ol>", "1. a\n\n   3. b\n2. c"),
    "lines in a cell": (
        "<table><tr><td>10<br>200<td><code>a|b</code></table>",
        "| 10<br>200 | `a\\|b` |\n| --- | --- |",
    ),
    "blocks made by a style": ("<span style='display:block'>10</span><span>20</span>", "10\n\n20"),
    "marks across tags": ("<span>-</span> 5°C!<a href=a>b</a>", "\\- 5°C\\![b](a)"),
    "a fence in code": ("<pre>```\na</pre>", "````\n```\na\n````"),
    "a form": ("<input value=5><button>Go</button>", "5  Go"),
    "Word's margins": (
        "a<div style='mso-element:footer'>Confidential</div>",
        "a",
        "left out: “Confidential”.",
    ),
    "powers": ("10<sup>6</sup> CO<sub>2</sub> x<sup>n</sup>", "10⁶ CO₂ x<sup>n</sup>"),
    "symbols": ("5 <font face=Symbol>m</font>g <span style=\"font-family:'Symbol'\">³</span>", "5 µg ≥"),
    "struck": ("<strike>$9</strike> <span style='text-decoration: line-through'>8</span>", "~~$9~~ ~~8~~"),
    "a style sheet": (
        "<style>.c1{vertical-align:super} @media print{.c2{display:none}} .tab{display:none} .tab.on{display:block}"
        "</style><p class='tab c2'>10<span class=c1>6</span></p>",
        "10⁶",
    ),
    "Chinese emphasis": ("<b>注意：</b>见下", "<strong>注意：</strong>见下"),
    "lettered steps": ("<ol type=a start=2><li><p>x</p></li><li>y</li></ol>", "b. x\n\nc. y"),
    "end tags left out": (
        "<ol><li value=1>x<li>y</ol><table><tr><th>a<th>b<tr><td>1<td>2</table><p>c<p>d",
        "1. x\n2. y\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n\nc\n\nd",
    ),
    "a countdown": ("<ol reversed><li>x</li><li>y</li></ol>", "2\\. x\n\n1\\. y"),
    "sections": ("<?xml version='1.0'?><header>a</header><![if !x]><footer>b\n- c</footer>", "a\n\nb\n\\- c"),
    "hidden": ("a<p hidden>b</p><p style='display: none'>c<b>d</b></p>", "a", "left out: “b”, “cd”."),
    "pictures": (
        "<h2><img src='a b.png' alt=Map></h2><img src=https://a.org/b.png><iframe src=v></iframe>",
        "## ![Map](a%20b.png)\n\n![](https://a.org/b.png)",
        "not published with the text: “a b.png”.",
        "Embedded objects",
    ),
    "merged cells": (
        "<table><tr><th rowspan=2>a</th><th>b</th></tr><tr><td>1</td><td>2</td></tr></table>",
        "| a | b |  |\n| --- | --- | --- |\n|  | 1 | 2 |",
        "Merged cells",
    ),
    "a formula": (
        "<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>",
        "(1)/(x²)",
        "Equations",
    ),
}


def assert_converted(path, text, *lost):
    draft = read_draft(path)
    assert draft.text == f"{text}\n"
    assert all(words in sentence for words, sentence in zip(lost, draft.saved_as.lost, strict=True))


@pytest.mark.parametrize("case", WORD)
def test_word(tmp_path, case):
    body, *expected = WORD[case]
    assert_converted(word_file(tmp_path / "a.docx", body, styles=STYLES, numbering=NUMBERING), *expected)


@pytest.mark.parametrize("case", HTML)
def test_html(tmp_path, case):
    source, *expected = HTML[case]
    (tmp_path / "a.html").write_text(source)
    assert_converted(tmp_path / "a.html", *expected)


def test_what_stands_in_the_margins_is_checked_if_it_shows_and_never_published(tmp_path):
    references = (
        '<headerReference type="default" r:id="header1"/><headerReference type="first" r:id="header2"/>'
    )
    path = word_file(
        tmp_path / "a.docx",
        p("Body", drawing('<chart r:id="chart"/>')) + f"<sectPr>{references}</sectPr>",
        header1=p("Confidential"),
        header2=p("Switched off"),
        footer=p("Never used"),
        footnotes=f'<footnote id="1">{p("Its mark was deleted")}</footnote>',
        chart=f"{p('Sales')}<strCache><v>North</v></strCache>",
    )
    assert read_as_markdown(path).split() == ["Body", "Sales", "North", "Confidential"]
    assert_converted(path, "Body", "left out: “Confidential”.", "Charts were left out: “Sales”, “North”.")


def test_the_request_says_what_was_lost_until_a_person_supplies_another_text(office, tmp_path):
    body = p("Add to the whitelist", drawing("<blip/>")) + '<sectPr><footerReference r:id="footer"/></sectPr>'
    draft = read_draft(word_file(tmp_path / "a.docx", body, footer=p("Confidential")))
    office.settings(models=False).rules(rule("A", check=[{"replace": {"whitelist": "allowlist"}}]))
    job = office.run(draft=draft.text, saved_as=draft.saved_as)
    assert job.text == "Add to the allowlist\n"
    assert [reason for reason in job.request.reasons if "converting" in reason] == [
        "In converting the file: headers, footers and watermarks were left out: “Confidential”.",
        "In converting the file: pictures were left out: “Picture 1”.",
    ]
    job = office.answer(job, "revise", "Shorter.", text="Add it.")
    assert not any("converting" in reason for reason in job.request.reasons)


def test_words_that_were_marked_by_hand_are_named_as_lost(tmp_path):
    marks = {"new": '<u val="single"/>', "due": '<highlight val="yellow"/>', "plain": '<color val="auto"/>'}
    word = word_file(tmp_path / "a.docx", p(*(run(f"{words} ", mark) for words, mark in marks.items())))
    page = tmp_path / "a.html"
    page.write_text(
        '<p><u>new</u> <span style="color: red">due</span> <a href="x"><font color="blue">plain</font></a>'
    )
    for path in (word, page):
        assert read_draft(path).saved_as.lost == (
            "Underlining, highlighting or colour was dropped: “new”, “due”.",
        )


def test_smartart_and_embedded_files_are_read(tmp_path):
    inner = word_file(
        tmp_path / "inner.docx",
        p("Word", '<r><footnoteReference id="1"/></r>', "(s)"),
        footnotes=f'<footnote id="1">{p("Note")}</footnote>',
    )
    chunks = {
        "aFChunk1": ("htm", "<p>网页 10<sup>6</sup></p>".encode()),
        "aFChunk2": (
            "mht",
            b"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Ma=\nil",
        ),
        "aFChunk3": ("docx", inner.read_bytes()),
    }
    body = p(drawing('<relIds r:dm="diagramData"/>')) + "".join(f'<altChunk r:id="{id}"/>' for id in chunks)
    assert_converted(
        word_file(tmp_path / "a.docx", body, diagramData=f"<pt><t>{p('Plan')}</t></pt>", **chunks),
        "- Plan\n\n网页 10⁶\n\nMail\n\nWord[^aFChunk3-f1]\\(s)\n\n[^aFChunk3-f1]: Note",
        "SmartArt",
    )
    with pytest.raises(InputError, match=r"aFChunk\.rtf, which cannot be read.*save it again"):
        read_draft(
            word_file(tmp_path / "b.docx", '<altChunk r:id="aFChunk"/>', aFChunk=("rtf", rb"{\rtf1 a}"))
        )


@pytest.mark.parametrize("mark", ["1", "a", "*", "1,2"])
def test_a_note_mark_does_not_hide_the_word_before_it(office, tmp_path, mark):
    (tmp_path / "a.html").write_text(f"flawless<sup>{mark}</sup>")
    rules = office.rules(forbid("A", "flawless")).workspace.rules
    for path in (word_file(tmp_path / "a.docx", p("flawless", run(mark, RAISED))), tmp_path / "a.html"):
        assert [seen.status for seen in detect(parse(read_draft(path).text), rules)] == ["violated"]


def test_numbers_are_spelt_as_word_shows_them():
    assert [spell(n, "chineseCounting") for n in (10, 14, 20, 105, 110)] == [
        "十",
        "十四",
        "二十",
        "一百零五",
        "一百一十",
    ]
    assert [spell(28, format) for format in ("lowerLetter", "upperRoman", "hebrew1")] == [
        "bb",
        "XXVIII",
        "28",
    ]


LOOKS = st.tuples(st.sampled_from(["", "", "u"]), st.booleans(), st.booleans(), st.booleans())


@settings(derandomize=True, max_examples=tries(150), deadline=None)
@given(
    st.lists(
        st.builds(
            lambda text, look: Run(text, Look(*look)),
            st.text("a字 *_~`\\![](<&：", min_size=1, max_size=3),
            LOOKS,
        ),
        max_size=5,
    )
)
def test_however_text_is_set_it_reads_the_same_and_what_is_struck_stays_struck(runs):
    markdown = text_of(as_markdown([Run("a "), *runs]))
    page = BeautifulSoup(
        pyromark.html(markdown, options=pyromark.Options.ENABLE_STRIKETHROUGH), "html.parser"
    )
    assert page.get_text().split() == f"a {text_of(runs)}".split()
    struck = "".join(tag.get_text() for tag in page("del"))
    assert re.sub(" ", "", struck) == re.sub(" ", "", text_of(run for run in runs if run.look.struck))


def test_a_stray_bracket_after_a_mark_does_not_stop_a_page_from_being_read(tmp_path):
    (tmp_path / "a.html").write_text("<p>One<![2]> two</p><p><![if !supportLists]>a. <![endif]>Three</p>")
    assert read_as_markdown(tmp_path / "a.html") == "One two\n\na. Three\n"
