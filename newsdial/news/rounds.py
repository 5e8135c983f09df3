"""The subscribed news outside a conversation, for commands that wait for their answer."""

from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path

from newsdial.news.feeds import Feed
from newsdial.news.health import Health
from newsdial.news.refresh import refresh_all
from newsdial.news.shelf import Shelf, subscribed_store
from newsdial.news.store import NewsStore


def feed_health(home: Path, feeds: Sequence[Feed], notify: Callable[[str], None]) -> list[Health]:
    with closing(Shelf(subscribed_store(home), notify)) as shelf:
        return shelf.mending(lambda store: store.health(feeds))


def refresh_now(home: Path, feeds: Sequence[Feed], now: datetime, notify: Callable[[str], None]) -> list[Health]:
    """Fetches every subscribed feed whose server has not asked for a rest, and returns when all is done."""

    def work(store: NewsStore) -> list[Health]:
        store.carry_only(feeds)
        allowed = [
            feed for feed, health in zip(feeds, store.health(feeds), strict=True) if health.may_try(now.timestamp())
        ]
        list(refresh_all(store, allowed, now, download=False))
        return store.health(feeds)

    with closing(Shelf(subscribed_store(home), notify)) as shelf:
        return shelf.mending(work)
