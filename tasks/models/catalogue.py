"""What is known of a model without asking it: its provider, its price and when it is retired."""

import logging
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import Any

from rule_pool.settings.agents import Agent
from rule_pool.system.errors import InputError

SUGGESTED = {
    "anthropic": "anthropic/claude-sonnet-5-5",
    "openai": "openai/gpt-6.2-sol",
    "gemini": "gemini/gemini-3.8-flash",
    "deepseek": "deepseek/deepseek-flash",
    "dashscope": "dashscope/qwen3.8-max",
    "moonshot": "moonshot/kimi-k3",
    "openrouter": "openrouter/openai/gpt-6.2-sol",
    "ollama": "ollama_chat/qwen3",
}
"""A current model of each provider. Tests hold these, and the docs, to litellm's table."""

_NOTICE = timedelta(days=30)


@cache
def load_litellm() -> Any:
    """Imported on use, since that takes seconds."""
    import litellm

    litellm.suppress_debug_info = True
    logging.getLogger("LiteLLM").setLevel(logging.ERROR)
    return litellm


def provider_of(agent: Agent) -> str:
    """As litellm names it, but with one name for Ollama's two routes."""
    litellm = load_litellm()
    provider = agent.model.partition("/")[0]
    if not agent.is_local and provider not in litellm.provider_list:
        try:
            provider = litellm.get_llm_provider(agent.model)[1]
        except litellm.BadRequestError:
            hint = f"Write it as provider/name, such as {SUGGESTED['anthropic']} or {SUGGESTED['ollama']}."
            what = "litellm knows no such model or provider."
            raise InputError(what, where=agent.model, hint=hint) from None
    return "ollama" if provider == "ollama_chat" else provider


def listing(agent: Agent) -> dict[str, Any]:
    """The model's entry in litellm's table, which is empty for a name that is new, private or mistyped."""
    table = load_litellm().model_cost
    return table.get(agent.model) or table.get(agent.model.partition("/")[2]) or {}


def is_own_server(agent: Agent) -> bool:
    """Whether nothing is known of what answers at its address."""
    return bool(agent.api_base) and not listing(agent)


def retirement(agent: Agent, today: date | None = None) -> str:
    """A warning, if the provider has retired the model or is about to."""
    entry, provider = listing(agent), provider_of(agent)
    if "deprecation_date" not in entry or entry.get("litellm_provider") != provider:
        return ""
    end, today = date.fromisoformat(entry["deprecation_date"]), today or datetime.now(UTC).date()
    if end > today + _NOTICE:
        return ""
    advice = f"A current one is {SUGGESTED[provider]}." if provider in SUGGESTED else "Choose a current one."
    return f"{agent.model} {'was' if end <= today else 'will be'} retired on {end}. {advice}"
