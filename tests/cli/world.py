"""Feeds and processes for the commands to meet."""

import socket
import sys
from contextlib import closing
from datetime import UTC, datetime
from email.utils import format_datetime
from xml.sax.saxutils import escape

from newsdial.news.stories import Feed
from newsdial.news.subscriptions import Subscriptions

NEWSDIAL = [sys.executable, "-m", "newsdial"]


def write_feed(path, *titles):
    date = format_datetime(datetime.now(UTC))
    items = "".join(
        f"<item><title>{escape(title)}</title><link>https://post.invalid/{number}</link><pubDate>{date}</pubDate></item>"
        for number, title in enumerate(titles)
    )
    path.write_text(f"<rss version='2.0'><channel><title>Hill Post</title>{items}</channel></rss>", encoding="utf-8")
    return path


def subscribe_only_to_a_dead_server(home):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/feed"
    with closing(Subscriptions(home, print)) as subscriptions:
        subscriptions.remove(subscriptions.feeds())
        subscriptions.add([Feed(address, "Hill Post")])
