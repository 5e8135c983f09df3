"""The one facade over everything that a conversation needs from the news."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from pathlib import Path

from newsdial import models
from newsdial.errors import Notices, Problem
from newsdial.language import phrase
from newsdial.news import bulletins
from newsdial.news.catalogue import catalogue
from newsdial.news.edition import Edition, NewsSnapshot
from newsdial.news.ingest.adhoc_feeds import named_feeds, run_store, run_stores, sample_feeds
from newsdial.news.ingest.articles import Articles
from newsdial.news.ingest.scheduler import RefreshScheduler
from newsdial.news.ingest.worker_process import WorkerProcess
from newsdial.news.qa import reader
from newsdial.news.store import RecoveringStore, subscribed_store
from newsdial.news.stories import Story
from newsdial.news.subscriptions import Subscriptions

_FIRST_REFRESH = 20  # seconds that a request for a bulletin waits for it


class Newsroom:
    """Safe on several threads. Only the methods named `fetch_` and `wait_` ever wait for the network."""

    def __init__(
        self, home: Path, feeds: Sequence[str], sample: bool, now: Callable[[], datetime], stack: ExitStack
    ) -> None:
        if sample and feeds:
            raise Problem(phrase("sources.sample_and_feeds"))
        self.is_sample = sample
        self.is_fixed = sample or bool(feeds)  # the subscriptions play no part in this run
        self._home, self._now, self.notices = home, now, Notices()
        fixed = sample_feeds() if sample else named_feeds(feeds)
        self._online = not self.is_fixed or not all(feed.is_local for feed in fixed)
        self._subscriptions = (
            None if self.is_fixed else stack.enter_context(closing(Subscriptions(home, self.notices.add)))
        )
        path = run_store(home, feeds) if self.is_fixed else subscribed_store(home)
        self._stored = stack.enter_context(closing(RecoveringStore(path, self.notices.add)))
        self._worker = stack.enter_context(closing(WorkerProcess()))
        self._installer = stack.enter_context(closing(WorkerProcess()))  # a long download must not keep it from closing
        self._articles = Articles(self._stored, self._worker, self._online)
        self.recordings = stack.enter_context(closing(bulletins.Recordings(home / "bulletins")))
        carried = self._subscriptions.feeds if self._subscriptions else lambda: fixed
        self._scheduler = stack.enter_context(
            closing(RefreshScheduler(self._stored, carried, self.is_fixed, now, self.notices.add))
        )
        if self._online:
            self._scheduler.start()
        elif all(feed.fault for feed in self._scheduler.health):
            raise Problem(" ".join(self.notices.drain()))

    @classmethod
    @contextmanager
    def open(cls, home: Path, feeds: Sequence[str], sample: bool, now: Callable[[], datetime]) -> Iterator[Newsroom]:
        """With no feeds named and no sample, it serves the subscriptions."""
        with ExitStack() as stack:
            yield cls(home, feeds, sample, now, stack)

    @property
    def edition(self) -> Edition:
        """A new object after each refresh that changed something."""
        return self._scheduler.edition

    @property
    def snapshot(self) -> NewsSnapshot:
        is_overdue = self._scheduler.is_overdue  # read first: when it turns false, the edition is already the new one
        return NewsSnapshot(self.edition, self._scheduler.refreshed, is_overdue)

    @property
    def catalogue(self) -> tuple[str, ...]:
        return tuple(catalogue())

    @property
    def has_reader(self) -> bool:
        return models.READER.is_whole()

    def fetch_reader(self) -> None:
        list(self._installer.run(reader.install))
        self._installer.rest()

    def wait_for_news(self, seconds: float, cancelled: threading.Event | None = None) -> None:
        """Returns at once, unless the news is overdue."""
        self._scheduler.wait(seconds, cancelled or threading.Event())

    def wait_for_refresh(self, seconds: float) -> None:
        """Returns when every feed that was due at the start has answered or been given up on."""
        self._scheduler.wait_for_all(seconds, threading.Event())

    def article(self, story: Story) -> tuple[str, ...] | None:
        """Its paragraphs, with no wait: none if only the summary can be had, and None if its page must be fetched."""
        return self._articles.known(story)

    def fetch_article(self, story: Story, cancelled: threading.Event) -> tuple[str, ...]:
        return self._articles.fetch(story, cancelled)

    def fetch_bulletin(self, outlet: str, cancelled: threading.Event) -> tuple[Story, Path]:
        """The latest audio bulletin from an outlet, or from any, and the path to open in `recordings`."""
        if not self._online:
            reading = phrase("bulletin.sample" if self.is_sample else "bulletin.files")
            raise Problem(phrase("bulletin.offline", reading=reading))
        episode = self._episode(outlet, cancelled)
        return episode.story, self.recordings.add(episode)

    def stop_fetching(self) -> None:
        """For good. An article that is being extracted comes back empty at once."""
        self._worker.close()
        self._installer.close()

    def forget_fetched(self) -> None:
        """Deletes every page and recording in the home, as they show what was chosen. The sample has none."""
        if self.is_sample:
            return
        self.recordings.forget()
        try:
            self._articles.forget_pages()
            for path in filter(Path.exists, [subscribed_store(self._home), *run_stores(self._home)]):
                with closing(RecoveringStore(path, self.notices.add)) as other:
                    other.store.forget_pages()
        except sqlite3.Error as error:
            raise Problem(phrase("profile.cannot_forget", cause=error)) from error

    def subscribed(self) -> tuple[str, ...]:
        return self._subscriptions.outlets() if self._subscriptions else ()

    def subscribe(self, outlet: str) -> None:
        self._changeable().add_outlet(outlet)
        self._scheduler.feeds_changed()

    def unsubscribe(self, outlet: str) -> None:
        self._changeable().drop_outlet(outlet)
        self._scheduler.feeds_changed()

    def _changeable(self) -> Subscriptions:
        if self._subscriptions is None:
            raise Problem(phrase("sources.unchangeable"))
        return self._subscriptions

    def _episode(self, outlet: str, cancelled: threading.Event) -> bulletins.Episode:
        if not self.is_fixed and (feed := bulletins.bulletin_feed(outlet)):
            return bulletins.latest_episode(feed, self._now(), self._worker, cancelled)
        self._scheduler.wait_for_all(_FIRST_REFRESH, cancelled)
        for story, audio in self._stored.store.recordings():
            if outlet in ("", story.outlet):
                return bulletins.Episode(story, audio, self._stored.store.feeds_of(story.id))
        offered = [name for name in catalogue() if bulletins.bulletin_feed(name) and not self.is_fixed]
        missing = phrase("bulletin.none_from", outlet=outlet) if outlet else phrase("bulletin.none")
        raise Problem(phrase("bulletin.try", missing=missing, outlets=" or ".join(offered)) if offered else missing)
