import shutil
from importlib.resources import files
from pathlib import Path

import pytest

from rule_pool.documents import parse
from rule_pool.health.casebook import Casebook
from rule_pool.rules.detection import detect
from rule_pool.text.language import language_of
from rule_pool.workspace import Workspace

STARTER = Workspace(Path(str(files("ruleproof") / "starter")))


def broken(text, rules=STARTER.rules):
    return [found.rule_id for found in detect(parse(text), rules) if found.status != "applied"]


@pytest.mark.parametrize("rule", STARTER.rules, ids=lambda rule: rule.id)
def test_each_rule_has_examples_in_both_languages_that_it_gets_right(rule):
    for examples in (rule.examples.good, rule.examples.bad):
        assert {language_of(text) == "zh" for text in examples} == {True, False}
    assert [broken(text) for text in rule.examples.good] == [[]] * len(rule.examples.good)
    if rule.check:
        assert [broken(text, [rule]) for text in rule.examples.bad] == [[rule.id]] * len(rule.examples.bad)
    else:
        assert rule.breach


@pytest.mark.parametrize(
    "text",
    [
        "We don't offer guaranteed returns. The risk-free rate was 3%.",
        "Guaranteed returns are not possible in this market.",
        "Rain is associated with low sales, so we tested whether it causes them.",
        "The groundbreaking ceremony is on 25/12/2026. Call 555-010-4477.",
        "See [your account settings](https://example.com) for the `whitelist` option.",
        "Revenue grew 8% and the L2 cache doubled.",
        "第一章介绍相关背景，因此不讨论导致故障的原因。台风在福建登陆。",
        "任何机构不得承诺保本保收益。",
    ],
)
def test_ordinary_prose_is_left_alone(text):
    assert broken(text) == []


def test_the_chinese_rulebook_can_take_the_english_ones_place(tmp_path):
    manifest = shutil.copytree(STARTER.root, tmp_path / "copy") / "rules.yaml"
    manifest.write_text(manifest.read_text("utf-8").replace("house.md", "house.zh.md"), "utf-8")
    assert [language_of(rule.text) == "zh" for rule in Workspace(manifest.parent).rules] == [True] * len(
        STARTER.rules
    )
    for workspace in (STARTER, Workspace(manifest.parent)):
        casebook = Casebook.read(workspace)
        judged = [rule for rule in workspace.rules if rule.judged]
        assert judged and not casebook.reworded


def test_the_default_pair_is_local():
    settings = STARTER.settings
    assert all(settings.agents[settings.agent_name(role, "")].is_local for role in ("writer", "reviewer"))
