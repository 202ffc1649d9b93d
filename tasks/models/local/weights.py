"""Loading a model once, to run on the CPU."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from rule_pool.system.errors import InputError
from tasks.models.local.hub import folder_of, kind_of

LOADERS: dict[str, Any] = {
    "chat": transformers.AutoModelForCausalLM,
    "entailment": transformers.AutoModelForSequenceClassification,
    "embedding": transformers.AutoModel,
}


@dataclass(frozen=True, eq=False)
class Loaded:
    network: Any
    tokenizer: Any

    @property
    def context(self) -> int:
        """The most tokens that it takes at once."""
        positions = getattr(self.network.config, "max_position_embeddings", self.tokenizer.model_max_length)
        return int(min(positions, self.tokenizer.model_max_length))


@cache
def load(name: str) -> Loaded:
    kind, folder = kind_of(name), folder_of(name)
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        network = LOADERS[kind].from_pretrained(
            folder, trust_remote_code=False, use_safetensors=True, dtype=_precision(kind)
        )
    except (OSError, ValueError, SafetensorError) as error:
        hint = "It needs safetensors weights, a tokenizer, and no code of its own."
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"Could not load it: {reason}", where=f"local/{name}", hint=hint) from error
    return Loaded(network.requires_grad_(False), tokenizer)


def _precision(kind: str) -> torch.dtype:
    """bfloat16 halves a chat model's memory, but is several times slower on a processor without it."""
    features = torch.cpu.get_capabilities()
    is_native = features.get("avx512_bf16") or features.get("bf16")
    return torch.bfloat16 if kind == "chat" and is_native else torch.float32
