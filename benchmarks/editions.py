"""Real feeds for the benchmarks of the news: as an indexed store, and as labels name them."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks import SHARED
from benchmarks.synthetic_news import NOW
from newsdial.database import open_store
from newsdial.news.ingest import refresh
from newsdial.news.ingest.adhoc_feeds import named_feeds
from newsdial.news.store import MIGRATIONS, NewsStore

Record = dict[str, Any]
WEEKS = ("week", "reserved-week")


def key_of(link: str) -> str:
    parts = urlsplit(link)
    return hashlib.sha1((parts.netloc + parts.path).encode()).hexdigest()[:8]


def days_of(week: str) -> list[Path]:
    return sorted((SHARED / "feeds" / week).iterdir())


def time_of(day: Path) -> datetime:
    return datetime.strptime(day.name, "%Y-%m-%dT%H%MZ").replace(tzinfo=UTC)


@contextmanager
def indexed_store(scratch: Path, feeds: Path, meaning: bool, now: datetime = NOW) -> Iterator[sqlite3.Connection]:
    with closing(open_store(scratch / "news.db", MIGRATIONS, print)) as db:
        store = NewsStore(db)
        refresh.read_files(store, named_feeds([str(feeds)]), now)
        store.index(now, meaning)
        yield db
