"""The settings, manifests and cases in the manual load, and it names every setting, key and detector."""

import json
import re

import pytest
import yaml

from rule_pool.health.golden import filed_cases
from rule_pool.rules.rule import Entry
from rule_pool.settings import Settings, load_settings
from rule_pool.workspace import Workspace
from tests.manual.pages import BLOCKS, PAGES, code_spans, each_block


@each_block("toml", lambda block: block.page.name != "editors.md")
def test_settings_load_and_defaults_are_the_real_ones(block, tmp_path):
    (tmp_path / "ruleproof.toml").write_text(block.text)
    settings = load_settings(tmp_path / "ruleproof.toml")
    if block.text.startswith("# The defaults"):
        assert settings.model_dump() == Settings().model_dump()


@each_block("yaml", lambda block: not block.text.startswith(("repos:", "on:")))
def test_a_manifest_loads_and_passes_its_own_examples(block, sample, ruleproof):
    entries = yaml.safe_load(block.text)["rules"]
    for entry in entries:
        path, heading = entry["source"].split("#")
        if heading.replace("-", " ") not in (sample / "rules/house.md").read_text().lower():
            with (sample / path).open("a") as rulebook:
                rulebook.write(f"\n## {heading}\n\nKeep this rule.\n")
    (sample / "rules.yaml").write_text(block.text)
    (sample / "ruleproof.toml").write_text('[people.mei]\ngroups = ["legal"]')
    listed = json.loads(ruleproof("rules", "list", "--json").stdout)["rules"]
    assert [rule["rule_id"] for rule in listed] == [entry["id"] for entry in entries]
    assert ruleproof("rules", "test").exit_code in (0, 3)  # 3: no example can be tried without a model


@each_block("jsonl")
def test_cases_load(block, sample):
    (sample / "cases/ours.jsonl").write_text(block.text)
    loaded = {case.text for case in filed_cases(Workspace(sample))}
    assert {json.loads(line)["text"] for line in block.text.splitlines()} <= loaded


@pytest.mark.parametrize("model", [Settings, Entry])
def test_the_manual_names_every_key(model):
    schema = model.model_json_schema()
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part.get("properties", ())}
    code = [block.text for block in BLOCKS] + [span for page in PAGES for span in code_spans(page)]
    assert keys - set(re.findall(r"\w+", " ".join(code))) == set()


@each_block("markdown", lambda block: "ruleproof: allow" in block.text)
def test_an_allowance_waives_a_starter_rule(block, sample, ruleproof):
    (sample / "quote.md").write_text(block.text)
    (file,) = json.loads(ruleproof("check", "quote.md", "--json").stdout)["files"]
    assert "waived" in {row["status"] for row in file["rules"]}
