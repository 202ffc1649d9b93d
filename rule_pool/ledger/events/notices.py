"""What people are told in Slack. Each notice has a name, and is sent once under it."""

from typing import Literal

from rule_pool.ledger.events import Event


class Drafted(Event, name="notice_drafted"):
    """A notice that follows from no other event, kept until Slack takes it."""

    notice: str
    title: str
    lines: tuple[str, ...]


class Sending(Event, name="notice_sending"):
    """The intent to send. One without a result is looked for in the channel before it is repeated."""

    notice: str
    marker: str
    """What the message can be recognised by."""


class Sent(Event, name="notice_sent"):
    notice: str
    channel: str
    message: str
    """Slack's id for the message, or for the card that it changed. Empty if it never arrived and is moot."""


class FatigueChanged(Event, name="fatigue_changed"):
    signal: str
    approver: str
    level: Literal["clear", "yellow", "red"]
    lines: tuple[str, ...] = ()
