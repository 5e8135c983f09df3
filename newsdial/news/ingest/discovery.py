"""Finds the feed behind an address, which may be only a site's home page."""

import re
from contextlib import suppress

from lxml import etree

from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.news import links
from newsdial.news.catalogue import listed_feed
from newsdial.news.ingest import http, limits
from newsdial.news.ingest.feed_reader import read_contents
from newsdial.news.ingest.limits import Refusal
from newsdial.news.stories import Feed

_FEED_TYPE = re.compile(r"rss|atom|rdf|feed\+json", re.IGNORECASE)
_FEED_LINK = re.compile(r"[/.](?:rss|atom|feed)(?:\.xml|\.json)?/?$", re.IGNORECASE)
_USUAL_PLACES = ("/feed", "/rss", "/feed.xml", "/rss.xml")
_MOST_TRIED = 6


def discover(address: str) -> Feed:
    trusted = [links.host(address)]
    try:
        return listed_feed(address) or _at_or_behind(address, trusted)
    except Refusal as refusal:
        raise Problem(phrase("sources.cannot_add", address=links.masked(address), refusal=refusal)) from refusal


def _at_or_behind(address: str, trusted: list[str]) -> Feed:
    page = http.fetch(http.Request(address, limits.FEED, trusted))
    try:
        return _feed(address, page)
    except Refusal:
        if not re.search(rb"<(!doctype )?html|<head", (page.body or b"")[:4000], re.IGNORECASE):
            raise
    for candidate in _candidates(page):
        with suppress(Refusal):
            return _feed(candidate, http.fetch(http.Request(candidate, limits.FEED, trusted)))
    raise Refusal(phrase("refusal.no_feed_on_site"))


def _feed(address: str, response: http.Response) -> Feed:
    contents = read_contents(Feed(address), response.body or b"", response.headers.get("content-type", ""))
    return listed_feed(address) or Feed(address, contents.outlet, contents.genre)


def _candidates(page: http.Response) -> list[str]:
    """Those that the page declares, then those that it links to, then where sites usually keep one."""
    root = etree.fromstring(page.body, etree.HTMLParser())
    declared = [link.get("href", "") for link in root.iter("link") if _FEED_TYPE.search(link.get("type", ""))]
    linked = [link.get("href") for link in root.iter("a") if _FEED_LINK.search(link.get("href", ""))]
    found = (
        links.absolute(href, page.address) for href in (*declared, *linked, *_USUAL_PLACES) if "comments" not in href
    )
    return list(dict.fromkeys(filter(None, found)))[:_MOST_TRIED]
