"""The text of HTML, whether a whole page or tags inside Markdown."""

import re
from html import unescape

from rule_pool.documents.blocks import Builder, Kind
from rule_pool.text.folding import SUPERSCRIPTS

# The standard parser reports no offsets for attributes or entities, and is quadratic on unclosed tags.
_TOKEN = re.compile(
    r"""<!--(?:-?>|(?P<comment>.*?)(?:--!?>|\Z))|<[!?][^<>]*+>
    |<(?P<closing>/?)(?P<tag>[a-zA-Z][\w:.-]*+)(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+>""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""\s([\w:-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ENTITY = re.compile(r"&(?:#?\w{1,32};|nbsp)")
_INLINE_CODE = {"code", "kbd", "samp", "tt"}
_SIDE_BY_SIDE = {"a", "label", "tspan"}
"""Two of these with nothing between, as in a menu, are set apart by a style."""
_UNSEEN = {"script", "style", "pre", "template"}
CODE_CLOSES = re.compile(f"</(?:{'|'.join(sorted(_INLINE_CODE | _UNSEEN))})", re.IGNORECASE)
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("li", "dt", "dd"), "item"),
    **dict.fromkeys(("td", "th", "caption", "option", "button"), "cell"),
    **dict.fromkeys(
        ("p", "div", "section", "article", "main", "aside", "nav", "header", "footer"), "paragraph"
    ),
    **dict.fromkeys(
        ("ul", "ol", "dl", "table", "tr", "hr", "body", "form", "address", "center"), "paragraph"
    ),
    **dict.fromkeys(("details", "summary", "figure", "figcaption", "pre", "legend", "text"), "paragraph"),
    **dict.fromkeys(("fieldset", "hgroup", "dialog", "noscript", "select", "textarea"), "paragraph"),
    "blockquote": "quote",
    "title": "title",
}
TAGS = {*_KINDS, *_INLINE_CODE, *_UNSEEN, "a", "b", "br", "em", "i", "img", "span", "strong", "sub", "sup"}
_RAISED = str.maketrans("0123456789", SUPERSCRIPTS)


class HtmlReader:
    def __init__(self) -> None:
        self.in_code = self.raised = False

    def read(self, builder: Builder, text: str, offset: int = 0) -> None:
        """Add `text`, which stands at `offset` of the source."""
        done = 0
        while token := _TOKEN.search(text, done):
            if done < token.start():
                self._text(builder, text[done : token.start()], offset + done)
            done = token.end()
            if token["comment"]:
                builder.comment(token["comment"], offset + token.start(), offset + done)
            elif tag := (token["tag"] or "").lower():
                self._tag(builder, tag, token, offset)
                if tag in _UNSEEN and not token["closing"] and not token[0].endswith("/>"):
                    closed = re.compile(f"</{tag}", re.IGNORECASE).search(text, done)
                    done = closed.start() if closed else len(text)
                    builder.code_block(offset + token.start(), offset + done)
        self._text(builder, text[done:], offset + done)

    def _tag(self, builder: Builder, tag: str, token: re.Match[str], offset: int) -> None:
        start, end = offset + token.start(), offset + token.end()
        if tag in _KINDS:
            builder.begin("paragraph" if token["closing"] else _KINDS[tag])
            self.in_code = self.raised = False
            return
        builder.include(start, end)
        if tag in _INLINE_CODE or tag in _UNSEEN:
            self.in_code = not token["closing"] and not token[0].endswith("/>")
        elif tag == "br" or (tag in _SIDE_BY_SIDE and token.string.endswith(f"</{tag}>", 0, token.start())):
            builder.wrap(start, end)
        elif tag == "sup":
            self.raised = not token["closing"]
        elif tag in ("img", "meta"):
            values = {
                found[1].lower(): (found[found.lastindex or 0], start + found.start(found.lastindex or 0))
                for found in _ATTRIBUTE.finditer(token[0])
            }
            described = values.get("name", ("", 0))[0].lower() == "description"
            if value := values.get("content" if described else "alt"):
                inner = builder.aside("description" if described else "alt")
                self._text(inner, *value)
                inner.begin()

    def _text(self, builder: Builder, text: str, offset: int) -> None:
        if self.raised:
            text = self.as_mark(builder, text, offset)
        done = 0
        for entity in _ENTITY.finditer(text) if "&" in text else ():
            builder.add_lines(text[done : entity.start()], offset + done, code=self.in_code)
            done = entity.end()
            builder.add(unescape(entity[0]), offset + entity.start(), offset + done, code=self.in_code)
        builder.add_lines(text[done:], offset + done, code=self.in_code)

    def as_mark(self, builder: Builder, text: str, offset: int) -> str:
        """Raised text, such as a note's mark, is no part of the word before it. The "st" of "1st" is."""
        if text[:1].isalpha() and text not in ("st", "nd", "rd", "th"):
            builder.wrap(offset, offset)
        return text.translate(_RAISED) if re.fullmatch(r"[\d, ]+", text) else text


def read_html(source: str, builder: Builder) -> None:
    HtmlReader().read(builder, source)
