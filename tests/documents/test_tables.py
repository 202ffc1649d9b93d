"""A web page's table stays a table, however its parts are wrapped."""

import pytest

from rule_pool.documents.drafts import read_draft

ROWS = "<tr><td>A<td>B<tr><td>1<td>2"
TABLE = "| A | B |\n| --- | --- |\n| 1 | 2 |\n"


@pytest.mark.parametrize(
    ("inside", "above"),
    [
        (f"<caption>Fees</caption>{ROWS}", "Fees\n\n"),
        (f"<caption>Fees{ROWS}", "Fees\n\n"),
        (f"<tbody>{ROWS}</tbody><caption>Fees</caption>", "Fees\n\n"),
        (f"<colgroup><col><col></colgroup>{ROWS}", ""),
        (f"<colgroup><col><col>{ROWS}", ""),
        ("<tfoot><tr><td>1<td>2</tfoot><tbody><tr><td>A<td>B</tbody>", ""),
        (
            "<tbody><tr><td>A<td>B</tbody><tbody hidden><tr><td>x<td>y</tbody><tbody><tr><td>1<td>2</tbody>",
            "",
        ),
    ],
)
def test_a_table_has_one_head_and_its_caption_above(tmp_path, inside, above):
    (tmp_path / "page.html").write_text(f"<table>{inside}</table>")
    assert read_draft(tmp_path / "page.html").text == above + TABLE
