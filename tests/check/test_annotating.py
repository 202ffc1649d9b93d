import zipfile
from xml.etree.ElementTree import fromstring, tostring

import docx
import pytest

from rule_pool.documents import read_as_markdown
from rule_pool.system.errors import InputError
from tests.support.office import forbid, rule
from tests.support.word import paragraph, run, word_file

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def commented(path):
    """The words under each comment, in the order of the comments."""
    words, open_ids = {}, set()
    for element in fromstring(zipfile.ZipFile(path).read("word/document2.xml")).iter():
        if element.tag in (f"{W}commentRangeStart", f"{W}commentRangeEnd"):
            open_ids ^= {int(element.get(f"{W}id"))}
        for id in open_ids if element.tag == f"{W}t" else ():
            words[id] = words.get(id, "") + (element.text or "")
    return [words[id] for id in sorted(words)]


def test_each_comment_is_on_its_words_and_nothing_else_changes(office, cli):
    office.rules(
        forbid("A", "flawless", "遥遥领先"),
        forbid("B", "flawless work"),
        rule("C", check=[{"require_sections": ["Costs"]}]),
    )
    body = (
        paragraph("Start")
        + paragraph(
            "  2*3 is fla", run("wless work, a_ flawless", "<b/>"), "<r><tab/><t>flawless</t><br/></r>"
        )
        + f"<tbl><tr><tc>{paragraph('a|b 我们遥遥', '<ins>' + run('领先了') + '</ins>')}</tc></tr></tbl>"
        + paragraph("See", '<r><t>note</t><footnoteReference id="1"/></r>')
    )
    notes = f'<footnote id="1">{paragraph("A flawless note")}</footnote>'
    original = word_file(office.root / "a.docx", body, footnotes=notes)
    assert cli("check", "a.docx", "--annotate", "b.docx").exit_code == 1
    copy = office.root / "b.docx"
    assert commented(copy) == [
        "Start",
        "flawless",
        "flawless work",
        "flawless",
        "flawless",
        "遥遥领先",
        "note",
    ]
    assert read_as_markdown(copy) == read_as_markdown(original)
    before, after = zipfile.ZipFile(original), zipfile.ZipFile(copy)
    assert {name for name in before.namelist() if before.read(name) != after.read(name)} == {
        "word/document2.xml",
        "word/_rels/document2.xml.rels",
        "[Content_Types].xml",
    }


def test_the_authors_comments_stay_and_the_original_is_never_written(office, cli):
    office.rules(forbid("A", "flawless", risk="L2"))
    word = docx.Document()
    word.add_comment(word.add_paragraph("It is flawless.").runs, "Mine", "Mei")
    word.save(office.root / "a.docx")
    cli("check", "a.docx", "--annotate", "b.docx")
    assert [
        (each.comment_id, each.author, each.text) for each in docx.Document(office.root / "b.docx").comments
    ] == [
        (0, "Mei", "Mine"),
        (1, "Ruleproof", 'Do not use "flawless".\nL2 A Rule A: Never write flawless.'),
    ]
    for arguments in (["a.docx", "--annotate", "./a.docx"], ["a.md", "--annotate", "b.docx"]):
        with pytest.raises(InputError, match="--annotate"):
            cli("check", *arguments)


def control(kind, content):
    return f"<sdt><sdtPr>{kind}</sdtPr><sdtContent>{content}</sdtContent></sdt>"


WORDS = "A flawless plan"


@pytest.mark.parametrize(
    ("body", "under"),
    [
        *(
            (paragraph("See ", control(f"<{kind} />", run(WORDS)), " here"), WORDS)
            for kind in ("text", "date", "comboBox", "dropDownList", "dataBinding")
        ),
        (paragraph("A flaw", control("<text />", run("less plan"))), "flawless plan"),
        (paragraph("First") + control("<text />", paragraph(WORDS)) + paragraph("Next"), "Next"),
        (paragraph("First") + paragraph("Last") + control("<text />", paragraph(WORDS)), "Last"),
        (
            f"<tbl><tr>{control('<text />', f'<tc>{paragraph(WORDS)}</tc>')}<tc>{paragraph('b')}</tc></tr></tbl>",
            "b",
        ),
        (control("<text />", paragraph(WORDS)), ""),
        (control("<richText />", paragraph(WORDS)), "flawless"),
    ],
)
def test_a_control_that_holds_only_plain_text_is_left_as_it_is(office, cli, body, under):
    """ISO/IEC 29500-1, 17.5.2.44: with more than one run in it, the document does not conform."""

    def controls(path):
        root = fromstring(zipfile.ZipFile(path).read("word/document2.xml"))
        return [tostring(one) for one in root.iter(f"{W}sdt") if one.find(f"*/{W}richText") is None]

    office.rules(forbid("A", "flawless"))
    original, copy = word_file(office.root / "a.docx", body), office.root / "b.docx"
    cli("check", "a.docx", "--annotate", "b.docx")
    assert (commented(copy), controls(copy)) == ([under], controls(original))
    assert read_as_markdown(copy) == read_as_markdown(original)
    assert "flawless" in next(iter(docx.Document(copy).comments)).text


FILLED = control("<text />", paragraph(WORDS))
EQUATION = "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>"


@pytest.mark.parametrize(
    ("body", "under"),
    [
        (
            FILLED + paragraph(f"<moveFrom>{run('Moved')}</moveFrom>", run("Hidden", "<vanish/>"), "Seen"),
            "Seen",
        ),
        (paragraph("First. ") + paragraph("Then. ", WORDS + " is ", EQUATION), "flawless plan is "),
        (paragraph("Then. ", WORDS + " is ", f"<m:oMathPara>{EQUATION}</m:oMathPara>"), "flawless plan is "),
    ],
)
def test_a_comment_stands_on_words_that_a_reader_sees(office, cli, body, under):
    office.rules(rule("A", check=[{"forbid_pattern": "flawless.*"}]))
    word_file(office.root / "a.docx", body)
    cli("check", "a.docx", "--annotate", "b.docx")
    assert commented(office.root / "b.docx") == [under]
