"""RSS, Atom, RDF, JSON Feed and news sitemaps, read into one shape. Nothing is cleaned here."""

import html
import io
import json
import mimetypes
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any

import feedparser
import ftfy
from lxml import etree

from newsdial.language import phrase
from newsdial.news import links
from newsdial.news.ingest.limits import Refusal

MOST_ITEMS = 20_000
_MOST_TAGS = 750_000
_UNCLOSED_TAGS = re.compile(rb"<(?:[^<>]*+<){200}")
_JSON = re.compile(rb"[\xef\xbb\xbf\xff\xfe\x00\s]*[{\[]")
_ITEM = re.compile(rb"<(?:item|entry|url)[\s>]")
_DESCRIBES_VIDEOS = re.compile(rb"<media:group>\s*<media:title")  # as a video channel's feed does
_LINKED = re.compile(r"""<a href=["']([^"']+)["']>\[link\]</a>""")  # on a board of links, such as Reddit
_LONG_ENTITY = re.compile(rb"""<!ENTITY\s+\S+\s+(?:"[^"]{100}|'[^']{100})""")
# The date libraries take the first for no zone at all, and the second for Israel's.
_ZONES = {"-0000": "+0000", "IST": "+0530"}
_OTHER_DOCUMENTS = {
    "opml": phrase("refusal.opml"),
    "sitemapindex": phrase("refusal.sitemap_index"),
}


@dataclass(frozen=True)
class RawEntry:
    title: str  # title, summary and content are HTML
    link: str
    published: datetime | None
    summary: str = ""
    content: str = ""
    categories: tuple[str, ...] = ()
    audio: str = ""
    source: str = ""  # the outlet that an aggregator credits
    source_link: str = ""
    authors: tuple[str, ...] = ()
    guid: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    link: str
    entries: tuple[RawEntry, ...]


def parse(data: bytes, content_type: str = "") -> Document:
    if not data.strip():
        raise Refusal(phrase("refusal.empty"))
    if _JSON.match(data):
        return _json_feed(data)
    root = outline(data)
    kind = "" if root is None else str(root.tag).rpartition("}")[2].lower()
    if kind in _OTHER_DOCUMENTS:
        raise Refusal(_OTHER_DOCUMENTS[kind])
    if len(_ITEM.findall(data)) > MOST_ITEMS:
        raise Refusal(phrase("refusal.items", limit=MOST_ITEMS))
    return _sitemap(root) if kind == "urlset" else _syndicated(data, content_type)


def outline(data: bytes) -> Any:
    """The root of as much XML as can be made out, if any. Refuses what would be costly to read in full."""
    _check_markup(data.replace(b"\0", b""))
    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(recover=True, resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError:
        return None
    if root is not None and root.xpath("boolean(/*" + "/*" * 200 + ")"):
        raise Refusal(phrase("refusal.nesting"))
    if root is not None and root.xpath("boolean(//*[local-name() = 'category'][1001])"):
        raise Refusal(phrase("refusal.categories"))
    return root


def _check_markup(data: bytes) -> None:
    if data.count(b"<") > _MOST_TAGS:
        raise Refusal(phrase("refusal.tags", limit=_MOST_TAGS))
    if _LONG_ENTITY.search(data):
        raise Refusal(phrase("refusal.entity"))
    if _UNCLOSED_TAGS.search(data):
        raise Refusal(phrase("refusal.bad_xml"))


def _syndicated(data: bytes, content_type: str) -> Document:
    # Bare bytes would be tried as a file name. A type without a character set would override the feed's own.
    headers = {"content-type": content_type} if "charset" in content_type.lower() else {}
    if not _DESCRIBES_VIDEOS.search(data):
        data = data.replace(b"media:description", b"media:caption")  # which feedparser would take for the summary
    read = partial(feedparser.parse, sanitize_html=False, resolve_relative_uris=False)
    try:
        parsed = read(io.BytesIO(data.lstrip()), response_headers=headers)
        if (
            isinstance(parsed.get("bozo_exception"), feedparser.CharacterEncodingOverride)
            and "utf" not in parsed.encoding
        ):
            # One stray byte would have it guess at another encoding for the whole feed.
            mended = ftfy.fix_encoding(data.lstrip().decode("sloppy-windows-1252")).encode()
            parsed = read(io.BytesIO(mended), response_headers={"content-type": "application/xml; charset=utf-8"})
    except (ValueError, LookupError, AssertionError, OverflowError) as error:
        raise Refusal(phrase("refusal.bad_xml")) from error
    if not parsed.entries and (parsed.bozo or not parsed.get("version")):
        raise Refusal(phrase("refusal.cut_xml") if parsed.get("version") else _what_else(data))
    return Document(parsed.feed.get("title", ""), parsed.feed.get("link", ""), tuple(map(_entry, parsed.entries)))


def _what_else(data: bytes) -> str:
    start = data[:4000].lower()
    if status := re.search(rb"<(?:title|h1)>[^<]{0,40}\b([45]\d\d)\b", start):
        return phrase("refusal.error_page", status=status[1].decode())
    return phrase("refusal.web_page") if re.search(rb"<(!doctype )?html", start) else phrase("refusal.not_a_feed")


def _entry(entry: Any) -> RawEntry:
    audio = [link.get("href", "") for link in entry.get("enclosures", ()) if _is_audio(link)]
    when = "published" if "published" in entry else "updated"
    raw = RawEntry(
        title=entry.get("title", ""),
        link=entry.get("feedburner_origlink") or entry.get("link", ""),
        published=_date(entry[when]) if when in entry else None,
        summary=entry.get("summary", ""),
        content=max((part.value for part in entry.get("content", ()) if "html" in part.type), key=len, default=""),
        categories=tuple(tag.term for tag in entry.get("tags", ()) if tag.get("term")),
        audio=audio[0] if audio else "",
        source=entry.get("source", {}).get("title", ""),
        source_link=entry.get("source", {}).get("href", ""),
        authors=tuple(author.get("name", "") for author in entry.get("authors", ())),
        guid=entry.get("id", ""),
    )
    if linked := _LINKED.search(raw.summary):
        post = raw.summary.rpartition("submitted by")[0]
        return replace(raw, link=html.unescape(linked[1]), summary=post, content="", guid="")
    return raw


def _is_audio(enclosure: Any) -> bool:
    by_name = mimetypes.guess_type(links.page(enclosure.get("href", "")).partition("&")[0])[0]
    return any(str(kind).startswith("audio") for kind in (enclosure.get("type"), by_name))


def _date(text: str) -> datetime | None:
    """One with no time zone is in UTC."""
    rest, _, zone = text.strip().rpartition(" ")
    try:
        moment = _written_date(f"{rest} {_ZONES.get(zone, zone)}".strip())
        return moment and (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC))
    except ValueError, OverflowError:
        return None


