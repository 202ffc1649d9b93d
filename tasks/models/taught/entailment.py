"""Asking an entailment model whether premises bear out hypotheses."""

from collections.abc import Sequence

from pydantic import ValidationError

from rule_pool.system.errors import ServiceError
from tasks.models.local.protocol import Entail, Scored, Scores
from tasks.models.model import Model

Pair = tuple[str, str]
"""A premise and a hypothesis."""

ENTAILED = 0.5
"""The odds from which a premise bears a hypothesis out."""


def entailment(model: Model, pairs: Sequence[Pair]) -> dict[Pair, Scores]:
    """One call. See `Scores.unread` for pairs that the model cannot read."""
    if not (unique := list(dict.fromkeys(pairs))):
        return {}
    place = {text: i for i, text in enumerate(dict.fromkeys(text for pair in unique for text in pair))}
    request = Entail(texts=tuple(place), pairs=tuple((place[p], place[h]) for p, h in unique))
    try:
        reply = Scored.model_validate_json(model.ask("score", request.model_dump_json()).text)
    except ValidationError as error:
        raise ServiceError("The reply holds no scores.", where=model.agent.model) from error
    return dict(zip(unique, reply.scores, strict=True))
