"""Reading a model's JSON, and asking once more when a reply cannot be used."""

import json
import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, Literal, Self, TypeVar, get_origin

from pydantic import BaseModel, ValidationInfo, field_validator

from rule_pool.ledger.events.calls import Reply
from rule_pool.system.errors import RuleproofError
from tasks.models.model import BudgetSpentError, Model

Asked = TypeVar("Asked")
Answer = TypeVar("Answer")

_FAULTS_TOLD = 5
_HOPELESS = 2  # questions in a row, each asked alone, whose replies ran out
_CUT_OFF = "the reply was cut off"
_THOUGHT = re.compile(r"(?is)<(think|thinking|reasoning|analysis)>.*?(?:</\1>|\Z)")


class UnusableReplyError(RuleproofError):
    """Says what was wrong, in words for the model and for the contract."""


class _TooManyError(Exception):
    """The reply ran out, and the same questions would run out again."""


class Item(BaseModel, str_strip_whitespace=True):
    """One entry of a reply. A word of choice may come in any case, and null, false or [] may stand for no words."""

    @field_validator("*", mode="before")
    @classmethod
    def _tidied(cls, value: Any, info: ValidationInfo) -> Any:
        field = cls.model_fields[info.field_name or ""]
        if get_origin(field.annotation) is Literal:
            return str(value).strip().lower()
        return "" if field.default == "" and not value else value

    @classmethod
    def sole(cls, items: Sequence[Any], fault: str) -> Self:
        try:
            (item,) = items
            return cls.model_validate(item)
        except ValueError:
            raise UnusableReplyError(fault) from None


def ask_and_repair(
    model: Model,
    purpose: str,
    prompt: Callable[[str], str],
    read: Callable[[Reply], Answer],
    schema: type[BaseModel] | None = None,
) -> Answer:
    """One call, and one more if `read` finds the reply unusable. `prompt` is then told the fault."""
    try:
        return read(model.ask(purpose, prompt(""), schema=schema))
    except UnusableReplyError as unusable:
        fault = str(unusable)
    return read(model.ask(f"{purpose} again", prompt(fault), schema=schema))


def ask_about_each(
    model: Model,
    purpose: str,
    schema: type[BaseModel],
    asked: Sequence[Asked],
    *,
    prompt: Callable[[Sequence[Asked], str], str],
    read: Callable[[Asked, Sequence[Any]], Answer],
    unknown: Callable[[Asked, str], Answer],
    group: Callable[[Sequence[Asked], list[Any]], list[list[Any]]] = lambda asked, items: (
        [items] * len(asked)
    ),
) -> list[Answer]:
    """Many questions in one call. The repair asks only those left open, and `unknown` answers any still left.

    When a reply runs out, half as many are asked at a time.
    `group` says which of a reply's items each question is to `read`.
    """
    (key,) = schema.model_fields
    left = dict(enumerate(asked))
    batch: dict[int, Asked] = {}
    settled: dict[int, Answer] = {}
    faults: dict[int, str] = {}
    size, ran_out = len(asked), 0

    def settle(reply: Reply) -> None:
        faults.clear()
        if reply.finish == "length" and len(batch) > 1:
            raise _TooManyError
        for at, own in zip(list(batch), group(list(batch.values()), entries(reply, key)), strict=True):
            try:
                settled[at] = read(batch[at], own)
                del batch[at], left[at]
            except UnusableReplyError as unusable:
                faults[at] = str(unusable)
        if faults:
            raise UnusableReplyError("; ".join(list(dict.fromkeys(faults.values()))[:_FAULTS_TOLD]))

    while batch := dict(islice(left.items(), size)):
        try:
            ask_and_repair(model, purpose, lambda fault: prompt(list(batch.values()), fault), settle, schema)
            ran_out = 0
        except _TooManyError:
            size = (len(batch) + 1) // 2
        except BudgetSpentError as spent:
            settled |= {at: unknown(left.pop(at), spent.what) for at in list(left)}
        except UnusableReplyError as unusable:
            ran_out = ran_out + 1 if str(unusable) == _CUT_OFF else 0
            lost = list(left if ran_out == _HOPELESS else batch)
            settled |= {at: unknown(left.pop(at), faults.get(at, str(unusable))) for at in lost}
    return [settled[at] for at in range(len(asked))]


def group_by_number(items: Sequence[Any], key: str, count: int) -> list[list[Any]]:
    """The items for each of the numbers from 1. One number out of place puts all the others in doubt."""
    groups: dict[str, list[Any]] = {str(number): [] for number in range(1, count + 1)}
    for item in (item for item in items if isinstance(item, dict)):
        if (number := str(item.get(key)).lower().removeprefix(key).strip()) not in groups:
            raise UnusableReplyError(f"the reply did not keep to the {key}s' numbers, from 1 to {count}")
        groups[number].append(item | {key: int(number)})
    return list(groups.values())


def check_finished(reply: Reply) -> None:
    if reply.finish != "stop":
        raise UnusableReplyError(_CUT_OFF if reply.finish == "length" else "the model refused")


def entries(reply: Reply, key: str) -> list[Any]:
    """The items of every `{key: [...]}` in the reply. Taking only the first would let an aside win."""
    check_finished(reply)
    text = _THOUGHT.sub("", reply.text)
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
    found, position = [], 0
    while (position := text.find("{", position)) >= 0:
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            position += 1
            continue
        if isinstance(value.get(key), list):
            found.append(value[key])
    if not found or len(found) < len(re.findall(rf'(?<!\\)"{key}"\s*:', text)):
        raise UnusableReplyError("the reply was not the JSON asked for")
    return [item for items in found for item in items]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise ValueError("a key is repeated")
    json.dumps(value, ensure_ascii=False).encode()  # half of a surrogate pair could not be stored
    return value
