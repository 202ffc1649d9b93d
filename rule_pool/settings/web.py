"""Where the review page is served, and how long a sign-in lasts."""

import re
from typing import Self

from pydantic import Field, field_validator, model_validator

from rule_pool.system.validation import Section

LOOPBACK = "127.0.0.1"


class Web(Section):
    host: str = LOOPBACK
    port: int | None = Field(None, ge=1, le=65535)
    url: str = ""
    """The address at which people reach it, when that is not the one that it listens on."""
    link_hours: float = Field(24, gt=0, le=24 * 30)
    sign_in_days: float = Field(30, gt=0, le=365)

    @field_validator("url")
    @classmethod
    def _as_a_browser_names_it(cls, url: str) -> str:
        url = re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", url.lower().rstrip("/"))
        if url and not re.fullmatch(r"https?://[a-z0-9.-]+(:\d+)?", url):
            raise ValueError('write it as "https://review.example.com", with no path')
        return url

    @model_validator(mode="after")
    def _has_an_address(self) -> Self:
        if self.host != LOOPBACK and not self.url:
            raise ValueError("to listen beyond this machine, set url to the address that people will use")
        return self
