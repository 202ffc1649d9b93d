"""The kinds of detector, told apart by the key that names each."""

from typing import Annotated, Any, get_args

from pydantic import BeforeValidator
from pydantic.alias_generators import to_snake

from rule_pool.detectors.base import Check
from rule_pool.detectors.forbid import Forbid
from rule_pool.detectors.forbid_pattern import ForbidPattern
from rule_pool.detectors.length import Length
from rule_pool.detectors.links import Links
from rule_pool.detectors.replace import Replace
from rule_pool.detectors.require_pattern import RequirePattern
from rule_pool.detectors.require_sections import RequireSections
from rule_pool.detectors.sources import Sources
from rule_pool.detectors.spelling import Spelling
from rule_pool.detectors.style import Style
from rule_pool.system.validation import fold_name

_Kind = (
    Forbid
    | Replace
    | ForbidPattern
    | RequirePattern
    | Length
    | Links
    | RequireSections
    | Sources
    | Spelling
    | Style
)
KINDS: dict[str, type[Check]] = {to_snake(kind.__name__): kind for kind in get_args(_Kind)}


def read_detector(data: Any) -> Check:
    if isinstance(data, Check):
        return data
    keys = list(map(fold_name, data)) if isinstance(data, dict) else []
    named = [key for key in keys if key in KINDS]
    if len(named) > 1:
        raise ValueError(f"{' and '.join(named)} are separate detectors. Start each with its own dash")
    if not named:
        raise ValueError(f"{(keys or [data])[0]!r:.60} is not a detector. Use one of {', '.join(KINDS)}")
    return KINDS[named[0]].model_validate(data)


Detector = Annotated[_Kind, BeforeValidator(read_detector)]
