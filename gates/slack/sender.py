"""Sending each notice once, across crashes and processes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from gates.slack.api import PASSING, SlackError, calling
from gates.slack.blocks import Message
from rule_pool.ledger.events.notices import Sending, Sent
from rule_pool.ledger.store import Ledger
from rule_pool.settings.approval import Slack

if TYPE_CHECKING:
    from slack_sdk import WebClient

_LARGEST_SNIPPET = 1_000_000  # bytes
_CLOCK_SKEW = timedelta(minutes=10)
# A card that was deleted, or left behind in a channel that is no longer used, will never take an update.
_GONE = ("message_not_found", "cant_update_message", "channel_not_found", "not_in_channel", "is_archived")


@dataclass(frozen=True)
class Sender:
    """For one notice, under the outbox's lock."""

    ledger: Ledger
    settings: Slack
    notice: str
    job: str = ""

    def post(self, message: Message, under: Sent | None = None) -> None:
        channel = under.channel if under else self.settings.channel
        marker, since = self._record_intent()

        if since and (found := self._posted(channel, marker, since)):
            return self._record(channel, found)
        first, *rest = message.blocks
        with self._calling_in(channel) as slack:
            posted = slack.chat_postMessage(
                channel=channel,
                text=message.text,
                blocks=[first | {"block_id": marker}, *rest],
                thread_ts=under.message if under else None,
                reply_broadcast=True if under else None,
                parse="none",
                unfurl_links=False,
                unfurl_media=False,
            )
        return self._record(posted["channel"], posted["ts"])

    def settle(self) -> None:
        """Find out whether an attempt arrived, for a message that is no longer worth sending."""
        self._record(self.settings.channel, self._posted(self.settings.channel, *self._record_intent()))

    def attach(self, files: Mapping[str, str], card: Sent) -> None:
        def thread(slack: "WebClient") -> Iterable[Any]:
            return slack.conversations_replies(channel=card.channel, ts=card.message)

        uploads = [_upload(name, text) for name, text in files.items() if text]
        _, tried = self._record_intent()
        if not (tried and self._find(thread, "files", "name", uploads[-1]["filename"])):
            with self._calling_in(card.channel) as slack:
                slack.files_upload_v2(file_uploads=uploads, channel=card.channel, thread_ts=card.message)
        self._record(card.channel, card.message)

    def replace(self, card: Sent, message: Message) -> None:
        """Repeating an update is harmless, so it needs no intent."""
        try:
            with calling(self.settings) as slack:
                slack.chat_update(
                    channel=card.channel,
                    ts=card.message,
                    text=message.text,
                    blocks=message.blocks,
                    parse="none",
                )
        except SlackError as error:
            if error.code not in _GONE:
                raise
        self._record(card.channel, card.message)

    @contextmanager
    def _calling_in(self, channel: str) -> Iterator["WebClient"]:
        """The loss of a channel that is no longer used is no outage, or it would hold back every notice."""
        try:
            with calling(self.settings) as slack:
                yield slack
        except SlackError as error:
            if error.code in _GONE and channel != self.settings.channel:
                raise SlackError(error.what, code="earlier_channel") from None
            raise

    def _record_intent(self) -> tuple[str, str]:
        """The notice's marker and, if there was an earlier attempt, the Slack time to search from."""
        key = f"sending/{self.notice}"
        if earlier := self.ledger.get(Sending, key):
            return earlier.event.marker, f"{(earlier.ts - _CLOCK_SKEW).timestamp():.6f}"
        self.ledger.append(Sending(notice=self.notice, marker=(marker := uuid4().hex)), job=self.job, key=key)
        return marker, ""

    def _posted(self, channel: str, marker: str, since: str) -> str:
        def history(slack: "WebClient") -> Iterable[Any]:
            return slack.conversations_history(channel=channel, oldest=since, limit=200)

        return self._find(history, "blocks", "block_id", marker)

    def _find(self, pages: Callable[["WebClient"], Iterable[Any]], parts: str, field: str, value: str) -> str:
        """The id of the message that has a block or a file with this value."""
        try:
            with calling(self.settings) as slack:
                for message in (message for page in pages(slack) for message in page.get("messages", ())):
                    if any(part.get(field) == value for part in message.get(parts, ())):
                        return str(message["ts"])
        except SlackError as error:
            # If the app may not read the channel, a second card is better than none.
            if error.code in PASSING:
                raise
        return ""

    def _record(self, channel: str, message: str) -> None:
        sent = Sent(notice=self.notice, channel=channel, message=message)
        self.ledger.append(sent, job=self.job, key=f"sent/{self.notice}")


def _upload(name: str, text: str) -> dict[str, str]:
    """A snippet is read in Slack itself. Left to guess, Slack may take a text for a file to download."""
    kind = {"snippet_type": "text"} if len(text.encode()) <= _LARGEST_SNIPPET else {}
    return {"filename": name, "content": text, **kind}
