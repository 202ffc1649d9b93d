"""A web page's own styles, as far as they bear on its meaning."""

import re
from contextlib import suppress

from bs4 import BeautifulSoup, Tag

Style = dict[str, str]

_DECLARATION = re.compile(r"(?<![\w-])([\w-]++)\s*+:([^;]*+)")
_SIMPLE = re.compile(r"\w*(?:\.[\w-]+)?|#[\w-]+")
_MOST_SEARCHES = 50


class Sheet:
    """Rules for a tag, a class or an id, and any other rule that strikes text out, raises or lowers it."""

    def __init__(self, page: BeautifulSoup) -> None:
        self._rules: dict[str, Style] = {}
        css = re.sub(r"(?s)/\*.*?(?:\*/|\Z)|<!--", "", " ".join(str(each.string) for each in page("style")))
        is_conditional, shown = False, set()
        for rule in css.split("}"):
            selectors, opened, declared = rule.rpartition("{")
            is_conditional = bool(opened) and (is_conditional or "{" in selectors)  # inside @media
            style = _declarations(declared)
            if style.get("display", "none") != "none":
                shown |= set(re.findall(r"[.#][\w-]+", selectors))
            for selector in () if is_conditional else selectors.rpartition(";")[2].split(","):
                self._rules.setdefault(selector.strip(), {}).update(style)
        for selector in shown & self._rules.keys():  # such as a tab that is shown when it is chosen
            self._rules[selector].pop("display", None)
        self._found = _searched(page, self._rules)
        self._fonts: dict[int, str] = {}

    def style_of(self, tag: Tag) -> Style:
        """Ask from the outside in, since a tag takes its font from the one around it."""
        classes = [f".{name}" for name in tag.get_attribute_list("class")]
        style: Style = {}
        for selector in (tag.name, *classes, *(tag.name + name for name in classes), f"#{tag.get('id')}"):
            style |= self._rules.get(selector, {})
        style |= self._found.get(id(tag), {}) | _declarations(str(tag.get("style", "")))
        font = str(tag.get("face") or style.get("font-family") or self._fonts.get(id(tag.parent), ""))
        self._fonts[id(tag)] = font
        return style | {"font-family": font}


def _searched(page: BeautifulSoup, rules: dict[str, Style]) -> dict[int, Style]:
    """What rules such as `.price .old` say of each tag, by its identity. Each takes a search of the page."""
    telling = [
        (selector, kept)
        for selector, style in rules.items()
        if not _SIMPLE.fullmatch(selector)
        and (
            kept := {name: to for name, to in style.items() if to in ("super", "sub") or "line-through" in to}
        )
    ]
    found: dict[int, Style] = {}
    for selector, style in telling[:_MOST_SEARCHES]:
        with suppress(
            page.css.api.SelectorSyntaxError, NotImplementedError
        ):  # such as `::before`, which is no tag
            for tag in page.select(selector):
                found.setdefault(id(tag), {}).update(style)
    return found


def _declarations(css: str) -> Style:
    return {name: set_to.partition("!")[0].strip() for name, set_to in _DECLARATION.findall(css.lower())}
