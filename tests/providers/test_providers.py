"""Real litellm, against a stand-in that refuses what each provider refuses."""

import pytest
import tomlkit

from rule_pool.documents import parse
from rule_pool.rules.rule import Rule
from rule_pool.system.errors import InputError, ServiceError
from tasks.models.embedding import embedder_for
from tasks.models.gateway import check_agent
from tasks.review.judging import judge
from tasks.review.support import Findings
from tests.providers.stand_in import KEY, MODELS
from tests.support.endpoint import scripted, verdicts
from tests.support.office import forbid, rule

RULE = Rule(id="J", source="", name="Calm", text="Never hurry the reader.", version="1")
LONG = "".join(f"Paragraph {number} says something mild.\n\n" for number in range(200))
ASKS_FOR_JSON = {"response_format", "output_config", "response_json_schema", "format"}


def cast(office, agent, **more):
    settings = {"agents": {"one": agent}, "roles": {"default": {"writer": "one"}}, **more}
    return office.settings(tomlkit.dumps(settings), models=False)


@pytest.mark.parametrize(
    ("provider", "name"),
    [
        *MODELS.items(),
        ("azure", "azure/gpt5_series/team"),
        ("dashscope", "dashscope/qwen3-32b"),
        ("ollama", "ollama/qwen3"),
    ],
)
def test_a_draft_a_mend_and_a_judgement_are_all_taken(office, stand_in, monkeypatch, provider, name):
    """Set up as the docs say, by the model's name and the provider's own variable."""
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    monkeypatch.setenv(f"{provider.upper()}_API_BASE", stand_in.url(provider))
    stand_in.script = scripted("It is cheap.", edit=lambda text: text.replace("cheap", "fair"))
    cast(office, {"model": name, "family": "any"}).rules(forbid("A", "cheap"), rule("J"))
    job = office.run("Write.")
    assert (stand_in.refused, job.error, job.text) == ([], "", "It is fair.\n")
    assert [asked.kind for asked in stand_in.answered][-3:] == ["write", "mend", "judge"]
    assert [call.reply.usable for call in job.calls] == [True] * 3
    last = stand_in.bodies[-1]
    assert {*last, *last.get("generationConfig", ())} & ASKS_FOR_JSON
    if name in MODELS.values():
        assert job.cost == 0 if provider == "ollama" else job.cost > 0


@pytest.mark.parametrize("provider", MODELS)
def test_a_text_that_does_not_fit_is_judged_in_parts(model, stand_in, provider):
    stand_in.context = 5000
    stand_in.script = lambda asked: verdicts(asked, {"J": "Hurry!"})
    (seen,) = judge(model(provider), parse(f"{LONG}Hurry!"), [RULE])
    assert (seen.status, seen.evidence[0].line) == ("violated", 401)
    assert all(asked.rules == ["J"] for asked in stand_in.answered)
    read = "".join(asked.prompt for asked in stand_in.answered)
    assert all(line in read for line in LONG.splitlines())


def test_what_cannot_be_parted_is_an_error(model, stand_in):
    stand_in.context = 500
    with pytest.raises(ServiceError, match=r"exceeds the context length.*num_ctx is 16384"):
        model("ollama").ask("draft", LONG)
    with pytest.raises(ServiceError, match="does not fit"):
        judge(model("ollama"), parse("A text."), [RULE])


@pytest.mark.parametrize(
    ("provider", "name", "refusals"),
    [
        ("azure", "azure/team", 1),
        ("dashscope", "dashscope/qwen3-thinking", 1),
        ("moonshot", "openai/kimi-k9", 1),
    ],
)
def test_what_a_model_outside_the_table_refuses_is_not_sent_again(model, stand_in, provider, name, refusals):
    unlisted = model(provider, model=name)
    assert [judge(unlisted, parse(text), [RULE])[0].status for text in "ab"] == ["applied", "applied"]
    assert len(stand_in.refused) == refusals


