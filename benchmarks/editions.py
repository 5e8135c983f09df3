"""A folder of feeds as an indexed store, for the search benchmarks."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks.synthetic_news import NOW
from newsdial.database import open_store
from newsdial.news import refresh
from newsdial.news.runs import named_feeds
from newsdial.news.schema import MIGRATIONS
from newsdial.news.store import NewsStore


@contextmanager
def indexed_store(scratch: Path, feeds: Path, meaning: bool) -> Iterator[sqlite3.Connection]:
    with closing(open_store(scratch / "news.db", MIGRATIONS, print)) as db:
        store = NewsStore(db)
        refresh.read_files(store, named_feeds([str(feeds)]), NOW)
        store.index(NOW, meaning)
        yield db
