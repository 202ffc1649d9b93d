import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from rule_pool.detectors.forbid import Forbid
from rule_pool.rules.editing import add_entry, append_section, replace_rule_text, set_fields
from rule_pool.rules.manifest import entry_nodes
from rule_pool.system.errors import InputError
from tests.support.properties import tries

MANIFEST = """\
# 我们的规则 😀
rules:
    -   id: A-1   # the first
        source: "house.md#one"
        Risk: L1  # for now
        breach: |
            Two
            lines.

    # kept
    -   {id: A-2, source: house.md}
"""
BOOK = "# House\n\n## One\n\nOld text.\n\n## Two\n\n- First item\n- Second item\n  goes on\n- Third\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_setting_fields_changes_nothing_else(ending):
    check = Forbid.model_validate({"forbid": ["no", "第一"], "except": ["第一章"]})
    fields = {"risk": "L2", "breach": None, "check": [check]}
    expected = MANIFEST.replace("Risk: L1", "risk: L2").replace(
        "breach: |\n            Two\n            lines.",
        "check:\n          - forbid: ['no', 第一]\n            except: [第一章]",
    )
    assert set_fields(MANIFEST.replace("\n", ending), "a-1", fields) == expected.replace("\n", ending)


def test_an_entry_on_one_line_stays_on_one_line():
    edited = set_fields(MANIFEST, "A-2", {"status": "retired"})
    assert edited == MANIFEST.replace("house.md}", "house.md, status: retired}")


def test_an_unknown_id_is_refused():
    with pytest.raises(InputError, match="A-3"):
        set_fields(MANIFEST, "A-3", {"risk": "L2"})


@pytest.mark.parametrize(
    "manifest",
    ["", "# Mine", "rules: []  # Mine\n", "rules:\n", "rules:\n- id: A", "rules: [{id: A}]", MANIFEST],
)
def test_an_entry_can_be_added_to_any_manifest(manifest):
    before = (yaml.safe_load(manifest) or {}).get("rules") or []
    entry = {"id": "N-1", "source": "house.md#two", "examples": {"good": ["Yes: this."]}}
    edited = add_entry(manifest, entry)
    assert yaml.safe_load(edited) == {"rules": [*before, entry]}
    assert edited.count("# ") == manifest.count("# ")


@settings(max_examples=tries(30))
@given(st.text(st.sampled_from(list("a1 ,:#'\"\\\n[]{}?*&-|>%中\u2028")), min_size=1))
def test_any_text_is_read_back_as_it_was_written(text):
    fields = {"breach": text, "check": [{"replace": {text: text}}], "examples": {"bad": [text] * 30}}
    edited = add_entry(set_fields(MANIFEST, "A-1", fields), {"id": "N-1", **fields})
    first, _, added = (node.value for node in entry_nodes(edited))
    assert first | fields == first
    assert added == {"id": "N-1", **fields}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_rewording_keeps_the_heading_and_the_bullet(ending):
    book = replace_rule_text(BOOK.replace("\n", ending), "one", "", "New\ntext.")
    book = replace_rule_text(book, "two", "Second", "Another\nitem")
    expected = BOOK.replace("Old text.", "New\ntext.").replace("Second item\n  goes on", "Another\n  item")
    assert book == expected.replace("\n", ending)


def test_an_appended_section_gets_an_anchor_of_its_own():
    assert append_section(BOOK, "One", "Again.") == (BOOK + "\n## One\n\nAgain.\n", "one-1")


@pytest.mark.parametrize(
    "entry",
    [
        "id: A\n  examples:  # legal\n    bad:\n    # asked\n    - 'No. #1'  # for it\n    - b",
        "examples: {  # legal\n    # asked\n    bad: ['No. #1']  # for it\n    }\n  id: A",
        "{id: A,  # legal\n  # asked\n  examples: {bad: ['No. #1']}  # for it\n  }",
    ],
)
def test_comments_inside_a_replaced_value_are_kept(entry):
    edited = set_fields(f"rules:\n- {entry}\n", "A", {"examples": {"bad": ["New."]}})
    assert yaml.safe_load(edited) == {"rules": [{"id": "A", "examples": {"bad": ["New."]}}]}
    assert [line.partition("#")[2] for line in edited.splitlines() if "#" in line] == [
        " legal",
        " asked",
        " for it",
    ]
