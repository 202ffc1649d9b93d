"""Providers' errors, as their own pages of error codes and their users' reports give them."""

import socket

import pytest

from rule_pool.settings.agents import Agent
from rule_pool.system.errors import ServiceError
from tasks.models.gateway import complete
from tasks.models.requests import Call

QUOTA = "You exceeded your current quota, please check your plan and billing details."


def error(message, **fields):
    return {"error": {"message": message, **fields}}


def gemini_quota(period):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    details = [{"violations": [violation]}, {"retryDelay": "37s"}]
    return error(QUOTA, code=429, status="RESOURCE_EXHAUSTED", details=details)


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr("tenacity.nap.time", type("Clock", (), {"sleep": waited.append}))
    return waited


@pytest.mark.parametrize(
    ("provider", "status", "body", "hint"),
    [
        ("openai", 429, error(QUOTA, code="insufficient_quota"), "balance or quota is spent"),
        ("anthropic", 400, error("Your credit balance is too low."), "balance or quota is spent"),
        ("gemini", 429, gemini_quota("Day"), "balance or quota is spent"),
        ("deepseek", 402, error("Insufficient Balance"), "balance or quota is spent"),
        ("dashscope", 400, error("Access denied.", code="Arrearage"), "balance or quota is spent"),
        (
            "moonshot",
            429,
            error("Suspended.", type="exceeded_current_quota_error"),
            "balance or quota is spent",
        ),
        ("openrouter", 402, error("Insufficient credits.", code=402), "balance or quota is spent"),
        ("azure", 400, error("The response was filtered.", code="content_filter"), "content filter"),
        ("dashscope", 400, error("Inappropriate content.", code="data_inspection_failed"), "content filter"),
        ("moonshot", 400, error("It was considered high risk.", type="content_filter"), "content filter"),
        (
            "gemini",
            400,
            error("API key not valid.", details=[{"reason": "API_KEY_INVALID"}]),
            "key in STAND_IN",
        ),
        ("gemini", 404, error("models/x is not found.", status="NOT_FOUND"), "model, address and options"),
        ("ollama", 404, {"error": "model 'qwen3' not found"}, "`ollama pull qwen3`"),
    ],
)
def test_a_lasting_fault_is_named_and_not_tried_again(model, stand_in, waits, provider, status, body, hint):
    stand_in.errors = [(status, body)] * 3
    with pytest.raises(ServiceError) as raised:
        model(provider).ask("draft", "Write.")
    said = body["error"] if provider == "ollama" else body["error"]["message"]
    assert raised.value.what == f"HTTP {status}: {said.rstrip('.')}."
    assert hint in raised.value.hint
    assert (len(stand_in.bodies), waits) == (1, [])


@pytest.mark.parametrize(
    ("provider", "status", "body", "seconds"),
    [
        ("gemini", 429, gemini_quota("Minute"), 37),
        ("dashscope", 429, error(QUOTA, code="insufficient_quota"), 1),  # there, a limit by the minute
        ("anthropic", 529, error("Overloaded", type="overloaded_error"), 1),
        ("openrouter", 200, error("The provider is down.", code=502), 1),
    ],
)
def test_a_passing_fault_is_waited_out(model, stand_in, waits, provider, status, body, seconds):
    stand_in.errors = [(status, body)]
    assert model(provider).ask("draft", "Write.").usable
    assert waits == [seconds]


@pytest.mark.parametrize(
    "name", ["openai/gpt-x", "anthropic/claude-x", "gemini/gemini-x", "ollama_chat/qwen3"]
)
def test_a_model_that_cannot_be_reached_is_named_with_its_address(tmp_path, stand_in, name):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        stand_in.addresses.add(deaf.getsockname())
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        agent = Agent(model=name, api_base=f"http://me:a-password@{address}", retries=0)
        with pytest.raises(ServiceError, match=f"^{name}: http://{address} cannot be reached: .*refused"):
            complete(agent, tmp_path, Call("Write.", None, 10))
