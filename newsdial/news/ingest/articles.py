"""Whole articles: from the feed if it carries them, or else fetched from the story's page and kept."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from newsdial.errors import Problem
from newsdial.news import links
from newsdial.news.ingest import limits
from newsdial.news.ingest.worker_process import WorkerProcess
from newsdial.news.store import RecoveringStore
from newsdial.news.stories import Story

_READING_SECONDS = 10  # a page that takes longer to extract must not hold up the next
_RETRY_SECONDS = 120

Paragraphs = tuple[str, ...]


class Articles:
    """Safe on several threads. Only `fetch` touches the network, and a page that failed is left alone for a while."""

    def __init__(self, stored: RecoveringStore, worker: WorkerProcess, online: bool) -> None:
        self._stored, self._worker, self._online = stored, worker, online
        self._tried: dict[Story, tuple[float, Paragraphs]] = {}  # when, and with what result
        self._lock = threading.Lock()

    def known(self, story: Story) -> Paragraphs | None:
        """The article; nothing if only the summary can be had; None if only fetching the page can tell."""
        with suppress(sqlite3.Error):
            if kept := self._stored.store.article(story.id):
                return kept
        if not (self._online and links.is_web(story.link)):
            return ()
        tried = self._tried.get(story)
        return tried[1] if tried and time.monotonic() - tried[0] < _RETRY_SECONDS else None

    def fetch(self, story: Story, cancelled: threading.Event) -> Paragraphs:
        """Waits for the page, unless the article is known. A fetch that is cancelled keeps nothing."""
        if (known := self.known(story)) is not None:
            return known
        paragraphs: Paragraphs = ()
        with suppress(Problem, sqlite3.Error):
            page = _page(story, self._stored.store.feeds_of(story.id), cancelled)
            paragraphs = tuple(self._worker.run(_read_page, page, story.title, seconds=_READING_SECONDS))
        with self._lock:
            if not cancelled.is_set():
                self._keep(story, paragraphs)
        return paragraphs

    def forget_pages(self) -> None:
        with self._lock:
            self._tried = {}
            self._stored.store.forget_pages()

    def _keep(self, story: Story, paragraphs: Paragraphs) -> None:
        now = time.monotonic()
        recent = {other: tried for other, tried in self._tried.items() if now - tried[0] < _RETRY_SECONDS}
        self._tried = recent | {story: (now, paragraphs)}
        if paragraphs:
            with suppress(sqlite3.Error):
                self._stored.store.keep_page(story.id, paragraphs)


def _page(story: Story, feeds: list[str], cancelled: threading.Event) -> bytes:
    from newsdial.news.ingest import http

    trusted = [links.host(address) for address in feeds]
    return http.fetch(http.Request(story.link, limits.ARTICLE, trusted, cancelled=cancelled)).body or b""


def _read_page(page: bytes, title: str) -> Iterator[str]:
    from newsdial.news.ingest.extraction import article_text

    yield from article_text(page, title)
