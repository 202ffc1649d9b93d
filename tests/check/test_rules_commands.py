import json

import pytest
from typer.testing import CliRunner

from rule_pool.system.errors import InputError
from ruleproof.cli import build_app
from tests.support.office import forbid, rule


def test_list_and_show(office, cli):
    office.settings("[masks.report]\nlaw = 0")
    office.rules(
        forbid("A-1", "best", domain="law"), rule("A-2", task_types=["paper"]), rule("A-3", status="retired")
    )
    assert json.loads(cli("rules", "list", "--type", "Report", "--json").stdout)["rules"] == [
        {
            "rule_id": "A-1",
            "name": "Rule A-1",
            "text": "Never write best.",
            "risk": "L1",
            "precedence": 2,
            "masked": True,
            "warnings": [],
        }
    ]
    assert "2 rules. Not shown: 1" in cli("rules", "list").stdout
    assert "- forbid: [best]" in cli("rules", "show", "a-1").stdout
    assert json.loads(cli("rules", "show", "A-3", "--json").stdout)["status"] == "retired"
    with pytest.raises(InputError, match="Did you mean A-1"):
        cli("rules", "show", "A1")
    for command in (["list"], ["show", "A-1"]):
        with pytest.raises(InputError, match="Did you mean 'paper'"):
            cli("rules", *command, "--type", "papr")


def test_each_rule_is_tried_on_its_own_examples(office, cli):
    examples = {"good": ["Fine."], "bad": ["The best."]}
    office.rules(
        forbid("A", "best", examples=examples),
        forbid("B", "fine", examples=examples),
        rule("C", examples=examples),
    )
    assert [cli("rules", "test", id).exit_code for id in "ABC"] == [0, 1, 3]
    assert cli("rules", "test").stdout.splitlines() == [
        "B: a good example was flagged: Fine.",
        "B: a bad example was missed: The best.",
        "2 examples passed, 2 failed, 2 not checked. 0 rules without examples. Add --review to try the judged rules.",
    ]


def test_from_a_style_guide_to_findings(office, cli):
    (office.root / "rules/guide.md").write_text(
        "## Words\n\n| Don't say | Say |\n|-|-|\n| utilise | use |\n\n## Credits\n"
    )
    assert "Nothing was written" in cli("rules", "import", "rules", "--dry-run").stdout
    assert not (office.root / "rules.yaml").exists()
    assert 'Skipped rules/guide.md:7 "Credits"' in cli("rules", "import", "rules").stdout
    assert 'Write "use", not "utilise".' in cli("check", "-", input="We utilise it.").stdout


def test_an_import_outside_a_workspace_makes_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RULEPROOF_WORKSPACE", raising=False)
    (tmp_path / "STYLE.md").write_text("- Never use exclamation marks.\n")
    (tmp_path / "news.md").write_text("We won!\n")
    run = CliRunner().invoke
    run(build_app(), ["rules", "import", "STYLE.md", "--dry-run"])
    assert len(list(tmp_path.iterdir())) == 2
    assert "1 of 1" in run(build_app(), ["rules", "import", "STYLE.md"]).stdout
    assert "news.md:1:7" in run(build_app(), ["check", "."]).stdout
