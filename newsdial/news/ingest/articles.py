"""Whole articles, fetched when they are wanted or a little before, and then kept."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress

from newsdial.errors import Problem
from newsdial.news import links
from newsdial.news.ingest import limits
from newsdial.news.ingest.worker_process import WorkerProcess
from newsdial.news.store import RecoveringStore
from newsdial.news.stories import Story

_PATIENCE = limits.ARTICLE.seconds + 6  # for the page, and then for reading it
_RETRY_SECONDS = 120
_MOST_AHEAD = 3


class Articles:
    def __init__(self, stored: RecoveringStore, worker: WorkerProcess, online: bool) -> None:
        self._stored, self._worker, self._online = stored, worker, online
        self._recent: dict[str, tuple[float, Future[tuple[str, ...]]]] = {}
        self._lock = threading.Lock()

    def get(self, story: Story) -> tuple[str, ...]:
        if (kept := self._kept(story)) or not self._can_fetch(story):
            return kept
        try:
            return self._fetching(story).result(_PATIENCE)
        except TimeoutError:
            self._worker.rest()  # a page that cannot be read in that time must not hold up the next
            return ()

    def prefetch(self, story: Story) -> None:
        with self._lock:
            busy = sum(not future.done() for _, future in self._recent.values())
        if busy < _MOST_AHEAD and self._can_fetch(story) and not self._kept(story):
            self._fetching(story)

    def _can_fetch(self, story: Story) -> bool:
        return self._online and links.is_web(story.link)

    def _kept(self, story: Story) -> tuple[str, ...]:
        with suppress(sqlite3.Error):
            return self._stored.store.article(story.id)
        return ()

    def _fetching(self, story: Story) -> Future[tuple[str, ...]]:
        """One attempt serves everyone who asks for a while, whether it succeeds or not."""
        with self._lock:
            now = time.monotonic()
            self._recent = {id: attempt for id, attempt in self._recent.items() if now - attempt[0] < _RETRY_SECONDS}
            if story.id not in self._recent:
                self._recent[story.id] = now, Future()
                threading.Thread(target=self._fetch, args=(story, self._recent[story.id][1]), daemon=True).start()
            return self._recent[story.id][1]

    def _fetch(self, story: Story, result: Future[tuple[str, ...]]) -> None:
        paragraphs: tuple[str, ...] = ()
        try:
            with suppress(Problem, sqlite3.Error):
                hosts = [links.host(address) for address in self._stored.store.feeds_of(story.id)]
                paragraphs = tuple(self._worker.run(_read_page, _page(story, hosts), story.title))
                if paragraphs:
                    self._stored.store.keep_article(story.id, paragraphs)
        finally:
            result.set_result(paragraphs)


def _page(story: Story, trusted: list[str]) -> bytes:
    from newsdial.news.ingest import http

    return http.fetch(http.Request(story.link, limits.ARTICLE, trusted)).body or b""


def _read_page(page: bytes, title: str) -> Iterator[str]:
    from newsdial.news.ingest.extraction import article_text

    yield from article_text(page, title)
