"""Lists of feeds, as other readers import and export them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lxml import etree

from newsdial.errors import Problem
from newsdial.files import read_text
from newsdial.language import phrase
from newsdial.news import links
from newsdial.news.catalogue import listed_feed
from newsdial.news.ingest import formats, limits, markup, outlets
from newsdial.news.ingest.limits import Refusal
from newsdial.news.stories import Feed
from newsdial.text import printable

MOST_FEEDS = 2_000


def read_opml(path: Path) -> tuple[list[Feed], list[str]]:
    """The feeds, and the addresses left out because they are not on the web."""
    try:
        outlines = _outlines(path)
    except Refusal as refusal:
        raise Problem(phrase("sources.cannot_import", path=path, refusal=refusal)) from refusal
    feeds = {(feed := _feed(outline)).address: feed for outline in outlines}.values()
    return [feed for feed in feeds if not feed.is_local], [feed.address for feed in feeds if feed.is_local]


def write_opml(feeds: Iterable[Feed]) -> bytes:
    opml = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(opml, "head"), "title").text = "newsdial"
    body = etree.SubElement(opml, "body")
    for feed in feeds:
        title = f"{feed.outlet} - {feed.genre}" if feed.genre else feed.outlet
        etree.SubElement(body, "outline", type="rss", text=title, title=title, xmlUrl=feed.address)
    return bytes(etree.tostring(opml, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def _outlines(path: Path) -> list[Any]:
    formats.outline(limits.OPML.read(path))
    # The HTML parser forgives bare ampersands, which hand-made lists are full of, and folds the case of names.
    root = etree.fromstring(read_text(path).encode() or b" ", etree.HTMLParser(encoding="utf-8"))
    outlines = [] if root is None else root.xpath("//outline[normalize-space(@xmlurl)]")
    if not outlines:
        raise Refusal(
            phrase("refusal.no_feeds") if root is not None and root.xpath("//opml") else phrase("refusal.not_opml")
        )
    if len(outlines) > MOST_FEEDS:
        raise Refusal(phrase("refusal.feeds", limit=MOST_FEEDS))
    return list(outlines)


def _feed(outline: Any) -> Feed:
    address, title = links.from_feed_scheme(printable(outline.get("xmlurl"))), _title(outline)
    outlet = outlets.name_of_feed(title, [outline.get("htmlurl", ""), address], [])
    genre = outlets.genre_of_feed(title, address) or outlets.genre_of_feed(_title(outline.getparent()))
    return listed_feed(address) or Feed(address, outlet, genre)


def _title(outline: Any) -> str:
    return markup.plain(outline.get("text") or outline.get("title") or "")
