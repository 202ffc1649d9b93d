"""Reaching Slack's Web API, and telling an outage from the refusal of one message."""

import logging
import os
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.client import HTTPException
from typing import TYPE_CHECKING

from rule_pool.settings.approval import Slack
from rule_pool.system.errors import ServiceError
from rule_pool.system.secrets import redact

if TYPE_CHECKING:
    from slack_sdk import WebClient

BOT_TOKEN, APP_TOKEN = "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"

log = logging.getLogger("ruleproof.slack")
# The SDK logs every failed attempt, and we report an outage once.
SDK_LOG = logging.Logger("slack_sdk", logging.CRITICAL)

TIMEOUT = 5
_LONGEST_PAUSE = 60
_NEW_TOKEN = "Copy the token again from the app's settings."
# The errors that every other message would meet too, and how to mend each.
_OUTAGES = {
    "invalid_auth": _NEW_TOKEN,
    "not_authed": _NEW_TOKEN,
    "token_revoked": _NEW_TOKEN,
    "token_expired": _NEW_TOKEN,
    "account_inactive": "Install the app again.",
    "not_allowed_token_type": f"{BOT_TOKEN} starts with xoxb-, and {APP_TOKEN} with xapp-.",
    "channel_not_found": "Set [slack] channel to the channel's id, and invite the app to it.",
    "not_in_channel": "Type `/invite @Ruleproof` in the channel.",
    "is_archived": "Choose another channel.",
}
PASSING = ("", "internal_error", "fatal_error", "service_unavailable")
"""The errors that say nothing of the call itself. No code means that Slack was not reached."""


class SlackError(ServiceError):
    def __init__(self, what: str, *, hint: str = "", code: str = "", retry_after: float = 0) -> None:
        super().__init__(redact(what), hint=hint)
        self.code, self.retry_after = code, retry_after

    @property
    def outage(self) -> bool:
        """Otherwise Slack is working, and refused this one call."""
        return self.code in (*PASSING, *_OUTAGES)

    def pause(self, failures: int) -> float:
        """Seconds to wait after this many failures in a row."""
        return self.retry_after or min(2.0 ** min(failures - 1, 10), _LONGEST_PAUSE)


def token(name: str) -> str:
    value = os.environ.get(name, "").strip()
    if not re.fullmatch(r"[!-~]+", value):  # anything else cannot go in a header
        fault = "is not a token" if value else "is not set"
        raise SlackError(f"{name} {fault}.", hint="Copy it from the Slack app's settings.")
    return value


@cache
def _trust() -> ssl.SSLContext:
    """The system's certificates, and certifi's too: python.org's Python for macOS finds none of its own."""
    import certifi

    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


@contextmanager
def calling(settings: Slack) -> Iterator["WebClient"]:
    """The bot's client. Whatever goes wrong with a call is raised as a `SlackError`."""
    from slack_sdk import WebClient
    from slack_sdk.errors import SlackApiError, SlackClientError

    try:
        # No retries: after a dropped connection the SDK would send a message a second time.
        yield WebClient(
            token(BOT_TOKEN), settings.api_url, TIMEOUT, ssl=_trust(), logger=SDK_LOG, retry_handlers=[]
        )
    except SlackApiError as error:
        response = error.response
        if response.status_code == 429:
            seconds = str(response.headers.get("Retry-After"))
            wait = int(seconds) if seconds.isdecimal() else 0
            raise SlackError("Slack asks for fewer calls.", retry_after=wait) from None
        if response.status_code != 200:
            raise SlackError(f"Slack answered with HTTP status {response.status_code}.") from None
        code = str(response.get("error"))[:200]
        raise SlackError(f"Slack answered {code}.", code=code, hint=_OUTAGES.get(code, "")) from None
    except (SlackClientError, HTTPException, OSError) as error:
        raise SlackError(f"Slack cannot be reached: {error}.") from None
