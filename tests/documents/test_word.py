import zipfile

import docx
import pytest

from rule_pool.documents import read_as_markdown, read_document
from rule_pool.system.errors import InputError
from tests.support.word import word_file


def test_a_word_file_keeps_its_structure_and_its_text_stays_text(tmp_path):
    word = docx.Document()
    word.add_heading("Plan", 2)
    paragraph = word.add_paragraph("\t# 遥遥")
    paragraph.add_run("领先").bold = True
    paragraph.add_run(" `a` <!-- b --> [E1]")
    word.add_paragraph("Point", "List Bullet")
    left, right = word.add_table(1, 2).rows[0].cells
    left.text, right.text = "a|b", "world"
    right.add_paragraph("class")
    word.sections[0].header.paragraphs[0].text = "Header"
    word.save(tmp_path / "a.docx")
    assert [(block.kind, block.prose) for block in read_document(tmp_path / "a.docx").blocks] == [
        ("heading", "Plan"),
        ("paragraph", "# 遥遥领先 `a` <!-- b --> [E1]"),
        ("item", "Point"),
        ("cell", "a|b"),
        ("cell", "world"),
        ("paragraph", "class"),
        ("paragraph", "Header"),
    ]


def test_tracked_changes_are_read_as_accepted_and_notes_and_boxes_count(tmp_path):
    box = "<txbxContent><p><r><t>Box</t></r></p></txbxContent>"
    body = f"""<p><r><t>It is </t></r><del><r><delText>bad</delText></r></del><ins><r><t>good</t></r></ins>
    <moveFrom><r><t>moved</t></r></moveFrom><r><rPr><vanish/></rPr><t>hidden</t></r>
    <r><footnoteReference w:id="2"/><Choice>{box}</Choice><Fallback>{box}</Fallback></r></p>"""
    path = word_file(
        tmp_path / "a.docx", body, footnotes='<footnote w:id="2"><p><r><t>Foot</t></r></p></footnote>'
    )
    assert read_as_markdown(path) == "It is good[^f2]\n\nBox\n\n[^f2]: Foot\n"


def test_a_damaged_file_is_never_clean(tmp_path):
    whole = word_file(tmp_path / "a.docx", "<p><r><t>Text</t></r></p>").read_bytes()
    (tmp_path / "cut.docx").write_bytes(whole[:-40])
    (tmp_path / "empty.docx").touch()
    zipfile.ZipFile(tmp_path / "other.docx", "w").close()
    word_file(tmp_path / "xml.docx", "<p>")
    word_file(tmp_path / "deep.docx", "<sdt>" * 5000 + "</sdt>" * 5000)
    for name in ("cut", "empty", "other", "xml", "deep"):
        with pytest.raises(InputError, match=r"damaged.*save it again"):
            read_document(tmp_path / f"{name}.docx")


def test_a_zip_bomb_is_refused_by_what_it_declares(tmp_path):
    path = tmp_path / "a.docx"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", "")
        archive.filelist[0].file_size = 200_000_001
    with pytest.raises(InputError, match="limit of 200 MB"):
        read_document(path)


def test_merged_in_text_counts_against_the_limit_each_time_it_is_shown(tmp_path):
    path = word_file(tmp_path / "a.docx", '<altChunk r:id="aFChunk"/>' * 3, aFChunk=("txt", b"a" * 400))
    with pytest.raises(InputError, match="Larger than the limit"):
        read_document(path, limit=1000)


@pytest.mark.parametrize(
    ("style", "checked"),
    [("Source Code", False), ("Code Block 2", False), ("Code of Conduct", True), ("Postcode", True)],
)
def test_only_a_style_for_code_hides_its_text(tmp_path, style, checked):
    word = docx.Document()
    word.styles.add_style(style, docx.enum.style.WD_STYLE_TYPE.PARAGRAPH)
    word.add_paragraph("The best", style)
    word.save(tmp_path / "a.docx")
    assert [block.prose for block in read_document(tmp_path / "a.docx").blocks] == ["The best"] * checked
