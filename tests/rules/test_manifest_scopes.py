import json

import pytest

from tasks.importing.jsonl import read_jsonl

TAG = r"\[L[1-3]\]"


@pytest.mark.parametrize(
    ("scope", "check"),
    [
        ("full_text", [{"require_pattern": TAG}]),
        ("each paragraph", [{"require_pattern": TAG, "in": "paragraph"}]),
        ("headings", [{"require_pattern": TAG, "in": "heading"}]),
        ("all_key_claims", None),
        ("key_sentences", None),
    ],
)
def test_a_scope_that_code_cannot_honour_is_left_to_the_judge(tmp_path, scope, check):
    verification = {"method": "annotation", "pattern": TAG, "scope": scope}
    line = {"rule_id": "A", "source": {"verbatim": "Tag each claim."}, "verification": verification}
    (tmp_path / "manifest.jsonl").write_text(json.dumps(line))
    (candidate,) = read_jsonl(tmp_path / "manifest.jsonl", tmp_path).candidates
    assert candidate.entry.get("check") == check
    assert (f"{scope}, so a model judges it" in candidate.note) == (check is None)
