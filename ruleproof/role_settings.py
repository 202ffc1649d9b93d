"""The starter's settings, with the writer and the reviewer that `init` was given."""

import re

import tomlkit

from rule_pool.settings.agents import infer_family
from rule_pool.system.errors import InputError
from tasks.models.catalogue import SUGGESTED


def with_models(starter: str, writer: str, reviewer: str) -> str:
    """Each is a model or a provider's name. A role that is given neither keeps the starter's local model."""
    settings = tomlkit.parse(starter)
    agents, roles = settings["agents"], settings["roles"]["default"]
    models = {
        role: _model(typed) if typed.strip() else agents[roles[role]]["model"]
        for role, typed in (("writer", writer), ("reviewer", reviewer))
    }
    if (family := infer_family(models["writer"])) == infer_family(models["reviewer"]):
        what = f"The writer and the reviewer are both of the {family} family, and share its blind spots."
        raise InputError(what, hint="Choose one of another family.")
    replaced = {role: model for role, model in models.items() if model != agents[roles[role]]["model"]}
    for role in replaced:  # all first, as a new agent may take the name of the other role's old one
        del agents[roles[role]]
    for role, model in replaced.items():
        roles[role] = infer_family(model)
        agents[roles[role]] = tomlkit.table().add("model", model).add(tomlkit.nl())
    if not models["writer"].startswith("local/"):
        del settings["pipeline"]["explained_rules"]
        if not settings["pipeline"]:
            del settings["pipeline"]
    if any(model.startswith("local/") for model in models.values()):
        return tomlkit.dumps(settings)
    # Then nothing else needs torch, so the embedder is only offered.
    return re.sub(r"(?m)^embedder = ", r"# \g<0>", re.sub(r"\A(#.*\n)+", "", tomlkit.dumps(settings)))


def _model(typed: str) -> str:
    model = SUGGESTED.get(typed.strip().lower(), typed.strip())
    if "/" not in model:
        hint = f"Write provider/name, or one of {', '.join(SUGGESTED)}."
        raise InputError(f"{typed!r} names no provider.", hint=hint)
    if not infer_family(model):
        hint = "Run init without it, then add it to ruleproof.toml with a `family` line."
        raise InputError(f"The name {model!r} does not tell the model's family.", hint=hint)
    return model
