"""Everything that a conversation needs from the news, behind one door."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from newsdial.errors import Problem
from newsdial.language import phrase
from newsdial.news import bulletins, links
from newsdial.news.catalogue import catalogue
from newsdial.news.edition import Edition
from newsdial.news.ingest.adhoc_feeds import named_feeds, run_store, sample_feeds
from newsdial.news.ingest.articles import Articles
from newsdial.news.ingest.scheduler import RefreshScheduler
from newsdial.news.ingest.worker_process import WorkerProcess
from newsdial.news.store import RecoveringStore, subscribed_store
from newsdial.news.stories import Story
from newsdial.news.subscriptions import Subscriptions


class Notices:
    """Faults waiting to be spoken. Each is said once in a run."""

    def __init__(self) -> None:
        self._spoken: dict[str, bool] = {}
        self._lock = threading.Lock()

    def add(self, notice: str) -> None:
        with self._lock:
            self._spoken.setdefault(notice, False)

    def drain(self) -> list[str]:
        with self._lock:
            waiting = [notice for notice, spoken in self._spoken.items() if not spoken]
            self._spoken = dict.fromkeys(self._spoken, True)
        return waiting


class Newsroom:
    def __init__(
        self, home: Path, feeds: Sequence[str], sample: bool, now: Callable[[], datetime], stack: ExitStack
    ) -> None:
        if sample and feeds:
            raise Problem(phrase("sources.sample_and_feeds"))
        self.is_sample = sample
        self.is_fixed = sample or bool(feeds)  # the subscriptions play no part in this run
        self._home, self._now, self._notices = home, now, Notices()
        fixed = sample_feeds() if sample else named_feeds(feeds)
        self._online = not self.is_fixed or not all(feed.is_local for feed in fixed)
        self._subscriptions = (
            None if self.is_fixed else stack.enter_context(closing(Subscriptions(home, self._notices.add)))
        )
        path = run_store(home, feeds, now()) if self.is_fixed else subscribed_store(home)
        self._stored = stack.enter_context(closing(RecoveringStore(path, self._notices.add)))
        self._worker = stack.enter_context(closing(WorkerProcess()))
        self._articles = Articles(self._stored, self._worker, self._online)
        carried = self._subscriptions.feeds if self._subscriptions else lambda: fixed
        self._scheduler = stack.enter_context(
            closing(RefreshScheduler(self._stored, carried, self.is_fixed, now, self._notices.add))
        )
        if self._online:
            self._scheduler.start()
        elif all(feed.fault for feed in self._scheduler.health):
            raise Problem(" ".join(self.notices()))

    @classmethod
    @contextmanager
    def open(cls, home: Path, feeds: Sequence[str], sample: bool, now: Callable[[], datetime]) -> Iterator["Newsroom"]:
        """With no feeds named and no sample, it serves the subscriptions."""
        with ExitStack() as stack:
            yield cls(home, feeds, sample, now, stack)

    @property
    def edition(self) -> Edition:
        """A new object after each refresh that changed something."""
        return self._scheduler.edition

    @property
    def refreshed(self) -> datetime | None:
        """When a feed on the web last answered."""
        moments = [feed.fetched for feed in self._scheduler.health if feed.fetched and links.is_web(feed.address)]
        return datetime.fromtimestamp(max(moments), UTC) if moments else None

    @property
    def catalogue(self) -> tuple[str, ...]:
        return tuple(catalogue())

    def notices(self) -> list[str]:
        return self._notices.drain()

    def wait_for_news(self, seconds: float) -> None:
        """Returns at once, unless what is stored is missing or stale and the first of its refresh is yet to come."""
        self._scheduler.wait(seconds)

    def wait_for_refresh(self, seconds: float) -> None:
        """Returns when every feed that was due at the start has answered or been given up on."""
        self._scheduler.wait_for_all(seconds)

    def article(self, story: Story) -> tuple[str, ...]:
        """Its paragraphs; none if only the summary can be had."""
        return self._articles.get(story)

    def prefetch(self, story: Story) -> None:
        self._articles.prefetch(story)

    def bulletin(self, outlet: str) -> tuple[Story, Path]:
        """The latest audio bulletin from an outlet, or from any."""
        if not self._online:
            reading = phrase("bulletin.sample") if self.is_sample else phrase("bulletin.files")
            raise Problem(phrase("bulletin.offline", reading=reading))
        episode = self._episode(outlet)
        return episode.story, bulletins.recording(episode, self._home / "bulletins")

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

    def _episode(self, outlet: str) -> bulletins.Episode:
        if not self.is_fixed and (feed := bulletins.bulletin_feed(outlet)):
            (episode,) = self._worker.run(bulletins.latest_episode, feed, self._now())
            return episode
        for story, audio in self._stored.store.recordings():
            if outlet in ("", story.outlet):
                return bulletins.Episode(story, audio, self._stored.store.feeds_of(story.id))
        offered = [name for name in catalogue() if bulletins.bulletin_feed(name) and not self.is_fixed]
        missing = phrase("bulletin.none_from", outlet=outlet) if outlet else phrase("bulletin.none")
        raise Problem(phrase("bulletin.try", missing=missing, outlets=" or ".join(offered)) if offered else missing)
