"""HTML to the paragraphs that a reader would see, without pictures and their captions."""

import html
import re
from html.parser import HTMLParser

from newsdial.text import printable

_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = {"p", "div", "br", "li", "ul", "ol", "dd", "dt", "tr", "hr", "blockquote", "pre", "section", *_HEADINGS}
_UNREAD = {"script", "style", "figure", "figcaption", "iframe", "video", "audio", "form", "nav", "aside", "svg"}
_UNREAD_CLASS = re.compile(r"caption|credit|share|feedflare|newsletter|promo|related|advert", re.IGNORECASE)
_EMPTY = {"img", "br", "hr", "input", "source", "embed", "meta", "link", "wbr"}
# Markup that was escaped once too often. "x <y and z> w" and "<Untitled>" are not.
_STRAY_TAG = re.compile(
    rf"</?(?:{'|'.join(_BLOCKS | _UNREAD | _EMPTY)}|a|b|i|u|em|strong|span|font|sup|sub)(?:\s+[\w-]+=[^<>]*)?\s*/?>"
    r"|<!\[CDATA\[|\]\]>"
)
_INVISIBLE = dict.fromkeys(map(ord, "\u200c\u2060\ufffc"))
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")


def paragraphs(markup: str, links: bool = False) -> list[str]:
    """A paragraph that is nothing but a link is left out, unless `links` asks for it."""
    reader = _Reader()
    reader.feed(markup.replace("<![", "&lt;!["))
    reader.close()
    reader.end_paragraph()
    return [line for text, is_prose in reader.found if (is_prose or links) and (line := plain(text))]


def plain(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).translate(_INVISIBLE)
    return printable(_STRAY_TAG.sub(lambda tag: " " if tag[0].strip("</>").split()[0] in _BLOCKS else "", text))


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[tuple[str, bool]] = []
        self._pieces: list[str] = []
        self._in_link = False
        self._has_prose = False
        self._unread: list[str] = []  # the element being passed over, once for each level of it

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._unread:
            self._unread += [tag] * (tag == self._unread[0])
        elif tag in _UNREAD or (tag not in _EMPTY and _UNREAD_CLASS.search(dict(attrs).get("class") or "")):
            self._unread.append(tag)
        self._cross(tag, opening=True)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._unread[-1:]:
            self._unread.pop()
        self._cross(tag, opening=False)

    def handle_data(self, data: str) -> None:
        if not self._unread:
            self._pieces.append(data)
            self._has_prose |= not self._in_link and any(map(str.isalnum, data))

    def end_paragraph(self) -> None:
        if text := "".join(self._pieces).strip():
            self.found.append((text, self._has_prose))
        self._pieces, self._has_prose = [], False

    def _cross(self, tag: str, opening: bool) -> None:
        if tag == "a":
            self._in_link = opening
        elif tag in _BLOCKS:
            self.end_paragraph()
        elif tag in ("td", "th"):
            self._pieces.append(" ")
