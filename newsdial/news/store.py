"""Stories, the feeds that list them, and their articles, in SQLite. Times are seconds since 1970."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from newsdial.database import erase_deleted, is_damage, open_store, replace_damaged
from newsdial.language import phrase
from newsdial.news.identity import Known, story_ids
from newsdial.news.ingest.health import DAY, HOUR, Health
from newsdial.news.search import indexing
from newsdial.news.stories import Feed, Item, OnProgress, Story, unwatched

_TABLES = """
CREATE TABLE feeds (
    number INTEGER PRIMARY KEY,
    address TEXT NOT NULL UNIQUE,
    outlet TEXT NOT NULL DEFAULT '',
    genre TEXT NOT NULL DEFAULT '',
    etag TEXT NOT NULL DEFAULT '',
    modified TEXT NOT NULL DEFAULT '',
    digest TEXT NOT NULL DEFAULT '',
    moved TEXT NOT NULL DEFAULT '',
    tried REAL,
    fetched REAL,
    newest REAL,
    not_before REAL NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    fault TEXT NOT NULL DEFAULT ''
);
-- A row's words never change: a rewritten story gets a new, higher number under the same id.
CREATE TABLE stories (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    summary TEXT NOT NULL,
    link TEXT NOT NULL,
    outlet TEXT NOT NULL,
    published REAL NOT NULL,
    dated INTEGER NOT NULL,
    categories TEXT NOT NULL DEFAULT '',
    audio TEXT NOT NULL DEFAULT ''
);
CREATE INDEX stories_by_age ON stories (published);
-- The position is NULL once the story has dropped off the feed.
CREATE TABLE listings (
    story TEXT NOT NULL,
    feed INTEGER NOT NULL,
    position INTEGER,
    PRIMARY KEY (story, feed)
) WITHOUT ROWID;
CREATE INDEX listings_by_feed ON listings (feed);
CREATE TABLE articles (story TEXT PRIMARY KEY, text TEXT NOT NULL);
-- Counts the changes that have been indexed, so that a reader can tell when another process has brought news.
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);
"""

# An article from a story's page shows what the listener chose, and one from a feed does not. Version 1 did not tell
# them apart, so its articles count as pages until the feeds have been read again.
_READ_AGAIN = "UPDATE feeds SET etag = '', modified = '', digest = ''"
_PAGES = f"ALTER TABLE articles ADD COLUMN from_page INTEGER NOT NULL DEFAULT 1; {_READ_AGAIN}"
_BYLINES = f"ALTER TABLE stories ADD COLUMN byline TEXT NOT NULL DEFAULT ''; {_READ_AGAIN}"
_SHARED_PAGES = f"""
ALTER TABLE stories ADD COLUMN language TEXT NOT NULL DEFAULT '';
ALTER TABLE stories ADD COLUMN mark TEXT NOT NULL DEFAULT '';
ALTER TABLE stories ADD COLUMN page TEXT NOT NULL DEFAULT '';
UPDATE stories SET page = id;
CREATE INDEX stories_by_page ON stories (page);
{_READ_AGAIN}"""

MIGRATIONS = (_TABLES + indexing.SCHEMA, _PAGES, _BYLINES, _SHARED_PAGES, indexing.STORYLINES)


KEPT_DAYS = 14
MOST_STORIES = 10_000
_HEALTH = [column.name for column in fields(Health)]
_LISTED = "SELECT story FROM listings WHERE position IS NOT NULL"


def believable(published: datetime | None, now: datetime) -> bool:
    """Feeds get time zones wrong by hours, but not by more."""
    return published is not None and published.year >= 1990 and (published - now).total_seconds() < 14 * HOUR


class _SelfClosing(sqlite3.Connection):
    def __del__(self) -> None:
        with suppress(sqlite3.Error):
            self.close()


class NewsStore:
    """Each write is one transaction, so a kill loses nothing else. Safe on several threads and in several processes."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._lock = threading.RLock()
        self._changed = False
        self.file: str = self._select("PRAGMA database_list")[0][2]  # empty for a store in memory
        db.execute("PRAGMA synchronous = NORMAL")  # a power cut may lose news, which can be fetched again

    def close(self) -> None:
        """Closing a connection under another thread crashes Python, so one that editions share is left to them."""
        if self.file:
            with self._lock:
                self.db.close()

    def reader(self) -> sqlite3.Connection:
        """A connection for an edition, which may be in use for longer than the store is."""
        return sqlite3.connect(self.file, check_same_thread=False, factory=_SelfClosing) if self.file else self.db

    def in_memory(self) -> NewsStore:
        memory = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0, factory=_SelfClosing)
        with self._lock:
            self.db.rollback()
            self.db.backup(memory)
        return NewsStore(memory)

    @property
    def revision(self) -> int:
        return int(self._select("SELECT number FROM revision")[0][0])

    def health(self, feeds: Sequence[Feed]) -> list[Health]:
        known = {row[0]: Health(*row) for row in self._select(f"SELECT {', '.join(_HEALTH)} FROM feeds")}
        return [known.get(feed.address) or Health(feed.address, feed.outlet, feed.genre) for feed in feeds]

    def save(self, health: Health, items: Sequence[Item] | None, now: datetime, is_whole: bool = False) -> None:
        """With None for its items, a feed lists what it did before. What it drops is kept, unless it `is_whole`."""
        with self._writing():
            feed = self._record(health)
            if items is not None:
                self.db.execute("UPDATE listings SET position = NULL WHERE feed = ?", (feed,))
                for position, story_id in enumerate(story_ids(items, self._known_at)):
                    self._save_item(story_id, items[position], now)
                    self.db.execute("INSERT OR REPLACE INTO listings VALUES (?, ?, ?)", (story_id, feed, position))
                if is_whole:
                    self.db.execute("DELETE FROM listings WHERE feed = ? AND position IS NULL", (feed,))
                    self._delete_orphans()
                self._changed = True

    def carry_only(self, feeds: Sequence[Feed]) -> bool:
        """Forgets every other feed and its stories. True if there was one."""
        wanted = {feed.address for feed in feeds}
        rows = self._select("SELECT number, address FROM feeds")
        if others := [(number,) for number, address in rows if address not in wanted]:
            with self._writing():
                self.db.executemany("DELETE FROM listings WHERE feed = ?", others)
                self.db.executemany("DELETE FROM feeds WHERE number = ?", others)
                self._delete_orphans()
        return bool(others)

    def prune(self, now: datetime) -> None:
        """What a feed still lists stays, however old, or it would come back as new."""
        with self._writing():
            self.db.execute(
                f"""DELETE FROM listings WHERE story NOT IN ({_LISTED}) AND story NOT IN
                    (SELECT id FROM stories WHERE published BETWEEN ? AND ? ORDER BY published DESC LIMIT ?)""",
                (now.timestamp() - KEPT_DAYS * DAY, now.timestamp() + KEPT_DAYS * DAY, MOST_STORIES),
            )
            self._delete_orphans()

    def index(self, now: datetime, meaning: bool, progress: OnProgress = unwatched) -> None:
        """Makes what has been saved searchable, and lets readers know."""
        with self._lock:
            before = self.db.total_changes
            indexing.update(self.db, now, meaning, progress)
            if self._changed or self.db.total_changes != before:
                with self._writing():
                    self.db.execute("UPDATE revision SET number = number + 1")
            self._changed = False

    def article(self, story_id: str) -> tuple[str, ...]:
        rows = self._select("SELECT text FROM articles WHERE story = ?", (story_id,))
        return tuple(rows[0][0].splitlines()) if rows else ()

    def keep_page(self, story_id: str, paragraphs: Sequence[str]) -> None:
        with self._writing():
            self._put_article(story_id, paragraphs, from_page=True)

    def forget_pages(self) -> None:
        with self._lock:
            with self._writing():
                self.db.execute("DELETE FROM articles WHERE from_page")
            erase_deleted(self.db)

    def feeds_of(self, story_id: str) -> list[str]:
        query = "SELECT address FROM feeds JOIN listings ON feed = number WHERE story = ?"
        return [address for (address,) in self._select(query, (story_id,))]

    def recordings(self) -> list[tuple[Story, str]]:
        """The stories that come with audio, newest first, each with its address."""
        query = "SELECT id, title, summary, link, outlet, published, dated, audio FROM stories WHERE audio != ''"
        return [
            (Story(id, title, summary, link, outlet, datetime.fromtimestamp(published, UTC), bool(dated)), audio)
            for id, title, summary, link, outlet, published, dated, audio in self._select(
                f"{query} ORDER BY published DESC"
            )
        ]

    def _select(self, query: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._lock:
            return self.db.execute(query, parameters).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._lock, self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    def _record(self, health: Health) -> int:
        columns, marks = ", ".join(_HEALTH), ", ".join("?" * len(_HEALTH))
        self.db.execute("INSERT OR IGNORE INTO feeds (address) VALUES (?)", (health.address,))
        self.db.execute(
            f"UPDATE feeds SET ({columns}) = ({marks}) WHERE address = ?", (*astuple(health), health.address)
        )
        return int(self._select("SELECT number FROM feeds WHERE address = ?", (health.address,))[0][0])

    def _known_at(self, page: str) -> list[Known]:
        return [Known(*row) for row in self._select("SELECT id, mark, title FROM stories WHERE page = ?", (page,))]

    def _save_item(self, story_id: str, item: Item, now: datetime) -> None:
        query = "SELECT title, summary, outlet, dated, byline, published FROM stories WHERE id = ?"
        old = next(iter(self._select(query, (story_id,))), None)
        published, dated = _dating(item, now, (old[5], bool(old[3])) if old else None)
        words = (item.title, item.summary or (old[1] if old else ""), item.outlet, dated, item.byline)
        if old and old[:2] != words[:2]:  # its article will have been rewritten too
            self.db.execute("DELETE FROM articles WHERE story = ?", (story_id,))
        if not old or old[:5] != words:
            self.db.execute("DELETE FROM stories WHERE id = ?", (story_id,))
            self.db.execute(
                """INSERT INTO stories (title, summary, outlet, dated, byline, id, link, published, categories, page)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                (*words, story_id, item.link, published, "\n".join(item.categories), item.page),
            )
        self.db.execute(
            "UPDATE stories SET published = ?, audio = ?, language = ?, mark = ? WHERE id = ?",
            (published, item.audio, item.language, item.mark, story_id),
        )
        if item.article:
            self._put_article(story_id, item.article, from_page=False)

    def _put_article(self, story_id: str, paragraphs: Sequence[str], from_page: bool) -> None:
        self.db.execute("REPLACE INTO articles VALUES (?, ?, ?)", (story_id, "\n".join(paragraphs), from_page))

    def _delete_orphans(self) -> None:
        if self.db.execute("DELETE FROM stories WHERE id NOT IN (SELECT story FROM listings)").rowcount:
            self.db.execute("DELETE FROM articles WHERE story NOT IN (SELECT id FROM stories)")
            self._changed = True


def _dating(item: Item, now: datetime, known: tuple[float, bool] | None) -> tuple[float, bool]:
    """A story is never newer than when it was first seen with a date ahead of the clock, or with none."""
    dated = believable(item.published, now)
    if item.published and dated and item.published <= now:
        return item.published.timestamp(), True
    return (min(known[0], now.timestamp()), dated or known[1]) if known else (now.timestamp(), dated)


class RecoveringStore:
    """Holds a store that works: the file if possible, a new file after damage, or else memory."""

    def __init__(self, path: Path, notify: Callable[[str], None]) -> None:
        self._path, self._notify = path, notify
        self.store = NewsStore(open_store(path, MIGRATIONS, notify))

    def close(self) -> None:
        self.store.close()

    def with_recovery[Result](self, work: Callable[[NewsStore], Result]) -> Result:
        """If the store fails under the work, it is done again on the next best."""
        try:
            return work(self.store)
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            self._replace(error)
        return work(self.store)

    def _replace(self, error: sqlite3.DatabaseError) -> None:
        if is_damage(error):
            self.close()
            self.store = NewsStore(replace_damaged(self._path, MIGRATIONS, self._notify))
        else:
            self._notify(phrase("database.news_unwritable", cause=error))
            with closing(self.store):
                self.store = self.store.in_memory()


def subscribed_store(home: Path) -> Path:
    return home / "news.sqlite"