def _written_date(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    with suppress(ValueError):
        if (standard := parsedate_to_datetime(text)).tzinfo:  # it has none after "PM", or a zone that it does not know
            return standard
    if len(text) > 60 or not re.search(r"\d{4}|\d:\d\d", text):
        return None
    import dateparser  # knows every language and zone, and is a hundred times slower

    moment: datetime | None = dateparser.parse(text, settings={"REQUIRE_PARTS": ["day", "month", "year"]})
    return moment


def _sitemap(root: Any) -> Document:
    entries = tuple(
        RawEntry(html.escape(title), url.findtext("{*}loc", ""), _date(url.findtext(".//{*}publication_date", "")))
        for url in root.iterfind("{*}url")
        if (title := url.findtext("{*}news/{*}title"))
    )
    if not entries:
        raise Refusal(phrase("refusal.no_headlines"))
    return Document(root.findtext(".//{*}publication/{*}name", ""), "", entries)


def _json_feed(data: bytes) -> Document:
    try:
        feed = json.loads(data, strict=False)
    except RecursionError as error:
        raise Refusal(phrase("refusal.json_nesting")) from error
    except UnicodeDecodeError as error:
        raise Refusal(phrase("refusal.json_encoding")) from error
    except ValueError as error:
        raise Refusal(phrase("refusal.cut_json")) from error
    if not isinstance(feed, dict) or not isinstance(feed.get("items"), list):
        raise Refusal(phrase("refusal.not_json_feed"))
    if len(feed["items"]) > MOST_ITEMS:
        raise Refusal(phrase("refusal.items", limit=MOST_ITEMS))
    entries = tuple(map(_json_entry, _members(feed, "items", dict)))
    return Document(_text(feed, "title"), _text(feed, "home_page_url"), entries)


def _json_entry(item: dict[str, Any]) -> RawEntry:
    content = _text(item, "content_html") or html.escape(_text(item, "content_text")).replace("\n", "<br>")
    audio = [file for file in _members(item, "attachments", dict) if _text(file, "mime_type").startswith("audio")]
    return RawEntry(
        title=html.escape(_text(item, "title")),
        link=_text(item, "url") or _text(item, "external_url"),
        published=_date(_text(item, "date_published") or _text(item, "date_modified")),
        summary=html.escape(_text(item, "summary")) or content,
        content=content,
        categories=tuple(_members(item, "tags", str)),
        audio=_text(audio[0], "url") if audio else "",
        authors=tuple(_text(author, "name") for author in _members(item, "authors", dict)),
        guid=_text(item, "id"),
    )


def _text(record: dict[str, Any], key: str) -> str:
    return value if isinstance(value := record.get(key), str) else ""


def _members(record: dict[str, Any], key: str, kind: type) -> list[Any]:
    return (
        [member for member in value if isinstance(member, kind)] if isinstance(value := record.get(key), list) else []
    )
