"""Validating what people type: forgiving of case and spaces, strict about meaning, clear when it fails."""

import difflib
import unicodedata
from datetime import date
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from rule_pool.records import Record, Risk
from rule_pool.system.errors import InputError

_MAY_HOLD_A_SECRET = {"api_key_env", "api_base", "options", "command", "verify", "withdraw"}


def fold_name(value: Any) -> Any:
    """The one form of a typed name, whatever its letter case, width, spacing or invisible characters."""
    if not isinstance(value, str):
        return value
    visible = (char for char in unicodedata.normalize("NFKC", value) if unicodedata.category(char) != "Cf")
    return " ".join("".join(visible).lower().split())


def parse_date(typed: str) -> date | None:
    try:
        return date.fromisoformat(typed.strip()) if typed.strip() else None
    except ValueError:
        raise InputError(f"{typed!r} is not a date.", hint="Write it as YYYY-MM-DD.") from None


def fold_keys(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    folded = {fold_name(key): value for key, value in data.items()}
    if len(folded) < len(data):
        raise ValueError("a key is given twice, in different letter cases")
    return folded


Name = Annotated[str, BeforeValidator(fold_name)]
"""A task type, domain, audience or agent, folded."""
T = TypeVar("T")
ByName = Annotated[dict[str, T], BeforeValidator(fold_keys)]
TypedRisk = Annotated[Risk, BeforeValidator(lambda value: str(value).strip().upper())]


class Section(Record):
    """A table of a file that people edit."""

    model_config = ConfigDict(str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, data: Any) -> Any:
        return fold_keys(data)


def explain(error: ValidationError, model: type[BaseModel]) -> tuple[tuple[Any, ...], str]:
    """The place and wording of the fault to mend first: a misspelt key comes before the key it leaves missing."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    location, message = fault["loc"], fault["msg"].removeprefix("Value error, ")
    key = ".".join(map(str, location))
    if fault["type"] == "extra_forbidden":
        close = difflib.get_close_matches(str(location[-1]), _keys(model), n=1)
        return location, f"Unknown key {key!r}. " + (f"Did you mean {close[0]!r}?" if close else "Remove it.")
    if fault["type"] == "missing":
        return location, f"{key!r} is missing. Add it."
    if fault["type"] == "tuple_type":
        message = "Input should be a list, in square brackets"
    if fault["type"] != "value_error" and not _MAY_HOLD_A_SECRET.intersection(location):
        message = f"{message}, not {fault['input']!r:.60}"
    return location, f"{key}: {message}." if key else f"{message}."


def _keys(annotation: Any) -> set[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        own = {field.alias or name for name, field in fields.items()}
        return own.union(*(_keys(field.annotation) for field in fields.values()))
    return set().union(*map(_keys, get_args(annotation)))
