"""Loading a model once, in the form that runs best on a CPU."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError, safe_open

from rule_pool.errors import InputError
from tasks.models.local.hub import folder_of, kind_of

LARGE = 300_000_000
"""Parameters from which a chat model is kept in 8 bits, for a quarter of the memory and twice the speed."""
FEW_TOKENS = 12
AT_A_TIME = 2**20
# Without the processor's support, bfloat16 reads a prompt six times slower than float32.
WIDE = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32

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
    if kind == "chat" and network.num_parameters() >= LARGE:
        _shrink(network, folder)
    return Loaded(network.float() if kind == "chat" else _widened(network), tokenizer)


def _widened(network: Any) -> Any:
    """In float32, but for the table of words: it is most of a multilingual model, and barely read."""
    table = network.get_input_embeddings()
    words, table.weight = table.weight, None
    network.float()
    table.weight = words
    table.register_forward_hook(lambda _table, _tokens, vectors: vectors.float())
    return network


class Int8Linear(torch.nn.Module):
    """A linear layer with 8-bit weights. Its input stays in floating point."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.bias = bias
        self.levels = torch.empty(weight.shape, dtype=torch.int8)
        self.scale = torch.empty(len(weight), dtype=torch.bfloat16)
        for part, rows in _converted(weight, torch.float32):
            self.scale[part] = torch.maximum(rows.amax(1), -rows.amin(1)).clamp(min=1e-8) / 127
            self.levels[part] = rows.div_(self.scale[part, None].float()).round_().clamp_(-127, 127)

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        tokens = given.reshape(-1, given.shape[-1])
        if len(tokens) <= FEW_TOKENS:  # writing is bound by memory, and reading a prompt by arithmetic
            result = torch._weight_int8pack_mm(tokens.bfloat16().contiguous(), self.levels, self.scale)
        else:
            columns = tokens.to(WIDE).T
            result = torch.empty(len(self.levels), len(tokens), dtype=WIDE)
            for part, rows in _converted(self.levels, WIDE):
                torch.mm(rows, columns, out=result[part])
            result = result.mul_(self.scale[:, None].to(WIDE)).T.contiguous()
        result = result.to(given.dtype).reshape(*given.shape[:-1], -1)
        return result if self.bias is None else result + self.bias


def _converted(weight: torch.Tensor, dtype: torch.dtype) -> Iterator[tuple[slice, torch.Tensor]]:
    """A weight's rows, a few at a time and in one buffer, so that they stay in the processor's cache."""
    step = max(AT_A_TIME // weight.shape[1], 1)
    buffer = torch.empty(step, weight.shape[1], dtype=dtype)
    for start in range(0, len(weight), step):
        rows = weight[start : start + step]
        yield slice(start, start + step), buffer[: len(rows)].copy_(rows)


def _shrink(network: torch.nn.Module, folder: Path) -> None:
    """Each weight is read through a mapping of its own, so the whole file is never in memory at once."""
    files = {key: file for file in folder.glob("*.safetensors") for key in _open(file).keys()}  # noqa: SIM118
    for name, layer in list(network.named_modules()):
        if type(layer) is torch.nn.Linear and layer.in_features % 16 == 0:  # as torch's kernel requires
            key = f"{name}.weight"
            weight = _open(files[key]).get_tensor(key) if key in files else layer.weight
            network.set_submodule(name, Int8Linear(weight, layer.bias))


def _open(file: Path) -> Any:
    return safe_open(file, "pt")
