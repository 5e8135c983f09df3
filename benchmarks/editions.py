"""A folder of feeds as an indexed store, for the search benchmarks."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks.synthetic_news import NOW
from newsdial.database import open_store
from newsdial.news.ingest import refresh
from newsdial.news.ingest.adhoc_feeds import named_feeds
from newsdial.news.store import MIGRATIONS, NewsStore


@contextmanager
def indexed_store(scratch: Path, feeds: Path, meaning: bool) -> Iterator[sqlite3.Connection]:
    with closing(open_store(scratch / "news.db", MIGRATIONS, print)) as db:
        store = NewsStore(db)
        refresh.read_files(store, named_feeds([str(feeds)]), NOW)
        store.index(NOW, meaning)
        yield db
