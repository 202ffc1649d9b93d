"""HTML as Markdown, for a draft or the library. markdownify does it, except where it would change the meaning."""

import re
import warnings
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString
from markdownify import ATX, MarkdownConverter

from rule_pool.documents.formats.formatting import Emphasis, Position, marks_for, shifted, with_numbers_kept
from rule_pool.documents.formats.html_page import simplify
from rule_pool.documents.formats.losses import Losses
from rule_pool.documents.formats.markdown import escape_markdown
from rule_pool.system.errors import InputError


def html_to_markdown(source: str, where: object, losses: Losses | None = None) -> str:
    # A browser takes a stray `<![` for a comment, where the parser would give up.
    source = re.sub(r"(?i)<!\[(?!CDATA\[)", "<!?[", source)
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):  # advice for programmers
        page = BeautifulSoup(source, "html.parser")
    converter = _Converter(heading_style=ATX, bullets="-", escape_misc=False, table_infer_header=True)
    try:
        simplify(page, losses)
        return with_numbers_kept(converter.convert_soup(page).strip()) + "\n"
    except RecursionError:
        raise InputError(
            "Its tags are nested too deeply.", where=where, hint="Save it as Markdown."
        ) from None


class _Converter(MarkdownConverter):
    def convert_allowance(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n<!--{element['text']}-->\n\n"

    def convert_label_(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return text.replace(".", r"\.") if text[:1].isdigit() else text  # or Markdown would count for itself

    def convert_strong(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return _emphasised("strong", element, text, parent_tags)

    def convert_em(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return _emphasised("em", element, text, parent_tags)

    def convert_del(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return _emphasised("del", element, text, parent_tags)

    def convert_sup(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return _shifted("sup", text, parent_tags)

    def convert_sub(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return _shifted("sub", text, parent_tags)

    def convert_br(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        """On one line, a cell's `10` and `200` would read as one figure."""
        if "pre" in parent_tags:
            return "\n"
        if parent_tags & {"td", "th"}:
            return "<br>"
        return " " if "_inline" in parent_tags else "  \n"

    def convert_pre(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        fence = "`" * max(3, *(len(ticks) + 1 for ticks in re.findall("`*", text)))
        code = text.strip("\n").rstrip()
        return f"\n\n{fence}\n{code}\n{fence}\n\n" if code else ""

    def convert_img(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        alt = escape_markdown(" ".join(str(element.get("alt", "")).split()))
        return f"![{alt}]({quote(str(element.get('src', '')), safe=':/?#@!$&*+,;=%')})"

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return "\n".join(map(escape_markdown, text.split("\n")))

    def process_text(self, element: NavigableString, parent_tags: set[str]) -> str:
        text: str = super().process_text(element, parent_tags)  # type: ignore[misc]
        if "_noformat" in parent_tags:
            return text.replace("|", r"\|") if parent_tags & {"td", "th"} else text
        if text.endswith("!") and getattr(element.next_sibling, "name", "") == "a":
            return text[:-1] + r"\!"  # it would make a picture of the link
        return text


def _emphasised(emphasis: Emphasis, element: Tag, text: str, parent_tags: set[str]) -> str:
    inner = text.strip()
    if not inner or parent_tags & {"_noformat", emphasis}:
        return text
    if "\n\n" in inner:  # marks end with their paragraph
        return f"\n\n<del>\n\n{inner}\n\n</del>\n\n" if emphasis == "del" else text
    lead, trail = text[: text.index(inner)], text[len(text.rstrip()) :]
    before = lead or _neighbour(element, "previous_sibling")[-1:]
    after = trail or _neighbour(element, "next_sibling")[:1]
    opening, closing = marks_for(emphasis, before, inner, after)
    return f"{lead}{opening}{inner}{closing}{trail}"


def _neighbour(element: Tag, side: str) -> str:
    """The text on that side. Another tag may begin or end with a mark, so it counts as one."""
    while (beside := getattr(element, side)) is None and element.parent and element.parent.name == "span":
        element = element.parent
    return "*" if isinstance(beside, Tag) else str(beside or "")


def _shifted(position: Position, text: str, parent_tags: set[str]) -> str:
    characters = shifted(re.sub(r"^\\", "", text), position)
    if characters is None and "_noformat" not in parent_tags:
        return f"<{position}>{text}</{position}>"
    return characters or text
