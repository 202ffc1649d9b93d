"""A workspace's own copy of a released prompt keeps working.

Besides these tests, `released_prompts` in tests/conftest.py fills in the released copy of every prompt that any test
uses, so each copy meets every situation that today's prompt does.
"""

import json
import shutil
from pathlib import Path

import pytest

import prompts
from rule_pool.system.errors import InputError
from tests.support.office import forbid, row, rule


def test_every_released_prompt_is_still_one_that_a_workspace_can_replace(release):
    shipped = {file.name for file in Path(prompts.__file__).parent.glob("*.j2")}
    assert {file.name for file in (release / "prompts").iterdir()} <= shipped


def test_a_job_runs_on_the_released_prompts_and_the_replies_that_they_ask_for(release, office, endpoint):
    for file in shutil.copytree(release / "prompts", office.root / "prompts").iterdir():
        file.write_text(f"Our own {file.stem}.\n{file.read_text()}")

    def reviewer(asked):
        quote = "the best" if "the best" in asked.fenced("text")[0] else ""
        verdict = {
            "rule_id": "J",
            "status": "violated" if quote else "applied",
            "quote": quote,
            "reason": "So.",
        }
        return json.dumps({"verdicts": [verdict]})

    def writer(asked):
        if asked.prompt.startswith("Our own draft."):
            return "It is the best."
        if asked.prompt.startswith("Our own judge."):
            return reviewer(asked)
        answer = {"passage": 1, "decision": "accept", "reason": "Agreed.", "rewrite": "It is good."}
        return json.dumps({"answers": [answer]})

    endpoint.scripts.update(writer=writer, reviewer=reviewer)
    job = office.rules(forbid("A", "flawless"), rule("J", risk="L2")).run("Praise it.")
    assert (job.text.strip(), row(job, "J").status) == ("It is good.", "corrected")
    openings = {asked.prompt.partition("\n")[0] for asked in endpoint.asked}
    assert openings == {"Our own draft.", "Our own judge.", "Our own mend."}


def test_a_variable_that_only_the_released_prompt_uses_is_missed(tmp_path):
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts/reword.j2").write_text("It needs no variable.")
    with pytest.raises(AssertionError, match="released reword") as caught:
        prompts.render(tmp_path, "reword")
    assert isinstance(caught.value.__cause__, InputError)