def test_the_schema_for_claims_is_taken_too(model, stand_in):
    for provider in ("azure", "anthropic", "gemini"):
        assert model(provider).ask("support", "JSON, please.", schema=Findings).usable
    assert stand_in.refused == []


def test_options_are_sent_and_never_quietly_left_out(model, stand_in):
    options = {"temperature": 0.6, "num_ctx": 9000, "think": False, "extra_body": {"keep_alive": "1h"}}
    model("ollama", options=options, max_tokens=50).ask("draft", "Write.")
    body = stand_in.bodies[0]
    assert body["options"] == {"temperature": 0.6, "num_ctx": 9000, "num_predict": 50}
    assert (body["think"], body["keep_alive"], body["truncate"], body["shift"]) == (False, "1h", False, False)
    with pytest.raises(ServiceError, match="'temperature' does not support"):
        model("azure", model="azure/team", options={"temperature": 0}).ask("draft", "Write.")


def test_claude_gets_its_effort_beside_the_schema(model, stand_in):
    judge(model("anthropic", options={"reasoning_effort": "low"}), parse("A text."), [RULE])
    config = stand_in.bodies[0]["output_config"]
    assert (config["effort"], config["format"]["type"]) == ("low", "json_schema")


def test_a_server_of_ones_own_gets_the_schema(model, stand_in):
    judge(model("openrouter", model="hosted_vllm/house", family="any"), parse("A text."), [RULE])
    assert stand_in.bodies[0]["response_format"]["type"] == "json_schema"


def test_an_option_cannot_switch_litellm(model, stand_in, tmp_path):
    with pytest.raises(InputError, match="fallbacks is litellm's own"):
        check_agent(model("openai", options={"fallbacks": ["other"]}).agent, tmp_path, writes=False)


def test_anthropic_caches_the_rules_and_the_saving_is_counted(model, stand_in):
    claude = model("anthropic")
    for text in ("One text.", "Another."):
        judge(claude, parse(text), [RULE])
    (first, _), (second, rest) = (body["messages"][0]["content"] for body in stand_in.bodies)
    assert first == second and "cache_control" in first and "cache_control" not in rest
    assert RULE.text in first["text"]
    cached, plain = (claude.ask("judge", prompt) for prompt in (stand_in.answered[0].prompt, "Hello."))
    assert (cached.prompt_tokens, cached.cached_tokens, plain.cached_tokens) == (1000, 900, 0)
    assert cached.cost < plain.cost / 2


def test_a_job_shows_its_cached_tokens(office, stand_in):
    job = cast(office, stand_in.agent("anthropic")).rules(rule("J")).run("Write.")
    assert "2,020 tokens (1,800 cached)" in job.spending


def test_a_key_that_is_held_back_is_explained_before_the_job(office, stand_in, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", KEY)
    cast(office, {"model": MODELS["deepseek"], "api_base": stand_in.url("deepseek")}).rules(rule("J"))
    with pytest.raises(ServiceError, match=r'No key was sent.*api_key_env = "DEEPSEEK_API_KEY"'):
        office.run("Write.")


def test_a_retired_model_is_warned_of_before_the_job(office, stand_in, caplog):
    job = (
        cast(office, stand_in.agent("deepseek", model="deepseek/deepseek-chat"))
        .rules(rule("J"))
        .run("Write.")
    )
    assert f"deepseek-chat was retired on 2026-07-24. A current one is {MODELS['deepseek']}." in caplog.text
    assert not job.error


def test_embedding_batches_shrink_to_what_the_provider_takes(office, stand_in):
    library = stand_in.agent("dashscope", model="dashscope/text-embedding-v4")
    library["embedder"] = library.pop("model")
    embedder = embedder_for(office.settings(tomlkit.dumps({"library": library})).workspace)
    for _ in range(2):
        assert [vector[0] for vector in embedder.embed(["x" * n for n in range(1, 22)])] == list(range(1, 22))
    assert [len(body["input"]) for body in stand_in.bodies] == [21, 10, 10, 1, 10, 10, 1]
