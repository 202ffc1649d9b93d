"""HTML as Markdown, for a job's draft and for the library."""

from bs4 import BeautifulSoup, Comment
from markdownify import ATX, MarkdownConverter

from rule_pool.documents.markdown import escape_markdown
from rule_pool.errors import InputError


def html_to_markdown(source: str, where: object) -> str:
    page = BeautifulSoup(source, "html.parser")
    if title := page.find("title"):
        # The title becomes the heading of a page that has none.
        title.name = "template" if page.find("h1") else "h1"
    for unseen in page.find_all("template"):
        unseen.decompose()
    allowances = page.find_all(string=lambda text: isinstance(text, Comment) and "ruleproof" in text.lower())
    for comment in allowances:
        comment.replace_with(page.new_tag("allowance", attrs={"text": str(comment)}))
    converter = _Converter(heading_style=ATX, bullets="-", escape_misc=False, table_infer_header=True)
    try:
        return converter.convert_soup(page).strip() + "\n"
    except RecursionError:
        raise InputError(
            "Its tags are nested too deeply.", where=where, hint="Save it as Markdown."
        ) from None


class _Converter(MarkdownConverter):
    def convert_allowance(self, element: dict[str, str], text: str, parent_tags: set[str]) -> str:
        return f"\n\n<!--{element['text']}-->\n\n"

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return escape_markdown(text)
