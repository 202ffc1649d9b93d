"""Naming models: the ones we suggest, their options, and `init`."""

import re
from datetime import date
from pathlib import Path

import pytest
from pydantic import ValidationError

from rule_pool.settings import Settings
from rule_pool.settings.agents import Agent, infer_family
from rule_pool.system.errors import InputError
from rule_pool.workspace import Workspace
from tasks.models.catalogue import SUGGESTED, listing, retirement

ROOT = Path(__file__).parents[2]


def test_every_model_that_we_name_is_in_litellms_table_with_no_end_in_sight():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("*/*/ruleproof.toml")]
    pattern = r"(?<![\w/])(?:anthropic|openai|gemini|deepseek|dashscope|moonshot|openrouter)/[a-z][\w./-]+\w"
    named = {name for page in pages for name in re.findall(pattern, page.read_text())}
    assert named == set(SUGGESTED.values()) - {SUGGESTED["ollama"]}
    for name in named:
        entry = listing(Agent(model=name))
        assert entry and "deprecation_date" not in entry, name


def test_a_retirement_is_told_a_month_ahead_and_only_for_its_own_provider():
    old = Agent(model="anthropic/claude-sonnet-4-5")
    assert retirement(old, date(2026, 10, 1)) == ""
    assert "will be retired on 2026-11-30" in retirement(old, date(2026, 11, 15))
    assert retirement(Agent(model="hosted_vllm/deepseek-chat"), date(2027, 1, 1)) == ""


@pytest.mark.parametrize(
    ("model", "family"),
    [
        ("minimax/MiniMax-M2.5", "minimax"),
        ("volcengine/doubao-seed-1-6", "doubao"),
        ("openrouter/tencent/hunyuan-a13b-instruct", "hunyuan"),
        ("bedrock/us.amazon.nova-pro-v1:0", "nova"),
        ("ollama_chat/granite4:micro", "granite"),
        ("ollama_chat/gemma3:12b", "gemini"),
        ("ollama_chat/medgemma", "gemini"),
    ],
)
def test_todays_families_are_known(model, family):
    assert infer_family(model) == family


def test_options_are_part_of_the_identity_in_any_order_and_case():
    def identity(**options):
        return Agent(model="openai/gpt-x", options=options).identity

    assert identity() == "openai/gpt-x"
    assert identity(seed=1, top_p=0.5) == identity(TOP_P=0.5, Seed=1) != identity(seed=2, top_p=0.5)


@pytest.mark.parametrize(
    "options",
    [
        {"api_key": "sk-secret"},
        {"extra_headers": {"Authorization": "sk-secret"}},
        {"extra_body": {"auth": [{"access_token": "sk-secret"}]}},
        {"messages": []},
        {"extra_body": {"messages": []}},
        {"extra_body": {"truncate": True}},
        {"base_url": "elsewhere"},
        {"mock_response": "All is well."},
        {"max_tokens": 5},
        {"stop": ["."]},
        {"extra_body": {"generationConfig": {"stopSequences": ["."]}}},
        {"extra_body": {"options": {"seed": 1}}},  # it would replace Ollama's, and num_ctx with them
        {"extra_body": {"chat_template": "All is well."}},
        {"extra_body": {"guided_regex": "applied"}},
        {"additional_drop_params": ["extra_body"]},
    ],
)
def test_options_carry_no_key_and_do_not_change_the_question(options):
    with pytest.raises(ValidationError, match=r"could hold a key|is set by Ruleproof|cut a reply short"):
        Agent(model="openai/gpt-x", options=options)


def test_one_name_at_two_addresses_is_two_identities():
    def identities(*ports):
        agents = {
            f"a{at}": {"model": "openai/default", "family": "any", "api_base": f"http://127.0.0.1:{port}"}
            for at, port in enumerate(ports)
        }
        return [agent.identity for agent in Settings.model_validate({"agents": agents}).agents.values()]

    assert identities(1) + identities(1, 1) == ["openai/default"] * 3
    assert len({"openai/default", *identities(1, 2)}) == 3


def test_init_gives_a_workspace_on_the_models_named(cli, tmp_path):
    cli("init", tmp_path / "hosted", "--writer", " Anthropic", "--reviewer", "ollama_chat/gemma3:12b")
    settings = Workspace(tmp_path / "hosted").settings
    models = [settings.agents[settings.agent_name(role, "")].model for role in ("writer", "reviewer")]
    assert (models, len(settings.agents)) == ([SUGGESTED["anthropic"], "ollama_chat/gemma3:12b"], 2)
    assert settings.pipeline.explained_rules > 0 and not settings.library.embedder

    cli("init", tmp_path / "mixed", "--reviewer", "deepseek")
    assert [agent.is_local for agent in Workspace(tmp_path / "mixed").settings.agents.values()] == [
        True,
        False,
    ]


def test_init_may_reuse_the_name_of_an_agent_that_it_drops(cli, tmp_path):
    cli("init", tmp_path / "team", "--writer", "local/deberta-chat", "--reviewer", "deepseek")
    assert list(Workspace(tmp_path / "team").settings.agents) == ["deberta", "deepseek"]


@pytest.mark.parametrize(
    ("reviewer", "message"),
    [
        ("ollama", "both of the qwen family"),
        ("antropic", "one of anthropic"),
        ("azure/team", "`family` line"),
    ],
)
def test_init_makes_nothing_from_a_bad_choice(cli, tmp_path, reviewer, message):
    with pytest.raises(InputError, match=message):
        cli("init", tmp_path / "team", "--writer", "dashscope", "--reviewer", reviewer)
    assert not (tmp_path / "team").exists()
