"""Every kind of event, a module for each subject. A stored field is never renamed or removed."""

from typing import Any, ClassVar

from rule_pool.records import Record

FORMAT = 2
"""The version of the payloads that this release writes, stored beside each."""

EVENT_TYPES: dict[str, type["Event"]] = {}


class Event(Record):
    type: ClassVar[str]

    def __init_subclass__(cls, *, name: str, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.type = name
        EVENT_TYPES[name] = cls
