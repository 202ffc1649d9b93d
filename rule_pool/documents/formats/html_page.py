"""A web page, rewritten in the few tags that have a Markdown form. What has none is noted as lost."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from bs4 import BeautifulSoup, Comment, Tag
from bs4.element import PageElement, PreformattedString

from rule_pool.documents.formats.formatting import UNKNOWN, in_font, is_a_mark
from rule_pool.documents.formats.html_styles import Sheet, Style
from rule_pool.documents.formats.list_numbers import spell
from rule_pool.documents.formats.losses import Loss, Losses

_BLOCKS = (
    "address aside center details dialog fieldset figure footer form header legend main nav noscript option "
    "summary text dl dt dd"  # CommonMark has no definitions, and would take their indent for code
)
_RENAMED = {"b": "strong", "i": "em", "s": "del", "strike": "del", "tt": "code"} | dict.fromkeys(
    _BLOCKS.split(), "div"
)
_COUNTERS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_COUNTERS |= {
    f"{case}-{name}": case + format
    for case in ("lower", "upper")
    for name, format in (("alpha", "Letter"), ("latin", "Letter"), ("roman", "Roman"))
}
_ENDED_BY_THE_NEXT = (
    (("li",), ("ul", "ol")),
    (("dt", "dd"), ("dl",)),
    (("thead", "tbody", "tfoot"), ("table",)),
    (("tr",), ("table",)),
    (("td", "th"), ("table",)),
    (("p",), ("div", "li", "td", "blockquote")),
)
"""Tags whose end HTML lets one leave out, and the tags inside which they begin afresh."""
_HOLDS_BLOCKS = ["p", "div", "li", "td", "th", "dd", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"]
_WIDEST_TABLE = 100


def simplify(page: BeautifulSoup, losses: Losses | None) -> None:
    """With no `losses` to tell of it, as for the library, hidden text is kept: a click may show it."""
    sheet, noted = Sheet(page), losses or Losses()
    if title := next((each for each in page.find_all("title") if not each.find_parent("svg")), None):
        # The title becomes the heading of a page that has none.
        title.name = "template" if page.find("h1") else "h1"
    for mark in page.find_all(string=lambda text: isinstance(text, PreformattedString)):
        if isinstance(mark, Comment) and "ruleproof" in mark.lower():
            mark.replace_with(page.new_tag("allowance", attrs={"text": str(mark)}))
        else:
            mark.extract()
    _close_implied(page)
    if linked := page.find("link", rel="stylesheet"):
        noted.add(Loss.STYLES, str(linked.get("href", "")))
    for tag in page.find_all():
        if tag.decomposed:
            continue
        style = sheet.style_of(tag)
        if tag.name == "template":
            tag.decompose()
        elif losses and _is_hidden(tag, style):
            if words := tag.get_text().strip():
                losses.add(Loss.HIDDEN, words)
            tag.decompose()
        elif losses and _is_a_margin(tag, style):
            losses.add(Loss.MARGINS, tag.get_text(" "))
            tag.decompose()
        else:
            _note_what_is_lost(tag, noted)
            _rewrite(page, tag, style, noted)
    for table in page.find_all("table"):
        _leave_only_rows(page, table)
    _join_texts(page)


def _leave_only_rows(page: BeautifulSoup, table: Tag) -> None:
    """markdownify finds the head by a row's neighbours. A caption, and whatever else is left, goes above."""
    places = {"thead": -1, "tfoot": 1}
    in_order = sorted(
        table.find_all("tr"), key=lambda row: places.get(row.parent.name if row.parent else "", 0)
    )
    rows, above = [row.extract() for row in in_order], page.new_tag("div")
    above.extend(list(table.contents))
    table.insert_before(above)
    table.extend(rows)


def _join_texts(page: BeautifulSoup) -> None:
    """What needs escaping depends on its neighbours: `<span>-</span> 5°C` must not become a bullet."""
    for tag in reversed([page, *page.find_all()]):
        if any(getattr(child, "name", "") in ("span", "font") for child in tag.contents):
            children: list[PageElement] = []
            while tag.contents:
                child = tag.contents[0].extract(0)
                children += (
                    list(child.children)
                    if isinstance(child, Tag) and child.name in ("span", "font")
                    else [child]
                )
            for is_tag, group in groupby(children, lambda child: isinstance(child, Tag)):
                parts = list(group)
                tag.extend(parts if is_tag else ["".join(map(str, parts))])


