"""A web page or a text that a Word file holds in place of paragraphs."""

from pathlib import Path

from rule_pool.documents.formats.losses import Losses
from rule_pool.documents.formats.markdown import escape_markdown
from rule_pool.documents.formats.word.package import SAVE_AGAIN
from rule_pool.system.errors import InputError


def is_word_file(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def embedded_markdown(name: str, data: bytes, where: Path, losses: Losses) -> str:
    from email import message_from_bytes, policy

    from rule_pool.documents.formats.html_to_markdown import html_to_markdown

    suffix = Path(name).suffix.lower()
    try:
        if suffix in (".mht", ".mhtml"):
            page = message_from_bytes(data, policy=policy.default).get_body(("html",))
            if page and isinstance(payload := page.get_payload(decode=True), bytes):
                return html_to_markdown(
                    payload.decode(page.get_content_charset("utf-8")), where, losses
                ).strip()
        elif suffix == ".txt":
            lines = (line.strip() for line in data.decode("utf-8-sig").splitlines())
            return "\n\n".join(escape_markdown(line) for line in lines if line)
        elif suffix in (".htm", ".html", ".xhtml") or data.lstrip().lower().startswith(
            (b"<html", b"<!doctype h")
        ):
            return html_to_markdown(data.decode("utf-8-sig"), where, losses).strip()
    except UnicodeError:
        pass
    raise InputError(
        f"Some of its text is in {Path(name).name}, which cannot be read.", where=where, hint=SAVE_AGAIN
    )
