"""HTML to the paragraphs that a reader would see, without pictures and their captions."""

import html
import re
import unicodedata
from collections.abc import Mapping

import ftfy
from lxml import etree

from newsdial.language import phrase
from newsdial.text import printable

_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = {"p", "div", "br", "li", "ul", "ol", "dd", "dt", "tr", "hr", "blockquote", "pre", "section", *_HEADINGS}
_UNREAD = {"script", "style", "figure", "figcaption", "iframe", "video", "audio", "form", "nav", "aside", "svg"}
_STRUCK_OUT = {"del", "s", "strike"}
_UNREAD_CLASS = re.compile(r"caption|credit|share|feedflare|newsletter|promo|related|advert", re.IGNORECASE)
_EMPTY = {"img", "br", "hr", "input", "source", "embed", "meta", "link", "wbr"}
# Markup that was escaped once too often. "x <y and z> w" and "<Untitled>" are not.
_STRAY_TAG = re.compile(
    rf"</?(?:{'|'.join(_BLOCKS | _UNREAD | _EMPTY)}|a|b|i|u|em|strong|span|font|sup|sub)(?:\s+[\w-]+=[^<>]*)?\s*/?>"
    r"|<!\[CDATA\[|\]\]>"
)
_INVISIBLE = dict.fromkeys(map(ord, "\u200c\u2060\ufffc"))
_FANCY_LETTERS = re.compile("[\u2102-\u2121\u2124-\u214f\u24b6-\u24e9\U0001d400-\U0001d7ff\U0001f130-\U0001f149]+")
_NOTE = re.compile(r"(?<=\S)(?:\[\d{1,3}\])+")
_NOTE_MARK = re.compile(r"[\d\s,–*†‡\[\]()-]+")
_TAKES_A_POWER = re.compile(r"(?:\b|\d)(?:[ck]?m|ft)$")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")


def paragraphs(markup: str, links: bool = False) -> list[str]:
    """A paragraph that is nothing but a link is left out, unless `links` asks for it."""
    parser = etree.HTMLParser(target=_ParagraphCollector(), encoding="utf-8")
    found = etree.fromstring(f"<body>{markup}".encode(errors="replace"), parser)
    return [line for text, is_prose in found if (is_prose or links) and (line := plain(_NOTE.sub("", text)))]


def plain(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if not text.isascii():
        text = ftfy.fix_encoding(text).translate(_INVISIBLE)
        text = _FANCY_LETTERS.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)
    return printable(_STRAY_TAG.sub(lambda tag: " " if tag[0].strip("</>").split()[0] in _BLOCKS else "", text))


class _ParagraphCollector:
    """A target for lxml's parser. It collects each paragraph, and whether it has any words outside links."""

    def __init__(self) -> None:
        self._found: list[tuple[str, bool]] = []
        self._pieces: list[str] = []
        self._in_link = False
        self._has_prose = False
        self._unread_depth = 0
        self._raised = False  # in a superscript

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._unread_depth or tag in _UNREAD | _STRUCK_OUT or _UNREAD_CLASS.search(attributes.get("class", "")):
            self._unread_depth += 1
        self._cross(tag, opening=True)

    def end(self, tag: str) -> None:
        self._unread_depth = max(0, self._unread_depth - 1)
        self._cross(tag, opening=False)

    def data(self, text: str) -> None:
        if self._raised and _NOTE_MARK.fullmatch(text):
            text = self._as_power(text)
        if not self._unread_depth:
            self._pieces.append(text)
            self._has_prose |= not self._in_link and any(map(str.isalnum, text))

    def close(self) -> list[tuple[str, bool]]:
        self._end_paragraph()
        return self._found

    def _as_power(self, raised: str) -> str:
        """Nothing, if the raised figures only mark a footnote."""
        before = "".join(self._pieces[-1:])
        if self._in_link or not raised.isdecimal():
            return ""
        if before.endswith(" 10"):
            return f" {phrase('story.power')} {raised}"
        return {"2": "²", "3": "³"}.get(raised, "") if _TAKES_A_POWER.search(before) else ""

    def _end_paragraph(self) -> None:
        if text := "".join(self._pieces).strip():
            self._found.append((text, self._has_prose))
        self._pieces, self._has_prose = [], False

    def _cross(self, tag: str, opening: bool) -> None:
        if tag == "a":
            self._in_link = opening
        elif tag == "sup":
            self._raised = opening
        elif tag in _BLOCKS:
            self._end_paragraph()
        elif tag in ("td", "th"):
            self._pieces.append(" ")
