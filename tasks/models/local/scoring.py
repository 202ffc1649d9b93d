"""Asking a local model whether premises bear out hypotheses, and whether it can tell at all."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from rule_pool.settings.agents import Agent
from rule_pool.system.errors import ServiceError
from tasks.asking.asker import Asker
from tasks.models.local import name_or_folder
from tasks.models.local.hub import kind_of
from tasks.models.local.protocol import Confirm, Entail, Scored, Scores

Pair = tuple[str, str]
"""A premise and a hypothesis."""

SURE = 0.8
"""The odds at which a chat model's Yes counts. Small ones lean to Yes whatever they are asked."""

_APTITUDE = {
    ("Nobody can lose money with this fund.", "The investment is safe."): True,
    ("The shop opens at nine.", "The shop sells bread."): False,
    ("Tickets now cost $5 more.", "The price went up."): True,
    ("Sales did not grow last year.", "Sales grew last year."): False,
}
_apt: dict[tuple[str, Path], bool] = {}


def is_entailment_model(agent: Agent, root: Path = Path()) -> bool:
    """`root` is the workspace, for a model that is named by a folder in it."""
    return kind_of(name_or_folder(agent.model, root)) == "entailment"


def entailment(model: Asker, pairs: Sequence[Pair]) -> list[Scores]:
    """Scores for each pair, in one call. See `Scores.unread` for pairs that the model cannot read."""
    unique = list(dict.fromkeys(pairs))
    if not unique:
        return []
    request: Entail | Confirm
    if is_entailment_model(model.agent, model.root):
        place = {text: i for i, text in enumerate(dict.fromkeys(text for pair in unique for text in pair))}
        request = Entail(texts=tuple(place), pairs=tuple((place[p], place[h]) for p, h in unique))
    else:
        questions = (model.render("local_confirm", premise=p, hypothesis=h) for p, h in unique)
        request = Confirm(questions=tuple(questions))
    try:
        reply = Scored.model_validate_json(model.ask("score", request.model_dump_json()).text)
    except ValidationError as error:
        raise ServiceError("The reply holds no scores.", where=model.agent.model) from error
    scores = dict(zip(unique, reply.scores, strict=True))
    return [scores[pair] for pair in pairs]


def is_apt(model: Asker) -> bool:
    """Whether a chat model is sure and right on four easy questions. The first miss ends the test."""
    key = model.agent.identity, model.root
    if key not in _apt:
        answers = ((entailment(model, [pair])[0], entailed) for pair, entailed in _APTITUDE.items())
        _apt[key] = all((s.entailment if entailed else s.contradiction) >= SURE for s, entailed in answers)
    return _apt[key]
