"""Keeps the current edition coming: files before the first turn, and the web in the background."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.news import links
from newsdial.news.edition import Edition
from newsdial.news.ingest import refresh
from newsdial.news.ingest.health import HOUR, Health, complaints
from newsdial.news.ingest.refresh import refresh_all
from newsdial.news.ingest.worker_process import WorkerProcess
from newsdial.news.store import NewsStore, RecoveringStore, subscribed_store
from newsdial.news.stories import Feed, OnProgress, unwatched

_POLL = 0.02  # seconds
_TICK = 30  # seconds between looks at what is due


class RefreshScheduler:
    """Owns the latest edition, which any thread may read. Files are read at once, and the web after `start`."""

    edition: Edition
    health: Sequence[Health] = ()
    refreshed: datetime | None = None  # when a feed on the web last answered

    def __init__(
        self,
        stored: RecoveringStore,
        feeds: Callable[[], Sequence[Feed]],
        named: bool,
        now: Callable[[], datetime],
        notify: Callable[[str], None],
    ) -> None:
        self._stored, self._feeds, self._named, self._now, self._notify = stored, feeds, named, now, notify
        self._published: tuple[NewsStore, int] | None = None
        self._publishing = threading.Lock()
        self._worker = WorkerProcess()
        self._thread = threading.Thread(target=self._run, name="refresh", daemon=True)
        self._wake, self._ready, self._complete = threading.Event(), threading.Event(), threading.Event()
        self._stopping = False
        stored.with_recovery(self._read_files)

    def start(self) -> None:
        is_fresh = self.refreshed and 0 <= (self._now() - self.refreshed).total_seconds() < HOUR
        if is_fresh and not self._named:
            self._ready.set()
        self._thread.start()

    def close(self) -> None:
        self._stopping = True
        self._wake.set()
        self._worker.close()
        if self._thread.is_alive():
            self._thread.join(timeout=2)

    @property
    def is_overdue(self) -> bool:
        """Whether the stored news is missing or stale, and the first of its refresh is yet to come."""
        return self._thread.is_alive() and not self._ready.is_set()

    def wait(self, seconds: float, cancelled: threading.Event) -> None:
        self._wait_until(self._ready, seconds, cancelled)

    def wait_for_all(self, seconds: float, cancelled: threading.Event) -> None:
        self._wait_until(self._complete, seconds, cancelled)

    def feeds_changed(self) -> None:
        """What was dropped goes at once, and what was added is fetched next."""
        self._stored.with_recovery(self._publish)
        if any(feed.tried is None for feed in self.health):
            self._ready.clear()
        self._wake.set()

    def _wait_until(self, done: threading.Event, seconds: float, cancelled: threading.Event) -> None:
        deadline = time.monotonic() + seconds
        while self._thread.is_alive() and not done.is_set() and time.monotonic() < deadline:
            if cancelled.wait(_POLL):
                return
        self._ready.set()  # nobody is kept waiting twice

    def _read_files(self, store: NewsStore) -> None:
        if files := [feed for feed in self._feeds() if feed.is_local]:
            store.carry_only(self._feeds())
            refresh.read_files(store, files, self._now())
            store.index(self._now(), meaning=True)
        self._publish(store)
        self._complain(files)

    def _run(self) -> None:
        starting = True
        while not self._stopping:
            self._wake.clear()
            try:
                self._stored.with_recovery(partial(self._refresh, starting=starting))
            except Exception as fault:  # the stored news is still good, and the next round may fare better
                self._notify(str(fault) if isinstance(fault, Problem) else phrase("health.cannot_refresh", fault=fault))
            starting = False
            self._complete.set()
            self._worker.rest()
            if not self._wake.is_set():
                self._ready.set()
            self._wake.wait(_TICK)

    def _refresh(self, store: NewsStore, starting: bool) -> None:
        now, feeds = self._now(), [feed for feed in self._feeds() if not feed.is_local]
        states = zip(feeds, store.health(feeds), strict=True)
        if due := [feed for feed, health in states if self._is_due(health, now.timestamp(), starting)]:
            download = not self._named
            # No other process can reach a store in memory.
            steps = (
                self._worker.run(refresh.refresh_file, store.file, due, now, download)
                if store.file
                else refresh.refresh_all(store, due, now, download)
            )
            for _ in steps:
                self._report(store, due, now)
        self._publish(store)  # another instance may have brought news
        self._complain(self._feeds())

    def _is_due(self, health: Health, now: float, starting: bool) -> bool:
        return health.may_try(now) if starting and self._named else health.is_due(now, starting)

    def _report(self, store: NewsStore, due: Sequence[Feed], began: datetime) -> None:
        self._publish(store)
        states = store.health(due)
        if finished := all(health.tried == began.timestamp() for health in states):
            self._complain(self._feeds())
            self._complete.set()
        if finished or any(health.fetched == began.timestamp() for health in states):
            self._ready.set()

    def _publish(self, store: NewsStore) -> None:
        with self._publishing:
            feeds = self._feeds()
            if store.carry_only(feeds):
                store.index(self._now(), meaning=False)
            if (current := (store, store.revision)) != self._published:
                self.edition, self._published = Edition(store.reader(), self._now), current
            self.health = store.health(feeds)
            answers = [feed.fetched for feed in self.health if feed.fetched and links.is_web(feed.address)]
            self.refreshed = datetime.fromtimestamp(max(answers), UTC) if answers else None

    def _complain(self, feeds: Sequence[Feed]) -> None:
        for complaint in complaints(self._stored.store.health(feeds), self._now().timestamp(), self._named):
            self._notify(complaint)


def feed_health(home: Path, feeds: Sequence[Feed], notify: Callable[[str], None]) -> list[Health]:
    with closing(RecoveringStore(subscribed_store(home), notify)) as stored:
        return stored.with_recovery(lambda store: store.health(feeds))


def refresh_now(
    home: Path, feeds: Sequence[Feed], now: datetime, notify: Callable[[str], None], progress: OnProgress = unwatched
) -> list[Health]:
    """Fetches every subscribed feed whose server has not asked for a rest, and returns when all is done."""

    def work(store: NewsStore) -> list[Health]:
        store.carry_only(feeds)
        allowed = [
            feed for feed, health in zip(feeds, store.health(feeds), strict=True) if health.may_try(now.timestamp())
        ]
        list(refresh_all(store, allowed, now, download=False, progress=progress))
        return store.health(feeds)

    with closing(RecoveringStore(subscribed_store(home), notify)) as stored:
        return stored.with_recovery(work)
