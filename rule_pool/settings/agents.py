"""Agents, which are model identities, and the roles they play."""

import re
from typing import Any

from pydantic import Field, field_validator, model_validator

from rule_pool.validation import Name, Section, fold_name

# Matched against the model's own name, not its host's: Bedrock and OpenRouter serve many families.
FAMILIES = {
    "claude": r"claude",
    "gpt": r"(?:chat)?gpt|o[134]\b",
    "gemini": r"gemini|gemma",
    "deepseek": r"deepseek",
    "qwen": r"qwen|qwq",
    "llama": r"llama",
    "mistral": r"(?:mi[sx]|mini|magi|code)s?tral",
    "glm": r"(?:chat)?glm",
    "kimi": r"kimi|moonshot",
    "grok": r"grok",
    "cohere": r"command",
    "phi": r"phi\b|phi\d",
    "smollm": r"smollm",
    "bart": r"bart\b",
    "t5": r"t5\b",
    "deberta": r"m?deberta",
}


def infer_family(model: str) -> str:
    """The family that a model's name tells, or nothing when it tells none or several."""
    if model.lower().startswith("azure/"):  # a deployment can be named anything
        return ""
    name = model.rpartition("/")[2].lower().replace("_", "-")
    found = [family for family, pattern in FAMILIES.items() if re.search(rf"\b(?:{pattern})", name)]
    return found[0] if len(found) == 1 else ""


class Agent(Section):
    model: str
    """A litellm model, or `local/<Hugging Face name or folder>`."""
    family: Name
    version: str = ""
    """Change it when the model behind an unchanged name does, so that it is calibrated again."""
    api_base: str | None = None
    api_key_env: str | None = None
    timeout: float = Field(120, gt=0)
    retries: int = Field(2, ge=0)
    context_characters: int = Field(60_000, ge=500)
    """A longer text is judged in parts."""
    max_tokens: int = Field(8192, gt=0)
    input_price: float | None = Field(None, ge=0)
    """US dollars a million tokens, for a model that litellm has no price for; `output_price` likewise."""
    output_price: float | None = Field(None, ge=0)

    @property
    def identity(self) -> str:
        return f"{self.model}@{self.version}" if self.version else self.model

    @property
    def is_local(self) -> bool:
        return self.model.startswith("local/")

    @model_validator(mode="before")
    @classmethod
    def _name_the_family(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        given = {fold_name(key): value for key, value in data.items()}
        if "family" in given or "model" not in given or given.keys() - cls.model_fields.keys():
            return data
        if family := infer_family(str(given["model"]).strip()):
            return {**data, "family": family}
        raise ValueError(
            f"the name {given['model']!r} does not tell the model's family. "
            'Check the name, or add a line such as family = "qwen"'
        )

    @field_validator("family")
    @classmethod
    def _one_name_a_family(cls, family: str) -> str:
        makers = {"anthropic": "claude", "openai": "gpt", "google": "gemini", "meta": "llama"}
        if not family:
            raise ValueError("it is empty")
        return makers.get(family) or infer_family(family) or family

    @field_validator("api_key_env")
    @classmethod
    def _not_the_key_itself(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError("give the name of the environment variable that holds the key, not the key")
        return name


class Roles(Section):
    writer: Name = ""
    reviewer: Name = ""
    auditor: Name = ""
