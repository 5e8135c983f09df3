"""Feeds of our own writing, and ways to read them."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from xml.sax.saxutils import escape

from newsdial.news.ingest.feed_reader import read_contents
from newsdial.news.newsroom import Newsroom
from newsdial.news.stories import Feed, Query
from newsdial.news.subscriptions import Subscriptions

NOW = datetime(2026, 8, 13, 14, tzinfo=UTC)
PROSE = [
    f"The harbour board met on day {day} to discuss the new pier, which has cost far more than anyone expected. "
    "Fishing crews told the meeting that the work had kept them in port for most of the summer, and asked for help."
    for day in range(1, 6)
]


def item(title, summary="", link=None, when=NOW - timedelta(hours=1), extra=""):
    link = f"https://gazette.example/{title.lower().replace(' ', '-')}" if link is None else link
    date = f"<pubDate>{when if isinstance(when, str) else format_datetime(when)}</pubDate>" if when else ""
    words = f"<title>{escape(title)}</title><description>{escape(summary)}</description>"
    return f"<item>{words}<link>{escape(link)}</link>{date}{extra}</item>"


def rss(*items, title="Gull Gazette", link="https://gazette.example/"):
    about = f"<title>{escape(title)}</title><link>{link}</link>"
    return f'<rss version="2.0"><channel>{about}{"".join(items)}</channel></rss>'.encode()


def page(paragraphs=PROSE):
    return f"<html><body><article>{''.join(f'<p>{text}</p>' for text in paragraphs)}</article></body></html>".encode()


def read(data, address="/feeds/a.xml"):
    return read_contents(Feed(address), data)


def opened(home, *feeds, sample=False, now=NOW):
    return Newsroom.open(home, [str(feed) for feed in feeds], sample, lambda: now)


def titles(newsroom):
    return [story.title for story in newsroom.edition.search(Query()).stories]


def subscribe_to_only(home, *feeds):
    with closing(Subscriptions(home, print)) as subscriptions:
        subscriptions.remove(subscriptions.feeds())
        subscriptions.add(feeds)
