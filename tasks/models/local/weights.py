"""Loading a model once, in the form that runs best on a CPU."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from rule_pool.system.errors import InputError
from tasks.models.local.hub import folder_of, kind_of

LARGE = 300_000_000
"""Parameters from which a chat model is kept in bfloat16, for half the memory."""
FEW_TOKENS = 4
ROWS_AT_A_TIME = 512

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
        network = LOADERS[kind].from_pretrained(folder, trust_remote_code=False, use_safetensors=True)
    except (OSError, ValueError, SafetensorError) as error:
        hint = "It needs safetensors weights, a tokenizer, and no code of its own."
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"Could not load it: {reason}", where=f"local/{name}", hint=hint) from error
    network.requires_grad_(False)
    if network.config.model_type == "deberta-v2":
        _spare_distances(network)
    if kind == "chat" and network.num_parameters() >= LARGE:
        return Loaded(_halved(network), tokenizer)
    return Loaded(network.float() if kind == "chat" else _widened(network), tokenizer)


def _spare_distances(network: Any) -> None:
    """DeBERTa works out 512 distances between words for every text. A sentence needs only as many as it is long."""

    def narrow(attention: Any, given: Any, named: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        distances = named["rel_embeddings"]
        middle = len(distances) // 2
        attention.pos_ebd_size = reach = min(given[0].shape[1], middle)
        return given, named | {"rel_embeddings": distances[middle - reach : middle + reach]}

    for module in network.modules():
        if hasattr(module, "pos_ebd_size"):
            module.register_forward_pre_hook(narrow, with_kwargs=True)


def _widened(network: Any) -> Any:
    """In float32, but for the table of words: it is most of a multilingual model, and barely read."""
    table = network.get_input_embeddings()
    words, table.weight = table.weight, None
    network.float()
    table.weight = words
    table.register_forward_hook(lambda _table, _tokens, vectors: vectors.float())
    return network


def _halved(network: Any) -> Any:
    network.bfloat16()
    if not torch.cpu.get_capabilities().get("avx512_bf16"):
        for name, layer in list(network.named_modules()):
            if type(layer) is torch.nn.Linear:
                network.set_submodule(name, _Float32Sums(layer))
    return network


class _Float32Sums(torch.nn.Module):
    """A bfloat16 layer for a processor without bfloat16, which reads a prompt four times as fast this way."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        if given.shape[-2] <= FEW_TOKENS:
            return torch.nn.functional.linear(given, self.weight, self.bias)
        wide = given.float()
        parts = [wide @ rows.float().T for rows in torch.split(self.weight, ROWS_AT_A_TIME)]
        result = torch.cat(parts, dim=-1).to(given.dtype)
        return result if self.bias is None else result + self.bias
