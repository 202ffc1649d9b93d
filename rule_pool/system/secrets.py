"""Keeping secrets out of messages that quote a provider, a database or a command."""

import os
import re
from collections.abc import Sequence

_SECRET_NAME = re.compile(r"(?i)(key|token|secret|password|auth_string|credentials)(_id)?$")
_URL_PASSWORD = re.compile(r"(://[^/\s:@]*:)[^/\s]+@")
_SECRET_ARGUMENT = re.compile(r"(?i)(?:key|token|secret|password|auth|authorization)[=: ]+(?:Bearer )?(\S+)")
_SHORTEST = 6  # anything shorter would blot out ordinary words


def redact(text: str, *also: str | None) -> str:
    secrets = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    for secret in sorted([*secrets, *filter(None, also)], key=len, reverse=True):
        if len(secret.strip()) >= _SHORTEST:
            text = text.replace(secret.strip(), "[secret]")
    return _URL_PASSWORD.sub(r"\1[secret]@", text)


def given_to(command: Sequence[str]) -> list[str]:
    """The arguments that look like secrets, as in `--token abc` or `Authorization: Bearer abc`."""
    return _SECRET_ARGUMENT.findall(" ".join(command))