def _close_implied(page: BeautifulSoup) -> None:
    """The parser takes `<li>a<li>b` for an item inside an item."""
    for names, containers in _ENDED_BY_THE_NEXT:
        for tag in page.find_all(names):
            around = next((each for each in tag.parents if each.name in (*names, *containers)), None)
            if around and around.name in names:
                around.insert_after(tag, *tag.next_siblings)
    for inner in page.find_all(["ol", "ul"]):  # editors put a list's sublist beside its item
        if inner.parent and inner.parent.name in ("ol", "ul") and (item := inner.find_previous_sibling("li")):
            item.append(inner)


def _is_hidden(tag: Tag, style: Style) -> bool:
    is_hidden = (
        tag.has_attr("hidden") or style.get("display") == "none" or style.get("visibility") == "hidden"
    )
    return is_hidden and tag.name not in ("html", "body")  # a script shows these once the page has loaded


def _is_a_margin(tag: Tag, style: Style) -> bool:
    """A printed page's header or footer, as Word and LibreOffice save it."""
    named = (style.get("mso-element"), tag.get("title"), tag.get("type"))
    return tag.name == "div" and any(str(name).lower() in ("header", "footer") for name in named)


def _note_what_is_lost(tag: Tag, losses: Losses) -> None:
    source = str(tag.get("src") or tag.get("data") or "")
    if tag.name == "img" and not source.startswith(("http:", "https:", "data:", "//")):
        losses.add(Loss.PICTURE_FILES, source)
    elif tag.name in ("svg", "canvas") and tag.get("aria-hidden") != "true":
        losses.add(Loss.PICTURES, tag.get_text(" "))
    elif tag.name in ("iframe", "object", "embed", "audio"):
        losses.add(Loss.OBJECTS, source)
    elif tag.name == "math":
        losses.add(Loss.EQUATIONS)
    elif tag.name in ("u", "ins", "mark") or (tag.name in ("span", "font") and _is_coloured(tag)):
        losses.add(Loss.MARKING, tag.get_text())


def _is_coloured(tag: Tag) -> bool:
    """Or underlined, by its own attributes. Code and links are so by custom."""
    own = f"{tag.get('style', '')}".lower()
    is_marked = tag.has_attr("color") or any(word in own for word in ("color", "background", "underline"))
    return is_marked and not tag.find_parent(["a", "pre", "code"])


def _rewrite(page: BeautifulSoup, tag: Tag, style: Style, losses: Losses) -> None:
    tag.name = _RENAMED.get(tag.name, tag.name)
    if tag.name == "a" and tag.has_attr("href"):
        tag["href"] = quote(str(tag["href"]).strip(), safe=":/?#@!$&*+,;=%")
    elif tag.name == "input" and tag.get("type") in ("checkbox", "radio"):
        tag.append("☒" if tag.has_attr("checked") else "☐")
    elif tag.name == "input" and tag.get("type") not in ("hidden", "password") and tag.get("value"):
        tag.append(f" {tag['value']} ")
    elif tag.name == "button":
        tag.insert(0, " ")
        tag.append(" ")
    elif tag.name == "span" and style.get("display") in ("block", "flex", "list-item"):
        tag.name = "div"
    elif tag.name == "rt" and not tag.find_previous_sibling("rp"):
        tag.insert(0, "(")
        tag.append(")")
    elif tag.name == "ol":
        _label_items(page, tag, style)
    elif tag.name == "table":
        _square(page, tag, losses)
    elif tag.name in ("msup", "msub", "msubsup", "mfrac", "msqrt", "mroot", "annotation"):
        _write_on_one_line(page, tag)
    if tag.name == "strong" and style.get("font-weight") in ("normal", "400"):
        tag.name = "span"  # Google Docs puts this around whatever is copied from it
    font = style.get("font-family", "").partition(",")[0].strip("'\" ")
    for text in tag.find_all(string=True, recursive=False) if font else ():
        if (shown := in_font(str(text), font)) != text:
            text.replace_with(shown)
            if UNKNOWN in shown:
                losses.add(Loss.SYMBOLS, font)
    implied = list(_implied_tags(tag, style))
    if (tag.name == "del" or "del" in implied) and tag.find(_HOLDS_BLOCKS):  # marks cannot go around blocks
        tag.name = "div" if tag.name == "del" else tag.name
        for text in tag.find_all(string=re.compile(r"\S")):
            text.wrap(page.new_tag("del"))
        return
    for name in implied if tag.name not in ("table", "tbody", "tr", "ul", "ol") else ():
        if name != tag.name:
            inner = page.new_tag(name)
            inner.extend(list(tag.contents))
            tag.append(inner)


