"""One round of reading feeds into the store. The heavy libraries load only if a feed needs them."""

import hashlib
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from pathlib import Path

from newsdial import models
from newsdial.language import phrase
from newsdial.news import links
from newsdial.news.ingest import adhoc_feeds, limits
from newsdial.news.ingest.health import Health
from newsdial.news.ingest.limits import Refusal
from newsdial.news.store import NewsStore, believable
from newsdial.news.stories import Contents, Feed, Item, OnProgress, unwatched

_AT_ONCE = 50
_GRACE = 1.0  # seconds that the quick feeds wait for the slow ones before they are offered
_BUILD_DATE = re.compile(rb"<lastBuildDate>[^<]*")


@dataclass(frozen=True)
class _Copy:
    """A feed as it came, with the health that it has if it proves readable."""

    health: Health
    body: bytes | None
    content_type: str = ""


def refresh(store: NewsStore, feeds: Sequence[Feed], now: datetime, progress: OnProgress = unwatched) -> Iterator[None]:
    """Yields whenever more has become searchable by words, so that a slow feed holds up no other."""
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        waiting = {
            pool.submit(_download, health): (feed, health)
            for feed, health in zip(feeds, store.health(feeds), strict=True)
        }
        while waiting:
            if not (done := wait(waiting, _GRACE).done):
                continue
            for future in [future for future in waiting if future in done]:
                _take_in(store, *waiting.pop(future), future.result, now)
                progress("feeds", len(feeds) - len(waiting), len(feeds))
            store.index(now, meaning=False, progress=progress)
            yield
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def refresh_all(
    store: NewsStore, feeds: Sequence[Feed], now: datetime, download: bool, progress: OnProgress = unwatched
) -> Iterator[None]:
    """A refresh, then the slower work that can wait: pruning, and search by meaning."""
    yield from refresh(store, feeds, now, progress)
    # With no success there is no sign that the clock is right, and nothing to replace what would go.
    if any(not health.fault for health in store.health(feeds)):
        store.prune(now)
        if download:
            models.encoder()
            models.tagger()
    store.index(now, meaning=True, progress=progress)
    yield


def refresh_file(file: str, feeds: Sequence[Feed], now: datetime, download: bool) -> Iterator[None]:
    """The same, for a process that does not have the store open."""
    with closing(sqlite3.connect(file, timeout=30)) as db:
        yield from refresh_all(NewsStore(db), feeds, now, download)


def read_files(store: NewsStore, feeds: Sequence[Feed], now: datetime) -> None:
    for feed, health in zip(feeds, store.health(feeds), strict=True):
        if adhoc_feeds.is_sample(feed):
            _take_contents(store, health, adhoc_feeds.sample_contents(feed, now), now, is_whole=True)
        else:
            _take_in(store, feed, health, partial(_read_file, health), now)
    store.prune(now)


def _take_contents(store: NewsStore, health: Health, contents: Contents, now: datetime, is_whole: bool = False) -> None:
    dates = [item.published for item in contents.items if item.published and believable(item.published, now)]
    newest = min(max(dates), now).timestamp() if dates else None
    health = replace(health, outlet=contents.outlet, genre=contents.genre, newest=newest)
    if any(_is_ahead(item, now) for item in contents.items):  # perhaps the clock is wrong, so read it again next time
        health = replace(health, etag="", modified="", digest="")
    store.save(health.succeeded(now.timestamp()), contents.items, now, is_whole)


def _is_ahead(item: Item, now: datetime) -> bool:
    return item.published is not None and item.published > now


def _take_in(store: NewsStore, feed: Feed, health: Health, obtain: Callable[[], _Copy], now: datetime) -> None:
    try:
        copy = obtain()
        contents = None if copy.health.digest == health.digest else _read(feed, copy)
    except Exception as error:  # whatever one feed does to the libraries that read it, the others go on
        refusal = (
            error if isinstance(error, Refusal) else Refusal(phrase("refusal.unreadable", kind=type(error).__name__))
        )
        _take_refusal(
            store, feed, health.failed(str(refusal), now.timestamp(), _seconds(refusal.retry_after, now)), now
        )
    else:
        if contents:
            _take_contents(store, copy.health, contents, now)
        else:
            store.save(copy.health.succeeded(now.timestamp()), None, now)


def _take_refusal(store: NewsStore, feed: Feed, health: Health, now: datetime) -> None:
    """News from the web outlasts an outage, but what was in a file goes with it."""
    if feed.is_local:
        store.save(replace(health, digest="", newest=None), (), now, is_whole=True)
    else:
        store.save(health, None, now)


def _read(feed: Feed, copy: _Copy) -> Contents:
    from newsdial.news.ingest.feed_reader import read_contents

    return read_contents(feed, copy.body or b"", copy.content_type)


def _read_file(health: Health) -> _Copy:
    body = limits.FEED.read(Path(health.address))
    return _Copy(replace(health, digest=_digest(body)), body)


def _download(health: Health) -> _Copy:
    from newsdial.news.ingest import http

    validators = {"If-None-Match": health.etag, "If-Modified-Since": health.modified}
    headers = {name: value for name, value in validators.items() if value and value.isascii()}
    request = http.Request(health.moved or health.address, limits.FEED, [links.host(health.address)], headers)
    response = http.fetch(request)
    if response.body is None and response.moved:  # a move counts only once a feed has been read there
        response = http.fetch(replace(request, headers={}))
        if response.body is None:
            raise Refusal(phrase("refusal.empty"))
    if response.moved:
        health = replace(health, moved=response.address)
    if response.body is not None:
        etag, modified = (response.headers.get(name, "") for name in ("etag", "last-modified"))
        health = replace(health, etag=etag, modified=modified, digest=_digest(response.body))
    return _Copy(health, response.body, response.headers.get("content-type", ""))


def _digest(body: bytes) -> str:
    """Many servers send no validators, and stamp each copy with the time."""
    return hashlib.sha256(_BUILD_DATE.sub(b"", body, count=1)).hexdigest()


def _seconds(retry_after: str, now: datetime) -> float:
    if retry_after.strip().isdecimal():
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return max(0, (parsedate_to_datetime(retry_after).replace(tzinfo=UTC) - now).total_seconds())
    return 0