def _implied_tags(tag: Tag, style: Style) -> Iterator[str]:
    if "line-through" in style.get("text-decoration", "") + style.get("text-decoration-line", ""):
        yield "del"
    if position := {"super": "sup", "sub": "sub"}.get(style.get("vertical-align", "")):
        yield position
    elif tag.name == "span" and (moved := _moved(style)) and is_a_mark(tag.get_text()):
        yield moved


def _moved(style: Style) -> str:
    """Where text that was set off the line by hand stands."""
    aligned = style.get("vertical-align", "")
    top = style.get("top", "") if style.get("position") == "relative" else ""
    if aligned in ("top", "text-top") or re.match(r"[0.]*[1-9]", aligned) or re.match(r"-[0.]*[1-9]", top):
        return "sup"
    return "sub" if re.match(r"-[0.]*[1-9]", aligned) else ""


def _label_items(page: BeautifulSoup, items: Tag, style: Style) -> None:
    """Markdown only counts upwards, in digits. Any other list becomes paragraphs that keep their labels."""
    named = style.get("list-style-type") or style.get("list-style") or str(items.get("type"))
    format, own = _COUNTERS.get(named, "decimal"), items.find_all("li", recursive=False)
    step = -1 if items.has_attr("reversed") else 1
    number = _number(items, "start", len(own) if step < 0 else 1)
    in_order = all(_number(item, "value", at) == at for at, item in enumerate(own, number))
    if format == "decimal" and step == 1 and in_order and number >= 0:
        if number != 1 and items.find_parent("li"):  # only a list from 1 may follow a line of text at once
            items.wrap(page.new_tag("div"))
        return
    items.name = "div"
    for item in own:
        number = _number(item, "value", number)
        item.name = "div"
        first = next((each for each in item.children if each.get_text().strip()), None)
        label = page.new_tag("label_", string=f"{spell(number, format)}. ")
        (first if isinstance(first, Tag) and first.name == "p" else item).insert(0, label)
        number += step


def _square(page: BeautifulSoup, table: Tag, losses: Losses) -> None:
    """Give every row a cell for each column, so that nothing moves under another heading."""
    for inner in table.find_all("table"):
        losses.add(Loss.TABLES, inner.get_text(" "))
        for part in (inner, *inner.find_all(["thead", "tbody", "tfoot", "tr", "td", "th"])):
            part.name = "div"
    covered: dict[int, int] = {}  # the last row that a cell above reaches, by column
    rows = table.find_all("tr")
    widths = []
    for at, row in enumerate(rows):
        column = 0
        for cell in row.find_all(["td", "th"], recursive=False):
            while covered.get(column, -1) >= at:
                cell.insert_before(page.new_tag("td"))
                column += 1
            for block in cell.find_all(["p", "div", "li"]):
                if (before := block.find_previous_sibling()) and before.get_text().strip():
                    before.append(page.new_tag("br"))
            width, height = (
                min(max(_number(cell, name, 1), 1), _WIDEST_TABLE) for name in ("colspan", "rowspan")
            )
            if width > 1 or height > 1:
                losses.add(Loss.TABLES, cell.get_text(" "))
            covered |= dict.fromkeys(range(column, min(column + width, _WIDEST_TABLE)), at + height - 1)
            column += width
        widths.append(column)
    if rows:  # Markdown drops whatever lies beyond the first row's width
        rows[0].extend([page.new_tag("td") for _ in range(max(widths) - widths[0])])


def _write_on_one_line(page: BeautifulSoup, formula: Tag) -> None:
    parts = formula.find_all(recursive=False)
    if formula.name == "annotation":  # the same formula again, as its author typed it
        formula.clear(decompose=True)
    elif formula.name == "msqrt":
        formula.insert(0, "√(")
        formula.append(")")
    elif formula.name in ("mfrac", "mroot"):
        closings = (")/", ")") if formula.name == "mfrac" else (")^(1/", "))")
        for part, closing in zip(parts, closings, strict=False):
            part.insert_before("(")
            part.insert_after(closing)
    else:
        for part, name in zip(parts[1:], re.findall("su[bp]", formula.name), strict=False):
            part.wrap(page.new_tag(name))


def _number(tag: Tag, attribute: str, usual: int) -> int:
    typed = str(tag.get(attribute, "")).strip()
    return int(typed) if re.fullmatch(r"-?[0-9]{1,9}", typed) else usual
